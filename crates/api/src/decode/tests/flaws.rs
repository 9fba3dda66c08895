//! Flaws that lose no sound, and damage that does.

use super::*;
use symphonia::core::{
    checksum::{Crc8Ccitt, Crc16Ansi, Crc32},
    io::Monitor,
};

fn find(bytes: &[u8], name: &[u8]) -> usize {
    bytes.windows(name.len()).position(|it| it == name).unwrap()
}

/// A copy with the bytes at `at` replaced.
fn patched(bytes: &[u8], at: usize, new: &[u8]) -> Vec<u8> {
    [&bytes[..at], new, &bytes[at + new.len()..]].concat()
}

fn inserted(bytes: &[u8], at: usize, new: &[u8]) -> Vec<u8> {
    [&bytes[..at], new, &bytes[at..]].concat()
}

fn stray(count: u32) -> Vec<u8> {
    (0..count).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

/// Each file must give the samples of `whole`, less at most `short` or plus at most `long` of them.
fn assert_plays_as(whole: &[u8], files: &[Vec<u8>], short: usize, long: usize) {
    let wanted = load(whole).unwrap();
    for (case, file) in files.iter().enumerate() {
        let mut sound = from_bytes(file.clone()).unwrap_or_else(|it| panic!("case {case}: {it}"));
        let got = drain(&mut *sound).unwrap_or_else(|it| panic!("case {case}: {it}"));
        let lengths = wanted.len() - short..=wanted.len() + long;
        assert!(lengths.contains(&got.len()), "case {case}: {} not in {lengths:?}", got.len());
        assert!(
            got.iter().zip(&wanted).take(wanted.len() - short).all(|(a, b)| a == b),
            "case {case}"
        );
        check_seeking(&mut *sound, &got, &format!("case {case}"));
    }
}

#[test]
fn wrong_sizes_in_a_wav_header_change_nothing() {
    need!(Sox);
    let wav = fs::read(Folder::new().make("sox s.wav -t wav f trim 0 0.5")).unwrap();
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let files = [
        patched(&wav, 4, &size(7)),
        patched(&wav, 16, &size(18)),
        patched(&wav, 32, &[0, 0]),
        patched(&wav, 32, &[2, 0]),
        patched(&patched(&wav, 32, &[8, 0]), 28, &size(8 * 44_100)),
        patched(&wav, 40, &size(0)),
        patched(&wav, 40, &size(wav.len())),
        patched(&wav, 40, &size(2 * wav.len())),
        patched(&patched(&wav, 4, &size(0)), 40, &size(0x7fff_ffff)),
        inserted(&wav, 36, b"note\x03\0\0\0abc"),
        inserted(&wav, 36, b"note\x03\0\0\0abc "),
        inserted(&wav, 36, &[0; 7]),
        [&wav[..], &stray(999)].concat(),
    ];
    assert_plays_as(&wav, &files, 0, 0);
    assert_plays_as(&wav, &[wav[..wav.len() - 3].to_vec()], 2, 0);
}

fn pages(mut ogg: &[u8]) -> Vec<Vec<u8>> {
    let mut pages = Vec::new();
    while let Some(&count) = ogg.get(26) {
        let body: usize = ogg[27..][..count.into()].iter().map(|&size| usize::from(size)).sum();
        pages.push(ogg.split_off(..27 + usize::from(count) + body).unwrap().to_vec());
    }
    pages
}

/// The Ogg file with one page changed, and its checksum mended.
fn with_page(ogg: &[u8], index: usize, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let (mut pages, mut crc) = (pages(ogg), Crc32::new(0));
    change(&mut pages[index]);
    pages[index][22..26].fill(0);
    crc.process_buf_bytes(&pages[index]);
    pages[index][22..26].copy_from_slice(&crc.crc().to_le_bytes());
    pages.concat()
}

#[test]
fn ogg_plays_with_wrong_flags_and_counts_or_stray_bytes() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for kind in ["ogg", "opus"] {
        let line = format!("ffmpeg -i s.wav -t 1.5 -page_duration 300000 -f {kind} -");
        let ogg = folder.run(&line);
        let last = pages(&ogg).len() - 1;
        let granule = |page, count: i64| {
            with_page(&ogg, page, |it| it[6..14].copy_from_slice(&count.to_le_bytes()))
        };
        let exact = [
            with_page(&ogg, last, |page| page[5] = 0),
            with_page(&ogg, 3, |page| page[5] = 4),
            with_page(&ogg, 4, |page| page[18] += 9),
            granule(3, 5),
            granule(3, 1 << 40),
            inserted(&ogg, pages(&ogg)[..4].concat().len(), &stray(5_000)),
            [&[0; 9], &ogg[..], b"TAG", &stray(125)].concat(),
        ];
        assert_plays_as(&ogg, &exact, 0, 0);
        let padded = [0, -1, 1 << 40].map(|count| granule(last, count));
        assert_plays_as(&ogg, &padded, 0, 2 * 1_024);
        assert_plays_as(&ogg, &[ogg[..ogg.len() - 2].to_vec()], 2 * 1_024, 0);
    }
}

