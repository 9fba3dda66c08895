//! A table as one column of several, under a header that says "gain".

use csv::{ReaderBuilder, Trim};

use super::{
    Fault, MAX_TABLE,
    text::{Entry, Line, check_scale, check_total, gain, is_padding, refuse_decibels, uncommented},
};

/// A space comes last, as it also stands between the words of a title.
const DELIMITERS: [u8; 5] = *b",;\t| ";
/// How many rows of titles may stand above the header.
const MOST_TITLES: usize = 100;

struct Row<'a> {
    line: Line<'a>,
    cells: Vec<String>,
}

/// The gains, or `None` if no header names their column.
pub(super) fn parse(text: &str) -> Option<Result<Vec<f32>, Fault>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    DELIMITERS.into_iter().find_map(|delimiter| {
        let top: Vec<_> = rows(&text, delimiter).take(MOST_TITLES).collect();
        let at = top.windows(2).rposition(|pair| is_header(&pair[0], &pair[1], delimiter))?;
        Some(read(&top[at], rows(&text, delimiter).skip(at + 1), delimiter))
    })
}

/// The rows that hold something.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut format = ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    format.from_reader(text.as_bytes()).into_records().flatten().filter_map(move |record| {
        // A record's position is that of any blank lines before it.
        let position = record.position()?;
        let from = text.get(position.byte() as usize..)?;
        let rest = from.trim_start_matches('\n');
        let number = position.line() as usize + from.len() - rest.len();
        let line = Line { number, text: uncommented(rest.lines().next()?) };
        let cells = record.iter().take_while(|&cell| delimiter != b' ' || cell != "#");
        let mut cells: Vec<_> =
            cells.map(|cell| uncommented(cell).trim_matches(is_padding).to_owned()).collect();
        cells.retain(|cell| delimiter != b' ' || !cell.is_empty());
        let is_blank = line.text.trim().is_empty() || cells.iter().all(String::is_empty);
        (!is_blank).then_some(Row { line, cells })
    })
}

/// The columns that are headed "gain", or failing that "gain" and a unit in brackets.
fn gain_columns(header: &Row) -> Vec<usize> {
    let named = |name: fn(&str) -> &str| {
        let is_gain = |at: &usize| name(&header.cells[*at]).eq_ignore_ascii_case("gain");
        (0..header.cells.len()).filter(is_gain).collect::<Vec<_>>()
    };
    let plain = named(|cell| cell);
    if plain.is_empty() {
        return named(|cell| cell.split(['(', '[']).next().unwrap_or(cell).trim_end());
    }
    plain
}

fn is_header(row: &Row, next: &Row, delimiter: u8) -> bool {
    let has_columns = row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1
        && !row.cells.iter().any(|cell| cell.contains('.') && gain(cell).is_ok());
    let fits =
        if delimiter == b' ' { next.cells.len() == row.cells.len() } else { next.cells.len() > 1 };
    has_columns && fits && !gain_columns(row).is_empty() && gain_columns(next).is_empty()
}

fn read<'a>(
    header: &Row,
    rows: impl Iterator<Item = Row<'a>>,
    delimiter: u8,
) -> Result<Vec<f32>, Fault> {
    let [column] = gain_columns(header)[..] else {
        return Err(header.line.fault("has several columns called gain; rename all but one"));
    };
    let heading = Line { text: &header.cells[column], ..header.line };
    refuse_decibels(heading)?;
    let rows: Vec<_> = rows.take(MAX_TABLE + 1).collect();
    if rows.len() > MAX_TABLE {
        return Err(Fault::too_long());
    }
    let (mut entries, width) = (Vec::with_capacity(rows.len()), header.cells.len());
    for Row { line, cells } in &rows {
        // A cell too many or too few moves the others, unless every row has an empty one more.
        let is_padded =
            cells.len() == rows[0].cells.len() && cells.iter().skip(width).all(String::is_empty);
        if cells.len() > width && !is_padded || delimiter == b' ' && cells.len() != width {
            return Err(line.fault(if delimiter == b',' {
                "has more columns than the header; write 0.5 rather than 0,5"
            } else {
                "does not have the header's columns; add or remove a cell"
            }));
        }
        let Some(cell) = cells.get(column).filter(|cell| !cell.is_empty()) else {
            return Err(line.fault("has no gain; write it, or remove the line"));
        };
        entries.push(Entry { line: *line, cell, gain: gain(cell).map_err(|it| line.fault(it))? });
    }
    // Beside a column of distances, a last row without one is a total or an average.
    if let ([above @ .., last], Some(entry)) = (&rows[..], entries.last()) {
        let is_number = |row: &Row, at: usize| {
            row.cells.get(at).is_some_and(|it| it.replace(',', ".").parse::<f64>().is_ok())
        };
        let mut others = (0..width).filter(|&at| at != column && above.len() > 1);
        match others.find(|&at| above.iter().all(|row| is_number(row, at))) {
            Some(at) if !is_number(last, at) => {
                entry.doubt("a total or an average", "remove it")?
            }
            Some(_) => {}
            None => check_total(&entries)?,
        }
    }
    check_scale(Some(heading), &entries)?;
    Ok(entries.iter().map(|entry| entry.gain).collect())
}
