//! A failing test run and the repository's history, as a `fonte` exercise.

use super::coverage::place;
use super::exercise::{File, inline, quoted};
use super::git::Repository;
use super::history::{self, Committed, Region};
use super::suite::Suite;
use crate::base::bits::ones;
use crate::base::words::{and, count, shorten};
use crate::notation::fault::Fault;
use crate::testing::fonte::{Election, Settings, commit_rank, search_space};
use crate::testing::localisation::{Formula, spectra};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::Path;

const SHORTEST_ID: usize = 7;
const LONGEST_SUBJECT: usize = 100;

pub struct Traced {
    /// The statements that failing tests execute, and the tests that bear on them.
    pub suite: Suite,
    /// Oldest first: a short id, and the subject.
    commits: Vec<(String, String)>,
    election: Election,
    culprit: Option<usize>,
}

/// Told how many steps a task has, and gives what to call after each of them.
pub type Task<'a> = &'a dyn Fn(&'static str, usize) -> Box<dyn Fn() + Sync>;

/// `folder` is where the tests ran: the repository, or a folder inside it.
pub fn trace(
    suite: Suite,
    repository: &Repository,
    folder: &Path,
    culprit: Option<&str>,
    task: Task,
) -> Result<Traced, Fault> {
    let commits = history::commits(repository)?;
    let index: HashMap<&str, usize> =
        commits.iter().enumerate().map(|(at, (id, _))| (id.as_str(), at)).collect();
    let find_culprit = |name: &str| {
        index.get(repository.commit(name)?.as_str()).copied().ok_or_else(|| {
            Fault::new(
                format!("{name} is not among the first parents of HEAD"),
                "name the merge commit that brought it in",
            )
        })
    };
    let culprit = culprit.map(find_culprit).transpose()?;
    let (suite, regions) = locate(suite.with_verdicts()?, repository, folder)?;

    let distinct: IndexSet<&Region> = regions.iter().collect();
    let done = task("Tracing functions", distinct.len());
    let trace = |region: &&Region| {
        let ids = history::changes(repository, region).inspect(|_| done())?;
        Ok(ids.iter().filter_map(|id| index.get(id.as_str()).copied()).collect())
    };
    let traced: Vec<Vec<usize>> =
        Vec::from_iter(distinct.clone()).par_iter().map(trace).collect::<Result<_, Fault>>()?;
    drop(done);
    let fails: Vec<bool> = suite.tests.iter().map(|test| test.fails()).collect();
    let mut election = Election {
        suspiciousness: Formula::Ochiai.ranking(&spectra(&suite.cells, &fails)),
        histories: regions
            .iter()
            .filter_map(|region| distinct.get_index_of(region))
            .map(|at| traced[at].clone())
            .collect(),
        is_style_only: vec![false; commits.len()],
    };

    let touched = election.touched();
    let done = task("Comparing syntax trees", touched.len());
    let compare =
        |&commit: &usize| history::is_style_only(repository, &commits[commit].0).inspect(|_| done());
    for (&commit, is_style_only) in
        touched.iter().zip(touched.par_iter().map(compare).collect::<Result<Vec<_>, _>>()?)
    {
        election.is_style_only[commit] = is_style_only;
    }
    let is_enough = |length: &usize| {
        commits.iter().map(|(id, _)| id.get(..*length)).collect::<IndexSet<_>>().len() == commits.len()
    };
    let length = (SHORTEST_ID..40).find(is_enough).unwrap_or(40);
    let commits = commits
        .iter()
        .map(|(id, subject)| (id.chars().take(length).collect(), shorten(subject, LONGEST_SUBJECT)));
    Ok(Traced { suite, commits: commits.collect(), election, culprit })
}

/// Keeps the statements that a failing test executes and that the repository has, each with its region.
fn locate(mut suite: Suite, repository: &Repository, folder: &Path) -> Result<(Suite, Vec<Region>), Fault> {
    let mut executed = vec![0; suite.cells.stride()];
    for test in (0..suite.tests.len()).filter(|&test| suite.tests[test].fails()) {
        executed.iter_mut().zip(suite.cells.row(test)).for_each(|(all, more)| *all |= more);
    }
    let mut by_file: IndexMap<&str, Vec<(usize, usize)>> = IndexMap::new();
    for column in ones(executed) {
        let statement = &suite.statements[column];
        let unplaced = || {
            Fault::new(
                format!("the statement `{statement}` names no file and line"),
                "name each one as in `shop/price.py:12`",
            )
        };
        let (path, line) = place(statement).ok_or_else(unplaced)?;
        by_file.entry(path).or_default().push((column, line));
    }
    let (tracked, inside) = (repository.python_files()?, folder.canonicalize().unwrap_or_default());
    let inside =
        inside.strip_prefix(repository.root()).unwrap_or(Path::new("")).to_string_lossy().replace('\\', "/");
    let paths: Vec<Option<&str>> = by_file.keys().map(|path| find(path, &inside, &tracked)).collect();
    let requests: Vec<String> = paths.iter().flatten().map(|path| format!("HEAD:{path}")).collect();
    let mut contents = repository.contents(&requests)?.into_iter();
    let (mut columns, mut regions, mut strangers) = (vec![], vec![], vec![]);
    for ((written, lines), path) in by_file.iter().zip(paths) {
        let Some((path, text)) = path.and_then(|path| Some((path, contents.next()?))) else {
            strangers.push(*written);
            continue;
        };
        let file = Committed::new(repository, path, &text?)?;
        for &(column, line) in lines {
            columns.push(column);
            regions.push(file.region(line)?);
        }
    }
    if columns.is_empty() {
        let example = tracked.first().map_or("no Python file".into(), |path| format!("`{path}`"));
        return Err(Fault::new(
            format!(
                "the file names do not match: the report has `{}`, and the repository has {example}",
                strangers[0]
            ),
            "name the repository in which the tests ran, with its code committed",
        ));
    }
    let note = (!strangers.is_empty())
        .then(|| format!("Left out, as HEAD has no such Python file: {}.", and(&strangers)));
    suite.notes.extend(note);
    Ok((suite.select(|test, executes| executes || test.fails(), &columns), regions))
}

/// The tracked file that a report means. Its paths may start in a folder `inside` the repository,
/// be absolute, or lead to an installed copy of a package that the repository keeps under `src`.
fn find<'a>(written: &str, inside: &str, tracked: &'a [String]) -> Option<&'a str> {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let (paths, joined) = (|| tracked.iter().map(String::as_str), format!("{inside}/{written}"));
    let installed = written.rsplit_once("-packages/").map(|(_, module)| module);
    let exact = paths().find(|path| *path == joined).or(paths().find(|path| *path == written));
    let above = || {
        paths().filter(|path| installed.is_none() && ends_with(written, path)).max_by_key(|path| path.len())
    };
    let below =
        || match paths().filter(|path| ends_with(path, installed.unwrap_or(written))).collect::<Vec<_>>()[..]
        {
            [only] => Some(only),
            _ => None,
        };
    // A relative path that is not tracked is a new or generated file, not another spelling of a shorter one.
    let is_absolute = written.starts_with('/') || written.starts_with("../") || written.contains(":/");
    exact.or_else(|| above().filter(|_| is_absolute)).or_else(below)
}

