//! AmbiX files, whose channels are a field's and not speakers'.

use super::*;
use crate::{Sound, SoundAsset};

/// A file whose channel number `n` holds a tone at `n + 1` twentieths of full scale.
fn field(folder: &Folder, channels: usize, convert: &str) -> PathBuf {
    let gains: Vec<_> = (1..=channels).map(|n| format!("1v{}", n as f32 / 20.0)).collect();
    let remix = gains.join(" ");
    folder.make(&format!(
        "sox -R -r 48000 -n -b 24 a.wav synth 0.2 sine 500 remix {remix} && {convert}"
    ))
}

#[test]
fn each_order_loads_with_its_channels_in_place_whatever_speakers_the_file_names() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for (layout, convert) in [
        (Layout::Ambisonic1, "cp a.wav f"),
        (Layout::Ambisonic1, "ffmpeg -i a.wav -af channelmap=0\\|1\\|2\\|3:4.0 -f wav f"),
        (Layout::Ambisonic1, "sox a.wav -t flac f"),
        (Layout::Ambisonic1, "sox a.wav -C 10 -t ogg f"),
        (Layout::Ambisonic2, "sox a.wav -t aiff f"),
        (Layout::Ambisonic3, "cp a.wav f"),
    ] {
        let path = field(&folder, layout.count(), convert);
        let asset = SoundAsset::open_ambix(&path).unwrap();
        assert_eq!(asset.format(), Format::new(layout, 48_000), "{convert}");
        let peak =
            |samples: &[f32], step| samples.iter().step_by(step).copied().fold(0.0, f32::max);
        let samples = asset.samples().unwrap();
        for channel in 0..layout.count() {
            let level = 20.0 * peak(&samples[channel..], layout.count());
            assert!((level - 1.0 - channel as f32).abs() < 0.4, "{convert}: {channel} at {level}");
        }
        // Mixed down, a field is its pressure.
        assert_eq!(peak(&asset.mono().samples().unwrap(), 1), peak(&samples, layout.count()));
    }
}

#[test]
fn a_file_that_does_not_fit_how_it_is_opened_is_refused_with_the_cause() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    let error = Sound::open_ambix(field(&folder, 6, "cp a.wav f")).unwrap_err().to_string();
    assert!(error.contains("6 channels, not 4, 9 or 16"), "{error}");
    let error = Sound::open(field(&folder, 16, "cp a.wav f")).unwrap_err().to_string();
    assert!(error.contains("16 channels") && error.contains("AmbiX"), "{error}");
}
