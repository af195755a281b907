//! LCOV tracefiles. `TN` names a test, `SF` opens a source file, and `DA` gives a line's count.

use super::RERUN;
use super::lines::{Lines, insert};
use crate::base::words::shorten;
use crate::notation::fault::Fault;
use crate::notation::source::unreadable;
use std::io::BufRead;

pub fn is_lcov(start: &[u8]) -> bool {
    let first = start.split(|&byte| byte == b'\n').find(|line| !line.starts_with(b"#"));
    first.is_some_and(|line| line.starts_with(b"TN:") || line.starts_with(b"SF:"))
}

/// `own_test` is the test of the records that name none.
pub fn read(
    name: &str,
    mut reader: impl BufRead,
    own_test: Option<String>,
    lines: &mut Lines,
) -> Result<(), Fault> {
    let (mut test, mut source, mut counts) = (own_test.clone(), None, vec![]);
    let (mut bytes, mut number) = (vec![], 0);
    let truncated =
        || Fault::new(format!("{name} is truncated: a record has no `end_of_record`"), "write it again");
    while reader.read_until(b'\n', &mut bytes).map_err(|error| unreadable(name, &error))? > 0 {
        number += 1;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_string();
        match bytes.trim_ascii() {
            [b'D', b'A', b':', fields @ ..] => match line_count(fields).filter(|_| source.is_some()) {
                Some(count) => counts.push(count),
                None if !bytes.ends_with(b"\n") => return Err(truncated()),
                None => {
                    return Err(Fault::new(
                        format!(
                            "{name}, line {number}: `{}` cannot be read here",
                            shorten(&text(&bytes), 40)
                        ),
                        "after `SF:path`, write each line as `DA:line,count`",
                    ));
                }
            },
            [b'T', b'N', b':', named @ ..] => {
                test = Some(text(named)).filter(|named| !named.is_empty()).or(own_test.clone())
            }
            [b'S', b'F', b':', _, ..] if source.is_some() => return Err(truncated()),
            [b'S', b'F', b':', path @ ..] => source = Some(text(path)),
            b"end_of_record" => {
                let test = lines.test(test.as_deref().ok_or_else(|| no_tests(name))?);
                counts.sort_unstable();
                lines.add(&source.take().unwrap_or_default(), |file| {
                    for (line, is_hit) in counts.drain(..) {
                        let tests = file.line(line);
                        if is_hit {
                            insert(tests, test);
                        }
                    }
                    Ok(())
                })?;
            }
            _ => {}
        }
        bytes.clear();
    }
    source.map_or(Ok(()), |_| Err(truncated()))
}

/// The line of `line,count[,checksum]`, and whether it was executed. Some tools write counts as floats.
fn line_count(fields: &[u8]) -> Option<(u32, bool)> {
    let mut fields = fields.split(|&byte| byte == b',');
    let line = str::from_utf8(fields.next()?).ok()?.parse().ok()?;
    match fields.next()? {
        [digit @ b'0'..=b'9'] => Some((line, *digit != b'0')),
        count => Some((line, str::from_utf8(count).ok()?.parse::<f64>().ok()? > 0.0)),
    }
}

fn no_tests(name: &str) -> Fault {
    Fault::new(
        format!("{name} has no per-test coverage: no `TN` line names a test"),
        format!(
            "give one LCOV file for each test, named after it, or use lcov's `--test-name`. With coverage.py, {RERUN}"
        ),
    )
}
