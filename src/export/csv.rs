//! Tables for a spreadsheet, in which no cell runs as a formula.

use crate::base::words::printable;

/// A spreadsheet would run text that starts like a formula, even after spaces.
pub fn as_text(cell: &str) -> String {
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", printable(cell))
}

/// With a byte order mark, without which Excel does not read Korean as UTF-8.
pub fn sheet(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Some spreadsheets split at semicolons, so all text is quoted.
    let mut writer = ::csv::WriterBuilder::new()
        .flexible(true)
        .quote_style(::csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"));
    for row in rows {
        // Writing to memory cannot fail.
        let _ = writer.write_record(row.iter().map(|cell| as_text(cell)));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
