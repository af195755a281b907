//! A repository's Python at HEAD: the files to seed bugs in, and the text to learn vectors from.

use super::{Reporter, Stage};
use crate::base::words;
use crate::notation::fault::Fault;
use crate::python::fragments::Outline;
use crate::testing::semseed::training::Corpus;
use crate::workflows::import::coverage::is_test_code;
use crate::workflows::import::git::Repository;
use rayon::prelude::*;

const FILES_AT_ONCE: usize = 100;

pub struct Project {
    /// The target files, joined.
    pub code: Outline,
    /// Each of them, and the line on which it starts.
    pub files: Vec<(String, usize)>,
    pub corpus: Corpus,
    /// Each target that cannot be read, and why.
    pub skipped: Vec<String>,
}

/// With no `targets`, every file but the tests is one.
pub fn read(repository: &Repository, targets: &[String], report: Reporter) -> Result<Project, Fault> {
    let paths = repository.python_files()?;
    let (mut paths, others) = split(paths, targets)?;
    let target_count = paths.len();
    paths.extend(others);
    let (mut code, mut next_line, mut files) = (String::new(), 1, vec![]);
    let (mut corpus, mut skipped) = (Corpus::default(), vec![]);
    for (start, batch) in (0..).step_by(FILES_AT_ONCE).zip(paths.chunks(FILES_AT_ONCE)) {
        report(Stage::Reading, start, paths.len());
        let names: Vec<String> = batch.iter().map(|path| format!("HEAD:{path}")).collect();
        let outlines: Vec<_> = repository.contents(&names)?.into_par_iter().map(outline).collect();
        for (index, (path, outline)) in (start..).zip(batch.iter().zip(outlines)) {
            outline.iter().for_each(|outline| corpus.add(outline));
            match outline {
                _ if index >= target_count => {}
                Err(why) => skipped.push(format!("{path}: {why}")),
                Ok(outline) if outline.words.is_empty() => {}
                Ok(outline) => {
                    files.push((path.clone(), next_line));
                    code.extend(outline.text.lines().flat_map(|line| [line, "\n"]));
                    next_line += outline.line_count();
                }
            }
        }
        if code.len() > Outline::MOST_BYTES {
            let cause =
                format!("the code to seed bugs in is longer than {} MB", Outline::MOST_BYTES / 1_000_000);
            return Err(Fault::new(cause, "name some of its files or folders with `--target`"));
        }
    }
    if files.is_empty() {
        let why = skipped.first().map_or("the files are empty".into(), |first| format!("in {first}"));
        return Err(Fault::new(
            format!("there is no code to seed bugs in: {why}"),
            "name other files with `--target`",
        ));
    }
    let code = Outline::parse(&code).map_err(|refusal| {
        Fault::new(
            format!("the files cannot be joined: {}", refusal.cause),
            "name fewer of them with `--target`",
        )
    })?;
    Ok(Project { code, files, corpus, skipped })
}

fn outline(text: Result<String, Fault>) -> Result<Outline, String> {
    Outline::parse(&text.map_err(|fault| fault.cause)?)
        .map_err(|refusal| format!("on line {}, {}", refusal.line, refusal.cause))
}

/// The targets, and the other files.
fn split(paths: Vec<String>, targets: &[String]) -> Result<(Vec<String>, Vec<String>), Fault> {
    if paths.is_empty() {
        return Err(Fault::new("the repository has no Python file at HEAD", "commit the code first"));
    }
    let holds = |target: &String, path: &String| {
        let target = target.replace('\\', "/");
        let mut parts = path.split('/');
        target.split('/').filter(|part| !["", "."].contains(part)).all(|part| parts.next() == Some(part))
    };
    if let Some(unknown) = targets.iter().find(|target| !paths.iter().any(|path| holds(target, path))) {
        let same_end = paths.iter().map(String::as_str).find(|path| path.ends_with(&format!("/{unknown}")));
        let remedy = match same_end.or_else(|| words::nearest(unknown, paths.iter().map(String::as_str))) {
            Some(path) => format!("did you mean `{path}`?"),
            None => "name a committed file or folder, from the top of the repository".into(),
        };
        return Err(Fault::new(format!("the repository has no Python at `{unknown}`"), remedy));
    }
    let has_only_tests = paths.iter().all(|path| is_test(path));
    Ok(paths.into_iter().partition(|path| match targets {
        [] => has_only_tests || !is_test(path),
        _ => targets.iter().any(|target| holds(target, path)),
    }))
}

/// The tests' helpers and data count too.
fn is_test(path: &str) -> bool {
    is_test_code(path)
        || path.split('/').any(|part| ["test", "tests"].contains(&part) || part.starts_with("test_"))
}
