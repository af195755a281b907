//! Mining a repository's one-line fixes, by the filters of the SemSeed paper.

use super::{Reporter, Stage};
use crate::notation::fault::Fault;
use crate::python::fragments::Outline;
use crate::testing::semseed::mining::{extract, has_fix_word};
use crate::testing::semseed::pattern::Pattern;
use crate::workflows::import::git::Repository;
use rayon::prelude::*;

const COMMITS_AT_ONCE: usize = 100;

/// What each filter lets through, in the order in which they apply.
pub const FILTERS: [&str; 6] = [
    "in all",
    "with one parent",
    "with a fix word in the message",
    "changing one Python file and no other",
    "changing one line",
    "changing one expression or simple statement",
];

pub struct Fix {
    pub pattern: Pattern,
    pub commit: String,
    /// The first line of its message.
    pub subject: String,
}

#[derive(Default)]
pub struct History {
    /// Newest first.
    pub fixes: Vec<Fix>,
    /// How many commits are left after each of the [`FILTERS`].
    pub counts: [usize; FILTERS.len()],
}

struct Commit<'a> {
    id: &'a str,
    parents: usize,
    message: &'a str,
}

pub fn mine(repository: &Repository, report: Reporter) -> Result<History, Fault> {
    let log = repository.log(&["-z", "--format=%H %P%n%B", "HEAD", "--"])?;
    let mut commits: Vec<Commit> = log.split('\0').filter_map(commit).collect();
    let mut history = History::default();
    history.counts[0] = commits.len();
    commits.retain(|commit| commit.parents == 1);
    history.counts[1] = commits.len();
    commits.retain(|commit| has_fix_word(commit.message));
    history.counts[2] = commits.len();
    for (number, batch) in commits.chunks(COMMITS_AT_ONCE).enumerate() {
        report(Stage::Mining, number * COMMITS_AT_ONCE, commits.len());
        let (changed, blobs): (Vec<&Commit>, Vec<[String; 2]>) =
            single_files(repository, batch)?.into_iter().unzip();
        history.counts[3] += changed.len();
        let contents = repository.contents(blobs.as_flattened())?;
        let one_liners: Vec<(&Commit, [&str; 2])> = changed
            .into_iter()
            .zip(contents.chunks(2))
            .filter_map(|(commit, pair)| Some((commit, [pair[0].as_deref().ok()?, pair[1].as_deref().ok()?])))
            .filter(|(_, [before, after])| differ_in_one_line(before, after))
            .collect();
        history.counts[4] += one_liners.len();
        history.fixes.par_extend(one_liners.par_iter().filter_map(|(commit, [before, after])| {
            Some(Fix {
                pattern: extract(&Outline::parse(before).ok()?, &Outline::parse(after).ok()?)?,
                commit: commit.id.into(),
                subject: commit.message.lines().next().unwrap_or("").into(),
            })
        }));
    }
    history.counts[5] = history.fixes.len();
    Ok(history)
}

fn commit(record: &str) -> Option<Commit<'_>> {
    let (ids, message) = record.split_once('\n')?;
    let mut ids = ids.split_whitespace();
    Some(Commit { id: ids.next()?, parents: ids.count(), message })
}

/// The commits that edit one Python file and nothing else, with its blob before and after.
fn single_files<'a>(
    repository: &Repository,
    commits: &'a [Commit<'a>],
) -> Result<Vec<(&'a Commit<'a>, [String; 2])>, Fault> {
    let options = ["--no-walk=unsorted", "--raw", "--no-abbrev", "--no-renames", "--format=%x00"];
    let ids = commits.iter().map(|commit| commit.id);
    let listed = repository.log(&options.into_iter().chain(ids).chain(["--"]).collect::<Vec<_>>())?;
    let blobs = |changes: &str| {
        // A change is `:MODE MODE BLOB BLOB STATUS`, a tab and the path, which git may put in quotes.
        let (about, path) = Some(changes.trim()).filter(|only| !only.contains('\n'))?.split_once('\t')?;
        let [_, _, before, after, "M"] = about.split(' ').collect::<Vec<_>>()[..] else { return None };
        path.trim_end_matches('"').ends_with(".py").then(|| [before.into(), after.into()])
    };
    let changes = commits.iter().zip(listed.split('\0').skip(1));
    Ok(changes.filter_map(|(commit, changes)| Some((commit, blobs(changes)?))).collect())
}

fn differ_in_one_line(before: &str, after: &str) -> bool {
    before.lines().count() == after.lines().count()
        && before.lines().zip(after.lines()).filter(|(old, new)| old != new).count() == 1
}
