//! A `semseed` exercise from a git repository: its one-line fixes, its code, and token vectors.

mod history;
mod project;

use super::exercise::quoted;
use super::git::Repository;
use crate::base::words::{self, count, join, printable, shorten};
use crate::base::work::Progress;
use crate::notation::fault::Fault;
use crate::notation::source::read_file;
use crate::python::fragments::{Outline, WordKind};
use crate::testing::semseed::matching::{MOST_MATCHES, matches};
use crate::testing::semseed::mining::FIX_WORDS;
use crate::testing::semseed::training::Corpus;
use crate::testing::semseed::vectors::Vectors;
use crate::testing::semseed::{DEFAULT_THRESHOLD, MOST_FIXES, Scope, Seeder, Site};
use history::{FILTERS, Fix, History};
use indexmap::IndexSet;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use toml_edit::Value;

/// About how many tokens fastText reads in a second on one core.
const TRAINING_RATE: f64 = 150_000.0;

pub struct Request<'a> {
    pub repository: &'a Path,
    /// Files and folders, from the top of the repository.
    pub targets: &'a [String],
    /// A `.vec` file to use in place of training.
    pub vectors: Option<&'a Path>,
    /// How often a pattern must occur in the history.
    pub least_count: usize,
}

pub struct Imported {
    pub exercise: String,
    /// What was found and what was left out, a line each.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Mining,
    Reading,
    Training,
}

/// Is told how much of a stage is done, and of how much.
pub type Reporter<'a> = &'a dyn Fn(Stage, usize, usize);

pub fn import(request: &Request, report: Reporter) -> Result<Imported, Fault> {
    let repository = Repository::open(request.repository)?;
    let project = project::read(&repository, request.targets, report)?;
    let history = history::mine(&repository, report)?;
    let mut notes = vec![funnel(&history)];
    notes.extend(project.skipped.iter().map(|why| format!("Left out {why}")));
    let fixes = select(history, request.least_count, &project.code, &mut notes)?;
    let sides = fixes.iter().flat_map(|fix| [fix.pattern.fixed.outline(), fix.pattern.buggy.outline()]);
    let tokens: IndexSet<&str> = sides.chain([&project.code]).flat_map(names_and_values).collect();
    let vectors = match request.vectors {
        Some(path) => read_vectors(path, &tokens)?,
        None => train(&project.corpus, &Vec::from_iter(tokens.iter().copied()), report)?,
    };
    notes.push(format!("{} of {} have a vector", vectors.len(), count(tokens.len(), "token")));
    let seeder = Seeder {
        file_starts: project.files.iter().map(|(_, start)| *start).collect(),
        code: project.code,
        patterns: fixes.iter().map(|fix| fix.pattern.clone()).collect(),
        vectors,
        threshold: DEFAULT_THRESHOLD,
        candidates: 1,
        scope: Scope::File,
    };
    let sites = seeder.seed(&Progress::default()).map_err(|_| {
        Fault::new(
            "this much code is too much to seed at once",
            "name some of its files or folders with `--target`",
        )
    })?;
    notes.push(format!(
        "Seeded {} from {} in {} of {}",
        count(sites.iter().flatten().map(Site::bug_count).sum(), "bug"),
        count(fixes.len(), "fix"),
        count(seeder.code.line_count(), "line"),
        count(project.files.len(), "file")
    ));
    let name = repository.root().file_name().unwrap_or_default().to_string_lossy();
    Ok(Imported {
        exercise: write(&name, &repository.commit("HEAD")?, &seeder, &fixes, &project.files),
        notes,
    })
}

fn names_and_values(code: &Outline) -> impl Iterator<Item = &str> {
    (0..code.words.len())
        .filter(|&word| code.words[word].kind != WordKind::Syntax)
        .map(|word| code.spelling(word))
}

fn funnel(history: &History) -> String {
    let steps = history.counts.iter().zip(FILTERS).map(|(left, filter)| format!("{left} {filter}"));
    format!("Commits: {}", join(steps, ", "))
}

