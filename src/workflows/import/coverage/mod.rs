//! Reading which tests execute which lines, from coverage.py's JSON, LCOV or CSV.

mod json;
mod lcov;
mod lines;
mod table;

use crate::base::bits::BitMatrix;
use crate::notation::fault::Fault;
use crate::notation::source::{normalise, open, unreadable, whole_text};
use lines::Lines;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

/// Enough to tell one format from another.
const START_BYTES: u64 = 4096;
const RERUN: &str =
    "rerun `pytest --cov=PACKAGE --cov-context=test`, and then `coverage json --show-contexts`";

pub struct Report {
    pub tests: Vec<String>,
    /// `path:line`, unless a CSV matrix names them otherwise.
    pub statements: Vec<String>,
    pub cells: BitMatrix,
}

/// The files that these paths stand for. A folder stands for its LCOV files.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Fault> {
    let mut files = vec![];
    for path in paths {
        let name = path.display().to_string();
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let listed =
            path.read_dir().map_err(|error| unreadable(&name, &error))?.flatten().map(|item| item.path());
        let mut inside: Vec<PathBuf> = listed
            .filter(|file| {
                file.extension().is_some_and(|ending| {
                    ["info", "lcov"].iter().any(|known| ending.eq_ignore_ascii_case(known))
                })
            })
            .collect();
        if inside.is_empty() {
            return Err(Fault::new(
                format!("the folder {name} has no .info or .lcov file"),
                "name the report itself",
            ));
        }
        inside.sort();
        files.extend(inside);
    }
    Ok(files)
}

/// Tells how many bytes pass through it.
struct Counted<'a, R>(R, &'a dyn Fn(u64));

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1(bytes as u64))
    }
}

/// Merges the reports, each known by how it starts. `advance` is told of the bytes as they are read.
pub fn read(files: &[PathBuf], with_test_code: bool, advance: &dyn Fn(u64)) -> Result<Report, Fault> {
    let mut lines = Lines::default();
    for path in files {
        let name = path.display().to_string();
        let refuse = |what: &str, remedy: &str| Err(Fault::new(format!("{name} is {what}"), remedy));
        let (mut stream, mut start) = (Counted(open(path)?, advance), vec![]);
        stream
            .by_ref()
            .take(START_BYTES)
            .read_to_end(&mut start)
            .map_err(|error| unreadable(&name, &error))?;
        let reader = BufReader::with_capacity(1 << 16, start.chain(stream));
        match start.trim_ascii_start() {
            [] => return refuse("empty", "write the report again"),
            [b'{', ..] => json::read(&name, reader, &mut lines)?,
            [b'<', ..] => {
                let remedy = format!("{RERUN}. A JUnit report goes after `--junit`");
                return refuse("XML, which has no coverage by test", &remedy);
            }
            start if start.starts_with(b"SQLite format") => {
                let remedy = "run `coverage json --show-contexts`, and import coverage.json";
                return refuse("coverage.py's own database", remedy);
            }
            _ => match whole_text(&name, reader)? {
                text if lcov::is_lcov(&text) => {
                    lcov::read(&name, &text, own_test(path, files.len()), &mut lines)?
                }
                text => match table::read(&name, &text, &mut lines)? {
                    Some(matrix) if files.len() == 1 => return Ok(matrix),
                    Some(_) => {
                        return refuse(
                            "a whole matrix, which cannot be merged with other reports",
                            "import it alone",
                        );
                    }
                    None => {}
                },
            },
        }
    }
    lines.finish(with_test_code)
}

/// Among several files, one that names no test is the test that it is named after.
fn own_test(path: &Path, files: usize) -> Option<String> {
    path.file_stem().filter(|_| files > 1).map(|stem| normalise(stem.to_string_lossy().into_owned()))
}

/// The file and the line of a statement.
pub fn place(statement: &str) -> Option<(&str, usize)> {
    let (path, line) = statement.rsplit_once(':')?;
    Some((path, line.parse().ok().filter(|&line| line > 0)?))
}

/// Whether a file holds tests, by the names that pytest and unittest look for.
pub fn is_test_code(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.strip_suffix(".py"));
    stem.is_some_and(|stem| {
        stem.starts_with("test_") || stem.ends_with("_test") || ["conftest", "tests"].contains(&stem)
    })
}
