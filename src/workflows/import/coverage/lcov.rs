//! LCOV tracefiles. `TN` names a test, `SF` opens a source file, and `DA` gives a line's count.

use super::RERUN;
use super::lines::{Lines, insert};
use crate::base::words::shorten;
use crate::notation::fault::Fault;

pub fn is_lcov(text: &str) -> bool {
    let first = text.trim_start().lines().find(|line| !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with("TN:") || line.starts_with("SF:"))
}

/// `own_test` is the test of the records that name none.
pub fn read(name: &str, text: &str, own_test: Option<String>, lines: &mut Lines) -> Result<(), Fault> {
    let (mut test, mut source, mut counts) = (own_test.as_deref(), None, vec![]);
    let truncated =
        || Fault::new(format!("{name} is truncated: a record has no `end_of_record`"), "write it again");
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let record = line.trim();
        if let Some(fields) = record.strip_prefix("DA:") {
            let misread = || match line.ends_with('\n') {
                true => Fault::new(
                    format!("{name}, line {}: `{}` cannot be read here", index + 1, shorten(record, 40)),
                    "after `SF:path`, write each line as `DA:line,count`",
                ),
                false => truncated(),
            };
            counts.push(source.and(line_count(fields)).ok_or_else(misread)?);
        } else if let Some(named) = record.strip_prefix("TN:") {
            test = Some(named.trim()).filter(|named| !named.is_empty()).or(own_test.as_deref());
        } else if let Some(path) = record.strip_prefix("SF:") {
            if source.replace(path.trim()).is_some() {
                return Err(truncated());
            }
        } else if record == "end_of_record" {
            let test = lines.test(test.ok_or_else(|| no_tests(name))?);
            counts.sort_unstable();
            lines.add(source.take().unwrap_or_default(), |file| {
                for (line, is_hit) in counts.drain(..) {
                    let tests = file.line(line);
                    if is_hit {
                        insert(tests, test);
                    }
                }
            })?;
        }
    }
    source.map_or(Ok(()), |_| Err(truncated()))
}

/// The line of `line,count[,checksum]`, and whether it was executed. Some tools write counts as floats.
fn line_count(fields: &str) -> Option<(u32, bool)> {
    let mut fields = fields.split(',');
    Some((fields.next()?.parse().ok()?, fields.next()?.parse::<f64>().ok()? > 0.0))
}

fn no_tests(name: &str) -> Fault {
    Fault::new(
        format!("{name} has no per-test coverage: no `TN` line names a test"),
        format!(
            "give one LCOV file for each test, named after it, or use lcov's `--test-name`. With coverage.py, {RERUN}"
        ),
    )
}
