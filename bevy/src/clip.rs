//! Sounds as assets.

use aloud::{Buffer, Device, Sound, SoundAsset, SourceBuilder};
use bevy_asset::{Asset, AssetLoader, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use serde::{Deserialize, Serialize};

/// A sound, from a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file, or made from a [`Buffer`] or a
/// [`SoundAsset`]. A looping emitter repeats the part that the file's loop tags name.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct AudioClip(Content);

#[derive(Clone, Debug)]
enum Content {
    Decoded(Buffer),
    /// With the name that recordings show.
    Streamed(SoundAsset, String),
}

/// How an [`AudioClip`] is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipSettings {
    /// Keeps the file compressed and decodes it as it plays, as suits music.
    pub stream: bool,
    /// Mixes the channels down to one, which costs less to place in 3D.
    pub mono: bool,
}

impl AudioClip {
    /// The samples, unless it is streamed. A [`SoundPlayer`](aloud::SoundPlayer) and a convolution
    /// take them.
    pub fn buffer(&self) -> Option<&Buffer> {
        if let Content::Decoded(buffer) = &self.0 { Some(buffer) } else { None }
    }

    /// Has `source` play this.
    pub fn on(&self, source: SourceBuilder) -> SourceBuilder {
        match &self.0 {
            Content::Decoded(buffer) => source.buffer(buffer),
            Content::Streamed(file, name) => source.stream(sound_of(file, name)),
        }
    }
}

impl From<Buffer> for AudioClip {
    fn from(buffer: Buffer) -> Self {
        Self(Content::Decoded(buffer))
    }
}

/// It is streamed.
impl From<SoundAsset> for AudioClip {
    fn from(file: SoundAsset) -> Self {
        Self(Content::Streamed(file, String::new()))
    }
}

fn sound_of(file: &SoundAsset, name: &str) -> Sound {
    let mut sound = if name.is_empty() { file.sound() } else { file.sound().named(name) };
    if let Some(Err(error)) = file.loop_tags().map(|frames| sound.set_loop_points(frames)) {
        log::warn!("{name}: the loop tags are ignored: {error}");
    }
    sound
}

#[derive(TypePath)]
pub(crate) struct ClipLoader(pub Device);

impl AssetLoader for ClipLoader {
    type Asset = AudioClip;
    type Settings = ClipSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ClipSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<AudioClip, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (file, name) = (SoundAsset::from_bytes(bytes)?, context.path().to_string());
        let file = if settings.mono { file.mono() } else { file };
        Ok(AudioClip(match settings.stream {
            true => Content::Streamed(file, name),
            false => Content::Decoded(self.0.decode(sound_of(&file, &name))?),
        }))
    }

    fn extensions(&self) -> &[&str] {
        &["wav", "aif", "aiff", "flac", "ogg", "oga", "opus", "mp3"]
    }
}
