//! Answers that are sets of paths, or of other short sequences of names.

use crate::base::ratio;
use crate::base::words::{agree, chain, count, join, means_none, or, shorten};
use crate::lesson::Value;
use crate::lesson::forms::Form;
use crate::notation::names::Names;
use crate::testing::graph::Path;

const MOST_SHOWN: usize = 140;

/// The sequences are kept in order, and each only once.
#[derive(Clone)]
pub struct Paths {
    names: Names,
    item: Item,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Path,
    /// This many names, and how to ask for them.
    Tuple(usize, &'static str),
    /// A node that is not written as a path.
    Node,
    /// A pattern, a variable and the number of a line.
    Anomaly,
}

pub fn sorted(paths: impl IntoIterator<Item = Path>) -> Vec<Path> {
    let mut paths: Vec<Path> = paths.into_iter().collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Sequences are bracketed or separated by `;`. Commas or spaces do too, where they leave no name alone.
pub fn sequences(names: &Names, text: &str) -> Result<Vec<Path>, String> {
    let mut found = vec![];
    let is_bracketed = text.contains([']', ')']);
    for piece in text.split(|c| ";])}".contains(c) || (c == '\n' && !is_bracketed)) {
        let split = |separator: char| {
            let parts = piece
                .split(separator)
                .map(|part| names.read(part).ok())
                .filter(|part| part.as_ref().is_none_or(|part| !part.is_empty()));
            parts.collect::<Option<Vec<Path>>>().filter(|parts| parts.iter().all(|part| part.len() > 1))
        };
        match split(',').filter(|parts| parts.len() > 1).or_else(|| split(' ')) {
            Some(parts) => found.extend(parts),
            None => found.push(names.read(piece)?),
        }
    }
    Ok(found)
}

impl Paths {
    pub fn of(names: &Names, item: Item) -> Self {
        Self { names: names.clone(), item }
    }

    fn one(&self, path: &[usize]) -> String {
        let names = join(self.names.pick(path), ", ");
        if self.item == Item::Node { names } else { format!("[{names}]") }
    }

    fn size(&self) -> Option<usize> {
        match self.item {
            Item::Path => None,
            Item::Tuple(size, _) => Some(size),
            Item::Node => Some(1),
            Item::Anomaly => Some(3),
        }
    }
}

impl Form for Paths {
    type Answer = Vec<Path>;

    fn wanted(&self) -> String {
        let what = match self.item {
            Item::Path => "paths in brackets or between semicolons",
            Item::Tuple(_, what) => what,
            Item::Node => "nodes in any order",
            Item::Anomaly => "a pattern, a variable and a line for each",
        };
        format!("{what}, or none")
    }

    fn read(&self, text: &str) -> Result<Vec<Path>, String> {
        if means_none(text) && self.names.find(text).is_none() {
            return Ok(vec![]);
        }
        let unknown = |word| format!("`{word}` is not {}", or(self.names.iter()));
        let paths = match self.size() {
            None => sequences(&self.names, text).map_err(unknown)?,
            Some(size) => match self.names.read(text).map_err(unknown)? {
                names if names.len() % size == 0 => names.chunks(size).map(<[usize]>::to_vec).collect(),
                _ => return Err(format!("each one has {size} parts")),
            },
        };
        if paths.is_empty() { Err("there is no name here".into()) } else { Ok(sorted(paths)) }
    }

    fn write(&self, answer: &Vec<Path>) -> String {
        if answer.is_empty() { "{}".into() } else { join(answer.iter().map(|path| self.one(path)), " ") }
    }

    fn show(&self, answer: &Vec<Path>) -> String {
        let whole = self.write(&answer[..answer.len().min(MOST_SHOWN)].to_vec());
        match answer.len() {
            0 => "none".into(),
            _ if whole.chars().count() <= MOST_SHOWN => whole,
            total => format!("{} ({total} in all)", shorten(&whole, MOST_SHOWN - 20)),
        }
    }

    fn value(&self, answer: &Vec<Path>) -> Value {
        let item = |path: &Path| {
            let mut parts = Value::texts(self.names.pick(path));
            match (self.item, self.names[path[path.len() - 1]].parse::<usize>()) {
                (Item::Node, _) => return parts.remove(0),
                (Item::Anomaly, Ok(line)) => parts[2] = Value::Exact(ratio::whole(line)),
                _ => {}
            }
            Value::Sequence(parts)
        };
        Value::Set(answer.iter().map(item).collect())
    }

    fn spoil(&self, answer: &Vec<Path>) -> Option<Vec<Path>> {
        Some(answer.get(1..).map_or_else(|| vec![vec![0; self.size().unwrap_or(1)]], <[Path]>::to_vec))
    }

    /// Says how many are missing but not which, so that there is still something to find.
    fn locate(&self, _: &str, given: &Vec<Path>, right: &Vec<Path>) -> String {
        let extra: Vec<&Path> = given.iter().filter(|path| right.binary_search(path).is_err()).collect();
        let missing = right.len() + extra.len() - given.len();
        let named = shorten(&chain(extra.iter().map(|path| self.one(path)), ", "), MOST_SHOWN);
        let extra =
            (!extra.is_empty()).then(|| format!("{named} {} not belong.", agree(extra.len(), "does", "do")));
        let lead = if extra.is_some() { "" } else { "Nothing there is wrong, but " };
        let missing = (missing > 0)
            .then(|| format!("{lead}{} {} missing.", count(missing, "item"), agree(missing, "is", "are")));
        join(extra.into_iter().chain(missing), " ")
    }
}
