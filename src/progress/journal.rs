//! The file of progress: a header, then one JSON record a line. It only ever grows, so no write
//! can harm an earlier one.

use super::{Record, VERSION};
use crate::notation::fault::Fault;
use crate::notation::source::write_atomically;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

const FORMAT: &str = "evotutor-progress";

/// What every file of progress starts with.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

pub fn header() -> String {
    line(&Header { format: FORMAT.into(), version: VERSION })
}

pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("progress holds only numbers, text and lists") + "\n"
}

/// Hands `take` each line after the header. A missing file has none. A line that stops short is a
/// write that was cut off, and is passed over.
pub fn read(path: &Path, mut take: impl FnMut(&str) -> serde_json::Result<()>) -> Result<(), Fault> {
    let name = path.display();
    let unreadable = |error| Fault::new(format!("cannot read {name}: {error}"), "check its permissions");
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        opened => BufReader::with_capacity(1 << 16, opened.map_err(unreadable)?),
    };
    let (mut bytes, mut number) = (vec![], 0);
    while file.read_until(b'\n', &mut bytes).map_err(unreadable)? > 0 {
        number += 1;
        let is_sound = match str::from_utf8(bytes.trim_ascii_end()) {
            Ok(line) if number == 1 => match version(line) {
                Some(version) if version > VERSION => {
                    return Err(Fault::new(
                        format!("{name} is from a newer evotutor, and is left untouched"),
                        "update evotutor, or give this one another folder with --data-dir",
                    ));
                }
                version => version.is_some(),
            },
            Ok(line) => take(line).err().is_none_or(|error| error.is_eof()),
            Err(error) => number > 1 && error.error_len().is_none(),
        };
        if !is_sound {
            return Err(Fault::new(
                format!("{name} is damaged at line {number}, and is left untouched"),
                "mend or delete that line, or move the file away to start afresh",
            ));
        }
        bytes.clear();
    }
    Ok(())
}

fn version(first_line: &str) -> Option<u64> {
    let header: Header = serde_json::from_str(first_line.trim_start_matches('\u{feff}')).ok()?;
    (header.format == FORMAT).then_some(header.version)
}

/// Adds all of the records or none, and waits until the disk has them. The caller holds the lock.
pub fn append(path: &Path, records: &[Record]) -> io::Result<()> {
    let mut text: String = records.iter().map(line).collect();
    if !path.try_exists()? || path.metadata()?.len() == 0 {
        return write_atomically(path, &(header() + &text), true);
    }
    let (mut file, mut last) = (File::options().read(true).write(true).open(path)?, [0]);
    let length = file.seek(SeekFrom::End(-1))? + 1;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        text.insert(0, '\n');
    }
    // What is tried again later must not be there twice.
    file.write_all(text.as_bytes())
        .and_then(|()| file.sync_data())
        .inspect_err(|_| drop(file.set_len(length)))
}