#[test]
fn what_would_make_a_library_panic_does_not_reach_it() {
    let kept = |name| fs::read(format!("{}/../../tests/data/{name}", env!("CARGO_MANIFEST_DIR")));
    let refusal = load(&kept("wide-code-book.ogg").unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("code books"));
    assert_eq!(load(&kept("mixed-blocks-8-khz.mp3").unwrap()).unwrap().len(), 3 * 576);
}

#[test]
fn a_huge_length_in_an_ogg_header_asks_for_no_memory() {
    need!(Sox);
    let ogg = fs::read(Folder::new().make("sox s.wav --comment a=b -t ogg f trim 0 0.1")).unwrap();
    let huge = |at: fn(&[u8]) -> usize| {
        with_page(&ogg, 1, |page| *page = patched(page, at(page), &i32::MAX.to_le_bytes()))
    };
    let vendor = huge(|page| find(page, b"\x03vorbis") + 7);
    assert_plays_as(&ogg, &[vendor, huge(|page| find(page, b"a=b") - 4)], 0, 0);

    let book = *b"BCV\x20\0\0\0\x02";
    let books =
        with_page(&ogg, 1, |page| *page = patched(page, find(page, b"BCV"), &book.repeat(99)));
    assert!(load(&books).unwrap_err().to_string().contains("code books"));
}

#[test]
fn mp3_plays_among_padding_tags_and_stray_bytes() {
    need!(Sox, Ffmpeg);
    let line = "ffmpeg -i s.wav -t 1.5 -ar 48000 -b:a 128k -id3v2_version 0 -f mp3 -";
    let mp3 = Folder::new().run(line);
    let tag = [&b"ID3\x03\0\0\0\0\x17\x76"[..], &stray(3_062)].concat();
    let mut files = Vec::new();
    for extra in [vec![0; 2_048], stray(3), stray(3_000), tag] {
        files.extend([0, 20 * 384, mp3.len()].map(|at| inserted(&mp3, at, &extra)));
    }
    assert_plays_as(&mp3, &files, 0, 0);
    assert_plays_as(&mp3, &[mp3[..mp3.len() - 2].to_vec()], 2 * 1_152, 0);
    assert_plays_as(&mp3[..384], &[mp3[..384].to_vec()], 0, 0);
    assert_plays_as(&mp3[..768], &[[&mp3[..768], b"TAG", &[0; 125]].concat()], 0, 0);
}

/// Stereo FLAC whose frames are numbered by sample. The right channel is the left's negative, so
/// that the side channel needs its extra bit.
fn flac(bits: u64, blocks: &[u16], has_flag: bool, comments: &[&str], left: &[i64]) -> Vec<u8> {
    let packed: u64 = 48_000 << 44 | 1 << 41 | (bits - 1) << 36 | left.len() as u64;
    let mut block = [0, comments.len() as u32].map(u32::to_le_bytes).concat();
    for comment in comments {
        block.extend([&(comment.len() as u32).to_le_bytes(), comment.as_bytes()].concat());
    }
    let head = (0x84 << 24 | block.len() as u32).to_be_bytes();
    let info = [&b"fLaC\0\0\0\x22\0\x10\x10\0\0\0\0\0\0\0"[..], &packed.to_be_bytes(), &[0; 16]];
    let (mut file, mut at) = ([&info.concat()[..], &head, &block].concat(), 0);
    for &size in blocks {
        let number = char::from_u32(at as u32).unwrap().to_string();
        let start = [0xff, 0xf8 | u8::from(has_flag), 0x7a, if bits == 32 { 0x8e } else { 0x88 }];
        let mut frame = [&start[..], number.as_bytes(), &(size - 1).to_be_bytes()].concat();
        let (mut crc8, mut crc16, mut body) = (Crc8Ccitt::new(0), Crc16Ansi::new(0), Vec::new());
        for (width, scale) in [(bits, 1), (bits + 1, 2)] {
            let samples = left[at..][..size.into()].iter().map(|it| (it * scale, width));
            let fields = [(2, 8)].into_iter().chain(samples);
            body.extend(
                fields.flat_map(|(it, width)| (0..width).rev().map(move |n| (it >> n & 1) as u8)),
            );
        }
        crc8.process_buf_bytes(&frame);
        frame.push(crc8.crc());
        frame.extend(
            body.chunks(8).map(|it| it.iter().zip(0..).map(|(bit, n)| bit << (7 - n)).sum::<u8>()),
        );
        crc16.process_buf_bytes(&frame);
        file.extend([&frame[..], &crc16.crc().to_be_bytes()].concat());
        at += usize::from(size);
    }
    file
}

