//! Answers that are test vectors, or pairs of them.

use super::{Study, Wanted, read_vectors};
use crate::base::words::{self, means_none};
use crate::lesson::Value;
use crate::lesson::forms::{Form, set_difference};
use crate::notation::names::Names;
use crate::testing::logic::{MAX_CONDITIONS_FOR_SUITES, Pair, Vector};

/// A set of vectors. A test's name stands for its vector.
#[derive(Clone)]
pub struct Vectors {
    conditions: Names,
    tests: Vec<(String, Vector)>,
    /// Whether a `-` stands for both values.
    are_rows: bool,
}

/// One or more pairs, each either way round.
pub struct Pairs(pub Vectors);

impl Vectors {
    pub fn of(study: &Study) -> Self {
        let named = study
            .labels
            .iter()
            .zip(&study.own.tests)
            .flat_map(|(label, test)| label.split(", ").map(|name| (name.to_string(), test.vector)));
        Self { conditions: study.conditions.clone(), tests: named.collect(), are_rows: false }
    }

    /// Rows of the whole truth table, where `T--` is short for four.
    pub fn rows_of(study: &Study) -> Self {
        Self { are_rows: study.conditions.len() <= MAX_CONDITIONS_FOR_SUITES, ..Self::of(study) }
    }

    /// In the order of a truth table.
    pub fn sorted(vectors: impl IntoIterator<Item = Vector>) -> Vec<Vector> {
        let mut vectors: Vec<Vector> = vectors.into_iter().collect();
        vectors.sort_by_key(|vector| std::cmp::Reverse((vector.values.reverse_bits(), vector.known)));
        vectors.dedup();
        vectors
    }

    fn read_all(&self, text: &str, wanted: Wanted) -> Result<Vec<Vector>, String> {
        read_vectors(text, &self.conditions, &self.tests, wanted)
    }

    fn one(&self, vector: &Vector) -> String {
        vector.write(self.conditions.len())
    }

    /// A vector that shows the notation and says nothing about this decision.
    fn example(&self) -> String {
        format!("a letter T or F for {}", words::shorten(&words::join(self.conditions.iter(), ", "), 30))
    }
}

impl Form for Vectors {
    type Answer = Vec<Vector>;

    fn wanted(&self) -> String {
        format!("vectors, each {}; or none", self.example())
    }

    fn read(&self, text: &str) -> Result<Vec<Vector>, String> {
        let vectors = Self::sorted(if means_none(text) { vec![] } else { self.read_all(text, Wanted::Set)? });
        if !self.are_rows {
            return Ok(vectors);
        }
        let known = (1 << self.conditions.len()) - 1;
        let rows = vectors.into_iter().flat_map(|vector| vector.completions(known));
        Ok(Self::sorted(rows.map(|values| Vector { known, values })))
    }

    fn write(&self, answer: &Vec<Vector>) -> String {
        if answer.is_empty() {
            "none".into()
        } else {
            words::join(answer.iter().map(|vector| self.one(vector)), ", ")
        }
    }

    fn show(&self, answer: &Vec<Vector>) -> String {
        words::shorten(&self.write(answer), 120)
    }

    fn value(&self, answer: &Vec<Vector>) -> Value {
        Value::Set(Value::texts(answer.iter().map(|vector| self.one(vector))))
    }

    fn spoil(&self, answer: &Vec<Vector>) -> Option<Vec<Vector>> {
        answer.split_first().map(|(_, rest)| rest.to_vec())
    }

    fn locate(&self, _: &str, given: &Vec<Vector>, right: &Vec<Vector>) -> String {
        let only_in = |one: &[Vector], other: &[Vector]| {
            let other: std::collections::HashSet<_> = other.iter().collect();
            one.iter().filter(|vector| !other.contains(vector)).map(|vector| self.one(vector)).collect()
        };
        set_difference(only_in(right, given), only_in(given, right))
    }
}

impl Form for Pairs {
    type Answer = Vec<Pair>;

    fn wanted(&self) -> String {
        format!("two vectors, each {}; or none", self.0.example())
    }

    fn read(&self, text: &str) -> Result<Vec<Pair>, String> {
        let vectors = if means_none(text) { vec![] } else { self.0.read_all(text, Wanted::Pairs)? };
        match vectors.as_chunks() {
            (pairs, []) => Ok(pairs.to_vec()),
            _ => Err("a pair is two vectors".into()),
        }
    }

    /// Any of the pairs will do as an answer, so a few are enough.
    fn write(&self, answer: &Vec<Pair>) -> String {
        let pairs = answer.iter().take(3).map(|[a, b]| format!("{} {}", self.0.one(a), self.0.one(b)));
        if answer.is_empty() { "none".into() } else { words::join(pairs, "; ") }
    }

    fn show(&self, answer: &Vec<Pair>) -> String {
        self.write(answer)
            + &if answer.len() > 3 { format!("; and {} more", answer.len() - 3) } else { String::new() }
    }

    fn value(&self, answer: &Vec<Pair>) -> Value {
        Value::Set(
            answer
                .iter()
                .map(|pair| Value::Sequence(Value::texts(pair.iter().map(|vector| self.0.one(vector)))))
                .collect(),
        )
    }

    fn spoil(&self, answer: &Vec<Pair>) -> Option<Vec<Pair>> {
        answer.first().map(|[a, _]| vec![[*a, *a]])
    }
}
