//! What the browser tests and benchmarks call.

#![cfg(target_arch = "wasm32")]

mod checks;
mod player;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
}

#[wasm_bindgen(start)]
fn show_panics() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

fn thrown(error: impl ToString) -> JsError {
    JsError::new(&error.to_string())
}

/// The samples of a scene.
#[wasm_bindgen]
pub fn render(scene: &str, file: Vec<u8>) -> Result<Vec<f32>, JsError> {
    scenes::render(scene, file).map_err(thrown)
}

/// A recording of a scene.
#[wasm_bindgen]
pub fn record(scene: &str) -> Result<Vec<u8>, JsError> {
    scenes::record(scene).map_err(thrown)
}

/// The samples of a sound file.
#[wasm_bindgen]
pub fn decode(file: Vec<u8>) -> Result<Vec<f32>, JsError> {
    Ok(aloud::SoundAsset::from_bytes(file)?.samples()?)
}

/// The name of a SOFA or `.mhr` set, once it is read.
#[wasm_bindgen]
pub fn load_hrtf(file: Vec<u8>) -> Result<String, JsError> {
    Ok(aloud::Hrtf::load_bytes("set", file)?.name().to_owned())
}