#[test]
fn flac_plays_in_32_bits_and_in_blocks_of_any_size() {
    for (bits, has_flag) in [(16, true), (16, false), (32, true)] {
        let full = 2f64.powi(bits as i32 - 1);
        let left: Vec<_> = (0..30_000).map(|n| (0.9 * full * f64::from(n).sin()) as i64).collect();
        let blocks = [4_000, 300, 9_000, 4_000, 700, 6_000, 6_000];
        let mut sound = from_bytes(flac(bits, &blocks, has_flag, &[], &left)).unwrap();
        let wanted: Vec<_> =
            left.iter().flat_map(|&it| [it, -it].map(|it| (it as f64 / full) as f32)).collect();
        assert!(drain(&mut *sound).unwrap() == wanted, "{bits} bits");
        check_seeking(&mut *sound, &wanted, "uneven blocks");
    }
}

#[test]
fn flac_plays_with_a_wrong_header_or_stray_bytes() {
    need!(Sox);
    let flac = fs::read(Folder::new().make("sox s.wav -t flac f trim 0 1")).unwrap();
    let files = [
        patched(&flac, 8, &[0, 0, 0, 99, 0, 0, 9, 0, 0, 1]),
        patched(&flac, 22, &[0, 0, 0, 9]),
        patched(&flac, 22, &[9, 0, 0, 0]),
        patched(&flac, find(&flac, b"reference") - 4, &[0xff; 4]),
        [&flac[..], &[0; 5_000]].concat(),
        [&flac[..], &stray(5_000)].concat(),
    ];
    assert_plays_as(&flac, &files, 0, 0);
    assert_plays_as(&flac, &[flac[..flac.len() - 2].to_vec()], 2 * 4_096, 0);
}

#[test]
fn a_channel_mask_ends_with_its_comment() {
    need!(Sox, Ffmpeg);
    // The next comment is 48 bytes long, which as text is a zero.
    let mask = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0xB";
    let comments = format!("--comment {mask} --add-comment A={}", "x".repeat(46));
    let path = Folder::new();
    let mut sound =
        open(&path.make(&format!("sox s.wav {comments} -t flac f remix 0 0 1"))).unwrap();
    let take = aloud_backend_null::Take::new(sound.format(), drain(&mut *sound).unwrap());
    assert!(take.rms(Channel::Lfe) > 0.3 && take.rms(Channel::Centre) == 0.0);
}

#[test]
fn loop_tags_are_read_as_games_write_them() {
    need!(Sox, Ffmpeg);
    for (comments, wanted) in [
        (&["LOOPSTART=100", "LOOPLENGTH=50"][..], Some(100..150)),
        (&["LoopEnd= 900", "loopstart=0"], Some(0..900)),
        (&["LOOP_START=0:00.005", "LOOP_END=0.01"], Some(240..480)),
        (&["LOOPSTART=100"], Some(100..1_000)),
        (&["LOOPSTART=100", "LOOPLENGTH=0"], Some(100..1_000)),
        (&["LOOPSTART=100", "LOOPEND=5000"], Some(100..1_000)),
        (&["LOOPSTART=2000", "LOOPLENGTH=5"], None),
        (&["LOOPSTART=soon"], None),
        (&[], None),
    ] {
        let sound = from_bytes(flac(16, &[1_000], true, comments, &[0; 1_000])).unwrap();
        assert_eq!(sound.loop_tags(), wanted, "{comments:?}");
    }
    let folder = Folder::new();
    for kind in ["ogg", "opus", "ogg -c:a flac"] {
        let tags = "-metadata LOOPSTART=7 -metadata LOOPLENGTH=90";
        let file = folder.run(&format!("ffmpeg -i s.wav -t 0.1 {tags} -f {kind} -"));
        assert_eq!(mono(from_bytes(file).unwrap()).loop_tags(), Some(7..97), "{kind}");
    }
    let smpl = [60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 7, 96, 0, 0].map(u32::to_le_bytes).concat();
    let wav = [&folder.run("cat s.wav")[..], b"smpl", &smpl].concat();
    assert_eq!(from_bytes(wav).unwrap().loop_tags(), Some(7..97));
}

