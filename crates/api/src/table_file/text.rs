//! The text form of a table: titles, then one gain a line.

use super::{Fault, MAX_TABLE};

/// From here up, a number is likelier a percentage, a year or a lost decimal point than a gain.
const IMPLAUSIBLE: f32 = 10.0;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Words that stand where a value should be, and so are not titles.
const STAND_INS: [&str; 20] = [
    "nan", "inf", "infinity", "null", "nil", "none", "true", "false", "err", "error", "missing",
    "tbd", "zero", "one", "half", "full", "unity", "mute", "max", "min",
];
/// Words that a number follows in a title. After any other, it may be a gain with a label.
const NUMBERED: [&str; 8] =
    ["table", "curve", "sheet", "column", "level", "map", "version", "episode"];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn fault(self, problem: &str) -> Fault {
        let mut shown: String = self.text.trim().chars().take(40).collect();
        if shown.len() < self.text.trim().len() {
            shown += "...";
        }
        Fault { line: Some(self.number), cause: format!("{shown:?} {problem}") }
    }

    /// The cells that are not empty, with their columns.
    fn cells(&self, separators: &[char]) -> impl Iterator<Item = (usize, &str)> {
        let mut is_quoted = false;
        let cells = self.text.split(move |c| {
            is_quoted ^= c == '"';
            !is_quoted && separators.contains(&c)
        });
        cells.map(|cell| cell.trim_matches(is_padding)).enumerate().filter(|(_, c)| !c.is_empty())
    }

    fn is_blank(self) -> bool {
        self.text.chars().all(|c| is_padding(c) || SEPARATORS.contains(&c))
    }

    fn has_bare_comma(self) -> bool {
        self.text.split('"').step_by(2).any(|unquoted| unquoted.contains(','))
    }
}

pub(super) struct Entry<'a> {
    pub line: Line<'a>,
    pub cell: &'a str,
    pub gain: f32,
}

impl Entry<'_> {
    pub fn doubt(&self, what: &str, fix: &str) -> Result<(), Fault> {
        if self.cell.starts_with('+') {
            return Ok(());
        }
        Err(self
            .line
            .fault(&format!("looks like {what}; {fix}, or put + before it if it is meant")))
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<f32>, Fault> {
    if text.contains('\0') {
        return Err(Fault::new(
            "it is not text; save it as CSV or plain text, or read it as a lump",
        ));
    }
    let mut lines = lines(text).peekable();
    let (mut heading, mut hole) = (None, None);
    while let Some(title) = lines.next_if(|&line| line.is_blank() || is_title(line)) {
        hole = title.is_blank().then_some(title);
        if hole.is_some() {
            continue;
        }
        refuse_decibels(title)?;
        heading = Some(title);
    }
    let mut gains = Vec::new();
    for line in lines {
        if line.is_blank() {
            hole = Some(line);
        } else if let Some(hole) = hole {
            return Err(hole.fault("is an empty cell; write its gain, or remove the line"));
        } else if gains.len() == MAX_TABLE {
            return Err(Fault::too_long());
        } else {
            gains.push(line);
        }
    }
    let lines = gains;
    if lines.is_empty() {
        return Err(Fault::new("it holds no gains; write one number a line"));
    }

    let separators = if commas_separate(heading, &lines) { &SEPARATORS } else { &SEPARATORS[1..] };
    let mut entries = Vec::with_capacity(lines.len());
    let mut first_column = None;
    let has_empty_first_column = lines.iter().all(|line| line.text.trim().starts_with(','));
    for line in &lines {
        let mut cells = line.cells(separators);
        let (Some((column, cell)), None) = (cells.next(), cells.next()) else {
            return Err(line.fault(if line.has_bare_comma() {
                "reads as several columns; head the gains \"gain\", and write 0.5 rather than 0,5"
            } else {
                "has several columns; head the gains \"gain\", or keep only them"
            }));
        };
        let gain = gain(cell).map_err(|problem| line.fault(problem))?;
        // A tab that only indents is not a column.
        let column = if line.text.trim_start().starts_with(SEPARATORS) { column } else { 0 };
        if column > 0 && line.text.trim().starts_with(',') && !has_empty_first_column {
            return Err(line.fault("starts with a comma; write a gain such as 0.5"));
        }
        if *first_column.get_or_insert(column) != column {
            return Err(line.fault("is in another column than the gains above; move or remove it"));
        }
        entries.push(Entry { line: *line, cell, gain });
    }
    check(heading, &entries)?;
    Ok(entries.iter().map(|entry| entry.gain).collect())
}

/// The lines that hold something, without their comments.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let all = text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    (1..).zip(all).filter_map(|(number, text)| {
        let line = Line { number, text: uncommented(text) };
        // A lone "" is how CSV tells a missing value from a blank line.
        (!line.is_blank() || line.text.trim() == "\"\"").then_some(line)
    })
}

pub(super) fn uncommented(text: &str) -> &str {
    // A spreadsheet's errors, such as #N/A and ####, are not comments.
    let is_comment = |at: usize| {
        let rest = &text[at + 1..];
        text[..at].chars().next_back().is_none_or(char::is_whitespace)
            && (rest.is_empty() || rest.starts_with(|c: char| c == ' ' || c.is_lowercase()))
    };
    let comment = text.match_indices('#').map(|(at, _)| at).find(|&at| is_comment(at));
    &text[..comment.unwrap_or(text.len())]
}

pub(super) fn refuse_decibels(title: Line) -> Result<(), Fault> {
    let is_decibels = |word: &str| word == "db" || word == "dbfs" || word.starts_with("decibel");
    if title.text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(is_decibels) {
        return Err(title.fault("speaks of decibels; give linear gains, 1 being full"));
    }
    Ok(())
}

pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a')
}

/// Whether a line is surely words, rather than a mistyped, missing or labelled gain.
fn is_title(line: Line) -> bool {
    let text = line.text.trim_matches(|c| is_padding(c) || SEPARATORS.contains(&c)).to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let has_word = words.any(|word| word.len() >= 3 && !STAND_INS.contains(&word));
    let is_spreadsheet_error =
        text.starts_with('#') && !text.contains(' ') || text.starts_with('=');

    let pieces: Vec<&str> = text
        .split(|c| is_padding(c) || matches!(c, ';' | ':' | '='))
        .map(|piece| piece.trim_matches(','))
        .filter(|piece| !piece.is_empty())
        .collect();
    let is_gain = |piece: &str| gain(piece).is_ok_and(|gain| gain < IMPLAUSIBLE);
    let starts_as_gain = pieces.first().is_some_and(|&first| {
        let number = first.trim_end_matches(|c: char| !c.is_ascii_digit());
        is_gain(number) && !matches!(first, "2d" | "3d")
    });
    let is_labelled_gain = line.cells(&SEPARATORS).any(|(_, cell)| is_gain(cell))
        || matches!(pieces[..], [label, value] if is_gain(value) && !NUMBERED.contains(&label));
    has_word && !is_spreadsheet_error && !starts_as_gain && !is_labelled_gain
}

/// Whether `1,5` is two cells. That is so if anything in the file says that it might be.
fn commas_separate(heading: Option<Line>, lines: &[Line]) -> bool {
    let names_columns = heading.is_some_and(|heading| {
        let is_prose = heading.text.contains(", ") && heading.text.split_whitespace().count() > 2;
        heading.cells(&[',']).count() > 1 && !heading.text.contains([';', '\t']) && !is_prose
    });
    let shows_it = |line: &Line| {
        let text = line.text.trim();
        text.contains('.') || text.ends_with(',') || text.contains('"') && line.has_bare_comma()
    };
    // Whole gains beside their indices look just like decimal commas.
    let index = |line: &Line| line.text.split_once(',')?.0.trim().parse::<u32>().ok();
    let counts_up =
        |pair: &[Line]| index(&pair[0]).zip(index(&pair[1])).is_some_and(|(a, b)| a < b);
    names_columns
        || lines.iter().any(shows_it)
        || lines.len() > 2 && lines.windows(2).all(counts_up)
}

pub(super) fn gain(cell: &str) -> Result<f32, &'static str> {
    let (number, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |n| (n.trim_end(), 100.0));
    let parsed = match number.as_bytes() {
        // These are what is left when a digit or a decimal point goes missing.
        [b',', ..] | [b'0', b'0'..=b'9', ..] => None,
        _ => number.replace(',', ".").replace('−', "-").parse::<f64>().ok(),
    };
    match parsed.map(|value| (value / scale) as f32) {
        None => Err("is not a number; write one gain a line, such as 0.5, and titles only above"),
        Some(gain) if !gain.is_finite() => Err("is not finite; write a gain such as 0.5"),
        Some(gain) if gain < 0.0 => Err("is negative; give linear gains, 0 being silence"),
        Some(gain) => Ok(gain.abs()),
    }
}

/// Looks for numbers that are well formed, but probably not gains.
fn check(heading: Option<Line>, entries: &[Entry]) -> Result<(), Fault> {
    if let [first, rest @ ..] = entries
        && rest.len() > 2
        && first.cell.bytes().all(|byte| byte.is_ascii_digit())
    {
        let is_count = first.gain >= 3.0 && rest.iter().all(|entry| entry.gain <= 1.0);
        // pandas heads an unnamed column with 0, and gives every value a decimal point.
        let is_column_number = first.gain == 0.0
            && rest.iter().all(|entry| entry.cell.contains(['.', ',', 'e']))
            && rest.iter().all(|entry| entry.gain <= rest[0].gain);
        if heading.is_none() && is_column_number || is_count {
            first.doubt("a title", "remove it")?;
        }
    }
    check_total(entries)?;
    check_scale(heading, entries)
}

pub(super) fn check_total(entries: &[Entry]) -> Result<(), Fault> {
    if let [rest @ .., last] = entries {
        let sum: f64 = rest.iter().map(|entry| f64::from(entry.gain)).sum();
        let is_sum = (f64::from(last.gain) - sum).abs() <= 0.005 * sum;
        let terms = rest.iter().filter(|entry| entry.gain > 0.0).count();
        let rises = rest.is_sorted_by(|a, b| a.gain <= b.gain) && terms < 4;
        if is_sum && terms > if last.gain > 1.0 { 1 } else { 2 } && !rises {
            last.doubt("the total of the lines above", "remove it")?;
        }
    }
    Ok(())
}

/// Looks for percentages that lack their sign.
pub(super) fn check_scale(heading: Option<Line>, entries: &[Entry]) -> Result<(), Fault> {
    let is_percent = |text: &str| text.contains('%') || text.to_lowercase().contains("percent");
    let in_percent = heading.is_some_and(|heading| is_percent(heading.text));
    let some_percent = entries.iter().any(|entry| entry.cell.ends_with('%'));
    for entry in entries.iter().filter(|entry| !entry.cell.ends_with('%')) {
        if entry.gain >= IMPLAUSIBLE {
            entry
                .doubt("a percentage, a title or a typo, as full gain is 1", "write 0.5 or 50%")?;
        } else if in_percent && entry.gain > 0.0 || some_percent && entry.gain > 1.0 {
            entry.doubt("a percentage without its sign", "add the %")?;
        }
    }
    Ok(())
}