impl Traced {
    pub fn exercise(&self) -> String {
        let id = |commit: usize| self.commits[commit].0.as_str();
        let title = format!("Finding the bug among {}", count(self.commits.len(), "commit"));
        let (mut file, tests, touched) =
            (File::new("fonte", &title), self.suite.test_names(), self.election.touched());
        self.culprit.into_iter().for_each(|culprit| file.set("culprit", &quoted(id(culprit))));
        file.set(
            "style_only",
            &inline(
                touched
                    .iter()
                    .filter(|&&commit| self.election.is_style_only[commit])
                    .map(|&commit| id(commit)),
            ),
        );
        file.failing(&self.suite, &tests);
        file.list("commits", (0..self.commits.len()).map(id));
        file.coverage(&self.suite, &tests);
        let history = |history: &Vec<usize>| inline(history.iter().rev().map(|&commit| id(commit)));
        let histories =
            self.suite.statements.iter().map(String::as_str).zip(self.election.histories.iter().map(history));
        file.table("history", "The commits that changed each statement's function.", histories);
        // A short history is drawn whole.
        let described = if self.commits.len() <= 100 { (0..self.commits.len()).collect() } else { touched };
        file.table(
            "messages",
            "Shown beside the commits.",
            described.into_iter().map(|commit| (id(commit), quoted(&self.commits[commit].1))),
        );
        file.0
    }

    /// How far the search has shrunk, and the `most` leading commits with their ranks and scores.
    pub fn summary(&self, most: usize) -> String {
        let scores = self.election.scores(&Settings::default());
        let touched = self.election.touched().len();
        let line = |&commit: &usize| {
            let (id, subject) = &self.commits[commit];
            Some(format!(
                "\n{:>4}  {:>7.3}  {id}  {subject}",
                commit_rank(&scores, commit)?,
                scores[commit].float()
            ))
        };
        format!(
            "Of {}, {touched} changed code that a failing test executes, and {} of those only its style.\nrank    score  commit{}",
            count(self.commits.len(), "commit"),
            touched - search_space(&scores).len(),
            scores.order().iter().take(most).filter_map(line).collect::<String>()
        )
    }
}