/// The distinct fixes, those with the commonest patterns first, as far as the limits allow.
fn select(
    history: History,
    least_count: usize,
    code: &Outline,
    notes: &mut Vec<String>,
) -> Result<Vec<Fix>, Fault> {
    if history.fixes.is_empty() {
        let remedy = format!(
            "use a repository with a commit that changes one line of Python and has {} in its message",
            words::or(FIX_WORDS)
        );
        return Err(Fault::new(format!("no commit is a one-line fix. {}", funnel(&history)), remedy));
    }
    let (mut fixes, mut occurrences) = (history.fixes, HashMap::<[String; 2], usize>::new());
    fixes.iter().for_each(|fix| *occurrences.entry(fix.pattern.shapes.clone()).or_default() += 1);
    fixes.sort_by_key(|fix| Reverse(occurrences[&fix.pattern.shapes]));
    let (commonest, mut seen) = (occurrences[&fixes[0].pattern.shapes], HashSet::new());
    if commonest < least_count {
        let cause = format!(
            "no pattern occurs {least_count} times: the commonest occurs {}",
            count(commonest, "time")
        );
        return Err(Fault::new(cause, "lower `--min-count`"));
    }
    fixes.retain(|Fix { pattern, .. }| {
        let texts = [&pattern.buggy, &pattern.fixed].map(|side| side.text().to_string());
        occurrences[&pattern.shapes] >= least_count && seen.insert(texts)
    });
    let (distinct, mut room, mut sizes) = (fixes.len(), MOST_MATCHES / 2, HashMap::new());
    fixes.truncate(MOST_FIXES);
    fixes.retain(|fix| {
        let shape = &fix.pattern.shapes[0];
        let size =
            sizes.entry(shape.clone()).or_insert_with(|| matches(code, &[shape]).map(|found| found[0].len()));
        size.ok().and_then(|size| room.checked_sub(size)).map(|left| room = left).is_some()
    });
    let too_many = format!("an import holds at most {MOST_FIXES} fixes and {} matches", MOST_MATCHES / 2);
    if fixes.is_empty() {
        return Err(Fault::new(
            format!("every fix matches too often: {too_many}"),
            "name less code with `--target`",
        ));
    }
    if fixes.len() < distinct {
        notes.push(format!(
            "Left out {}, as {too_many}; `--target` makes room",
            count(distinct - fixes.len(), "fix")
        ));
    }
    Ok(fixes)
}

fn read_vectors(path: &Path, tokens: &IndexSet<&str>) -> Result<Vectors, Fault> {
    let name = path.display();
    let vectors = Vectors::read_vec(&read_file(path)?, |token| tokens.contains(token))
        .map_err(|flaw| Fault::new(format!("cannot use {name}: {}", flaw.cause), flaw.remedy))?;
    if vectors.is_empty() {
        let cause = format!(
            "{name} has a vector for no token of the code, such as {}",
            words::or(tokens.iter().take(3))
        );
        return Err(Fault::new(
            cause,
            "give vectors for Python's tokens, or leave out `--vectors` to train some",
        ));
    }
    Ok(vectors)
}

/// fastText tells nothing of its progress, so it is estimated from the time taken.
fn train(corpus: &Corpus, tokens: &[&str], report: Reporter) -> Result<Vectors, Fault> {
    let (started, expected) = (Instant::now(), 1.0 + corpus.tokens_read() as f64 / TRAINING_RATE);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        scope.spawn(move || drop(sender.send(corpus.train(tokens))));
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    let done = libm::tanh(1.5 * started.elapsed().as_secs_f64() / expected);
                    report(Stage::Training, (done * 99.0) as usize, 100);
                }
                ended => return ended.unwrap_or_else(|error| Err(error.to_string())),
            }
        }
    })
    .map_err(|why| {
        Fault::new(format!("cannot train the vectors: {why}"), "give a .vec file with `--vectors`")
    })
}

fn write(name: &str, head: &str, seeder: &Seeder, fixes: &[Fix], files: &[(String, usize)]) -> String {
    let short = |commit: &str| commit.chars().take(10).collect::<String>();
    let mut file = format!(
        "# Made by `evotutor import semseed` from commit {}.\nkind = \"semseed\"\ntitle = {}\n\n\
         threshold = {}\ncandidates = {}\nscope = \"{}\"\n\ncode = {}\n\n\
         # Each file in `code`, and the line on which it starts.\n[files]\n",
        short(head),
        quoted(&format!("Seeding bugs in {name}")),
        seeder.threshold,
        seeder.candidates,
        seeder.scope,
        Value::from(&seeder.code.text)
    );
    file.extend(files.iter().map(|(path, start)| format!("{} = {start}\n", quoted(path))));
    file += "\n[fixes]\n";
    for (number, Fix { pattern, commit, subject }) in (1..).zip(fixes) {
        let [buggy, fixed] = [&pattern.buggy, &pattern.fixed].map(|side| Value::from(side.text()));
        let (commit, subject): (_, String) = (short(commit), printable(&shorten(subject, 90)));
        file += &format!("# {commit} {subject}\nF{number} = {{ buggy = {buggy}, fixed = {fixed} }}\n");
    }
    // Each token is quoted, so that one such as `code` is not taken for a key of the exercise.
    // As text, thousands of vectors load several times faster than as lists.
    file += "\n[vectors]\n";
    for id in 0..seeder.vectors.len() {
        let numbers = seeder.vectors.vector(id).iter().map(|number| format!("{number:?}"));
        file += &format!("{} = \"{}\"\n", quoted(seeder.vectors.token(id)), join(numbers, " "));
    }
    file
}
