// The page's side of mixer-processor.js.

/** @param {BaseAudioContext} context @param {number} voices */
export async function createMixer(context, voices) {
  const wasm = fetch(new URL("../pkg/web_tests_bg.wasm", import.meta.url));
  const module = await WebAssembly.compileStreaming(wasm);
  await context.audioWorklet.addModule(new URL("mixer-processor.js", import.meta.url));
  const options = { outputChannelCount: [2], processorOptions: { module, voices } };
  return new AudioWorkletNode(context, "mixer", options);
}
