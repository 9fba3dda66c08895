//! Table files as people and spreadsheets save them.

use super::*;

fn saved(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[test]
fn every_spelling_gives_the_same_gains() {
    let utf16 = "\u{feff}Gain\r\n1\r\n0,5\r\n0,25\r\n0".encode_utf16().flat_map(u16::to_le_bytes);
    let texts = [
        "1\n0.5\n0.25\n0",
        "\u{feff}1.0\r\n.5\r\n\r\n2.5E-01\r\n-0\r\n",
        "3D roll-off, level 2\r\rGain\r1\r0,5\r0,25\r0\r",
        "Title\n\"\"\n\"gain\"\n\"1,000\"\n\"0,5\"\n\"0,25\"\n\"0\"\n",
        "Table 1,,\n,,\n1,,\n0.5,,\n0.25,,\n0,,\n,,\n",
        "sep=;\n;Lautstärke;\n;1;\n;0,5;\n;0,25;\n;0;\n",
        ",gain\n,1\n,0.5\n,0.25\n,0\n",
        "# near\n 1 # full\n\t0.5\u{a0}\n# far\n'0.25\n0\t\n",
        "Gain (%)\n100%\n50 %\n25,0%\n0\n",
    ];
    let others = [utf16.collect(), b"Lautst\xe4rke\n1\n0,5\n0,25\n0".to_vec()];
    for bytes in texts.map(Vec::from).into_iter().chain(others) {
        let gains = read_text(saved(&bytes));
        assert_eq!(gains, Ok(vec![1.0, 0.5, 0.25, 0.0]), "{}", bytes.escape_ascii());
    }
}

#[test]
fn the_column_headed_gain_is_taken_from_among_others() {
    for text in [
        "distance,gain\n0,1\n10,0.5\n20,0.25\n30,0\n",
        "\u{feff}Cave, gain\r\n\r\nGAIN;Entfernung;dB\r\n1;0;0\r\n0,5;1,5;-6\r\n0,25;3;-12\r\n0;4,5;-inf\r\n;;\r\n",
        "note,\"Gain\"\n\"near, and\n\"\"loud\"\"\",1\ndoor,\"0,5\"\n# a, comment\n,25%\nfar,0 # off\n",
        ",m, gain (linear)\n0,0, 1.0,\n1,5, 0.5,\n2,10, 0.25,\n3,15, 0.0,\n",
        "m\tgain\tgain (dB)\n0\t1\t0\n1\t0,5\t-6\n2\t0,25\t-12\n3\t0\n",
        "  m   gain\n  0   1\n 10   0.5 # door\n 20   0.25\n 30   0\n",
        "Gain, as it was measured\n1,0\n0,5\n0,25\n0,0\n",
    ] {
        assert_eq!(read_text(saved(text)), Ok(vec![1.0, 0.5, 0.25, 0.0]), "{text:?}");
    }
}

#[test]
fn unusual_curves_are_still_curves() {
    for text in ["0", "0 1", "0 0.5 1 0.5", "2 1 0.5", "0.5 1 1.5", "+12 1", "1 0.5 0.25 +1.75"] {
        let gains = text.split(' ').map(|gain| gain.parse().unwrap()).collect();
        assert_eq!(read_text(saved(text.replace(' ', "\n"))), Ok(gains));
    }
}

#[test]
fn a_typo_is_an_error_on_any_line() {
    let typos = "1.O|O.5|l|0..5|0.5.|0 5|05|,5|-|-0.5|NaN|inf|1e99|N/A|#N/A|#DIV/0!|#VALUE!|####|one|\
        1.0 full|0.5abc|near,1|gain = 1|about 1|\"\"|=SUM(A1)|1/2|0.5;0.4|-6 dB|75|1,234.5|Err:502";
    for typo in typos.split('|') {
        for at in 0..3 {
            let mut lines = vec!["0.9", "0.3"];
            lines.insert(at, typo);
            lines.push("0.1");
            let file = saved(lines.join("\r\n"));
            let error = read_text(&file).expect_err(typo);
            assert_eq!((error.line(), error.path()), (Some(at + 1), file.path()), "{error}");
            assert!(error.to_string().contains(typo), "{error}");
        }
    }
}

#[test]
fn what_might_be_misread_is_refused() {
    for (text, cause) in [
        ("", "empty"),
        ("gain\n\n", "no gains"),
        ("0,1\n1,0.5\n", "columns"),
        ("0,1\n1,1\n2,0\n", "columns"),
        ("distance,level\n0,1\n1,0\n", "columns"),
        ("distance,gain\n0,1\n\n1,0,5\n", "line 4"),
        ("distance,gain,note\n0,1,\n1,0,5,\n", "0.5 rather than 0,5"),
        ("distance,gain\n0,1\n1,\n2,0.5\n", "line 3"),
        ("distance,gain\r0,1\r1,O.5\r", "line 3"),
        ("distance;Gain (dB)\n0;0\n1;3\n", "decibels"),
        ("distance;Gain (%)\n0;5\n1;3\n", "percentage"),
        ("gain,Gain\n1,1\n0.5,0.2\n", "several columns called gain"),
        ("distance,gain\n0,1\n1,0.5\nAverage,0.75\n", "average"),
        ("0\t1\n1\t0,5\n", "columns"),
        ("1;\n;0,5\n", "another column"),
        ("1\n0.5\nTotal 1.5\n", "line 3"),
        ("1\n0.5\n0.25\n\n1.75\n", "total"),
        ("2024\n1\n0.5\n", "title"),
        ("3\n1\n0.5\n0\n", "title"),
        ("0\n1.0\n0.5\n0.0\n", "title"),
        ("100\n50\n0\n", "percentage"),
        ("percent\n5\n2\n", "percentage"),
        ("100%\n5\n", "percentage"),
        ("Gain (dB)\n0\n3\n", "decibels"),
        ("PK\x03\x04\0\0", "not text"),
    ] {
        let error = read_text(saved(text)).expect_err(text).to_string();
        assert!(error.contains(cause) && !error.contains('\n'), "{text:?}: {error}");
    }
}

#[test]
fn a_table_may_reach_the_limit_but_not_pass_it() {
    assert_eq!(read_text(saved("1\n".repeat(MAX_TABLE))).unwrap().len(), MAX_TABLE);
    assert_eq!(read_lump(saved(vec![9; MAX_TABLE])).unwrap().len(), MAX_TABLE);
    let text = read_text(saved("1\n".repeat(MAX_TABLE + 1)));
    for result in [text, read_lump(saved(vec![9; MAX_TABLE + 1]))] {
        assert!(result.unwrap_err().to_string().contains("at most 1048576"));
    }
}

#[test]
fn a_lump_is_bytes_up_to_127() {
    assert_eq!(read_lump(saved([127, 48, 10, 0])), Ok(vec![1.0, 48. / 127., 10. / 127., 0.0]));
    assert!(read_lump(saved([100, 50, 10])).is_ok());
    for (bytes, cause) in [
        (&b"\x7f\x80"[..], "byte 1 is 128"),
        (b"1\n0.5\n", "text"),
        (b"PWAD\0", "WAD"),
        (b"", "empty"),
    ] {
        assert!(read_lump(saved(bytes)).unwrap_err().to_string().contains(cause));
    }
}