#[test]
fn more_than_a_tenth_of_a_second_lost_is_an_error_and_less_is_not() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    // With whether a hole, a missing part and a missing end can be told from the file.
    for (options, tells) in [
        ("wav f", [false, true, true]),
        ("aiff f", [false, true, true]),
        ("flac -frame_size 1024 f", [true, true, true]),
        ("flac -frame_size 1024 - > f", [true, true, false]),
        ("ogg -page_duration 20000 f", [true, true, true]),
        ("opus -page_duration 20000 f", [true, true, true]),
        ("mp3 f", [true, true, true]),
        ("mp3 - > f", [true, false, false]),
    ] {
        let whole = fs::read(folder.make(&format!("ffmpeg -i s.wav -f {options}"))).unwrap();
        let (half, size) = (whole.len() / 2 + 7, whole.len());
        let (start, rest) = (&whole[..half], &whole[half + size / 8..]);
        let broken =
            [patched(&whole, half, &vec![0; size / 8]), [start, rest].concat(), start.to_vec()];
        let stumps = [6, 30].map(|end| whole[..end].to_vec());
        let told = broken.iter().zip(tells).filter(|(_, tells)| *tells).map(|(bytes, _)| bytes);
        for (case, bytes) in told.chain(&stumps).enumerate() {
            let kind = load(bytes).map(|samples| samples.len()).map_err(|error| error.kind());
            assert_eq!(kind, Err(DecodeErrorKind::Damaged), "{options}, case {case}");
        }
        let scratched =
            load(&patched(&whole, half, &[0; 40])).unwrap_or_else(|it| panic!("{options}: {it}"));
        assert!(scratched.len() + 2 * 4_410 >= load(&whole).unwrap().len(), "{options}");
    }
}

#[test]
fn what_cannot_be_played_is_named_in_one_line() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for (line, cause) in [
        ("true", "No such file"),
        ("mkdir f", "directory"),
        ("rmdir f; mkfifo f", "pipe"),
        ("rm f; touch f", "empty"),
        ("sox s.wav -t wav f trim 0 0", "no sound"),
        ("sox s.wav -t flac f trim 0 0", "no sound"),
        ("echo hello > f", "unknown"),
        ("sox -R -n -t s16 f synth 2 noise", "unknown"),
        ("sox s.wav -c 9 -t wav f", "9 channels"),
        ("sox s.wav -c 1 -e gsm -t wav f", "GSM"),
        ("ffmpeg -i s.wav -t 0.2 -f spx f", "Speex"),
        ("ffmpeg -i s.wav -t 0.2 -f adts f", "AAC"),
        ("ffmpeg -i s.wav -t 0.2 -f ipod f", "AAC"),
    ] {
        let path = folder.make(line);
        let error = open(&path).err().expect(line).to_string();
        assert!(error.contains(cause) && error.contains(path.to_str().unwrap()), "{line}: {error}");
        assert_eq!(error.lines().count(), 1);
    }
}

#[test]
fn a_file_that_shrinks_while_it_plays_is_reported() {
    need!(Sox, Ffmpeg);
    let path = Folder::new();
    let file = path.make("cp s.wav f");
    let mut sound = open(&file).unwrap();
    fs::write(&file, []).unwrap();
    assert!(drain(&mut *sound).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn changed_bytes_give_an_error_or_the_promised_length() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    let mut seed = 1u64;
    for options in ["wav", "wav -e ms-adpcm", "wav -e ima-adpcm", "aifc", "flac", "ogg", "mp3"] {
        let whole =
            fs::read(folder.make(&format!("sox s.wav -t {options} f trim 0 0.05"))).unwrap();
        for round in 0..200 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            let mut bytes = whole.clone();
            let reach = if round % 4 == 0 { whole.len() } else { 96 };
            bytes[(seed >> 32) as usize % reach] = [0, 0xff, (seed >> 24) as u8][round % 3];
            let Ok(mut sound) = from_bytes(bytes) else { continue };
            let (format, duration) = (sound.format(), sound.duration().unwrap());
            if let Ok(samples) = drain(&mut *sound) {
                assert_eq!((samples.len() / format.channels()) as u64, format.frames_in(duration));
            }
        }
    }
}
