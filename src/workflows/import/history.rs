//! The commits that changed each statement, and those of them that changed only style.
//!
//! History follows first parents, so that it is a line that can be bisected. What a merged branch
//! changed is put down to its merge commit.

use super::coverage::is_test_code;
use super::git::Repository;
use crate::notation::fault::Fault;
use crate::notation::source::read_file;
use crate::python::outline::{FunctionSpan, functions, have_same_tree};
use std::ops::RangeInclusive;

/// Lines of a file at HEAD whose history is traced as one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Region {
    pub path: String,
    pub lines: RangeInclusive<usize>,
}

/// A file as HEAD has it.
pub struct Committed {
    path: String,
    length: usize,
    functions: Vec<FunctionSpan>,
}

impl Committed {
    /// The report's line numbers are those of the working file, so that must be what HEAD has.
    pub fn new(repository: &Repository, path: &str, text: &str) -> Result<Self, Fault> {
        let working = repository.root().join(path);
        if working.exists() && !read_file(&working)?.lines().eq(text.lines()) {
            return Err(Fault::new(
                format!("{path} has uncommitted changes, so the report's lines are not those of any commit"),
                "commit the changes, or set them aside and run the tests again",
            ));
        }
        let unparsed = || {
            Fault::new(
                format!("{path} cannot be parsed as Python"),
                "leave it out of the report with `--omit`",
            )
        };
        Ok(Self {
            path: path.into(),
            length: text.lines().count(),
            functions: functions(text).ok_or_else(unparsed)?,
        })
    }

    /// The innermost function that runs this line, since a bug may be a line that is missing beside it.
    pub fn region(&self, line: usize) -> Result<Region, Fault> {
        if line > self.length {
            return Err(Fault::new(
                format!(
                    "the report has line {line} of {}, which has only {} at HEAD",
                    self.path, self.length
                ),
                "the report is from another commit: run the tests again",
            ));
        }
        let function = self
            .functions
            .iter()
            .rfind(|function| (function.body_line..=*function.lines.end()).contains(&line));
        Ok(Region {
            path: self.path.clone(),
            lines: function.map_or(line..=line, |function| function.lines.clone()),
        })
    }
}

/// The id and the subject of every commit, oldest first.
pub fn commits(repository: &Repository) -> Result<Vec<(String, String)>, Fault> {
    let log = repository.log(&["--first-parent", "--reverse", "-z", "--format=%H %s", "HEAD", "--"])?;
    Ok(log
        .split('\0')
        .filter_map(|entry| entry.split_once(' '))
        .map(|(id, subject)| (id.into(), subject.into()))
        .collect())
}

/// The ids of the commits that changed a region.
pub fn changes(repository: &Repository, region: &Region) -> Result<Vec<String>, Fault> {
    let range = format!("-L{},{}:{}", region.lines.start(), region.lines.end(), region.path);
    Ok(repository
        .log(&["--first-parent", "--format=%H", "--no-patch", &range, "HEAD"])?
        .lines()
        .map(Into::into)
        .collect())
}

/// Whether every Python file that a commit changes, tests aside, keeps its syntax tree.
pub fn is_style_only(repository: &Repository, commit: &str) -> Result<bool, Fault> {
    let options = [
        "-1",
        "-m",
        "--first-parent",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--format=",
        commit,
        "--",
    ];
    let log = repository.log(&options)?;
    // Each change is `:MODE MODE OLD NEW STATUS`, and then its path.
    let fields: Vec<&str> = log.split('\0').collect();
    let changes =
        fields.chunks_exact(2).filter(|change| change[1].ends_with(".py") && !is_test_code(change[1]));
    let changes: Vec<Vec<String>> =
        changes.map(|change| change[0].split(' ').skip(2).map(Into::into).collect()).collect();
    if changes.is_empty() || changes.iter().any(|change| change.len() != 3 || change[2] != "M") {
        return Ok(false);
    }
    for change in changes {
        if !matches!(&repository.contents(&change[..2])?[..], [Ok(old), Ok(new)] if have_same_tree(old, new))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
