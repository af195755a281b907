//! Answers that are points of a landscape: a set of them, or a path.

use crate::base::words::{self, means_none};
use crate::lesson::forms::{Form, Members, first_difference, set_difference};
use crate::lesson::{Sheet, Value};
use crate::search::landscape::Landscape;
use crate::search::problem::Problem;
use crate::topics::shared::evolution::{Genotype, Subject};
use std::sync::Arc;

/// More points than this are not ones to write out by hand.
const MOST_ASKED: usize = 12;
/// A result with more points than this is left out.
const MOST_LISTED: usize = 100_000;

/// Whether a result is short enough to give. If it is not, the lesson says how long it is.
pub fn is_listed(sheet: &mut Sheet, id: &str, points: &[usize]) -> bool {
    if points.len() > MOST_LISTED {
        let reason = format!("`{id}` has {} points, and at most {MOST_LISTED} are listed.", points.len());
        sheet.omit_results([id.into()], reason);
    }
    points.len() <= MOST_LISTED
}

/// The points as a set, unless they are too many to be anyone's answer.
pub fn can_be_listed(points: impl Iterator<Item = usize>) -> Option<Vec<usize>> {
    Some(Members::sorted(points.take(MOST_LISTED + 1))).filter(|points| points.len() <= MOST_LISTED)
}

pub fn usually_ask_if_few(sheet: &mut Sheet, id: &str, points: &[usize]) {
    if points.len() <= MOST_ASKED {
        sheet.usually_ask(id);
    }
}

#[derive(Clone)]
pub struct Points {
    pub subject: Arc<dyn Subject>,
    pub landscape: Arc<Landscape>,
    pub is_path: bool,
}

impl Points {
    pub fn name(&self, point: usize) -> String {
        let (genome, is_spaced) = (self.landscape.genome(point), !self.subject.separator().is_empty());
        if genome.len() > 1 && is_spaced {
            format!("({})", self.subject.write(&genome))
        } else {
            self.subject.write(&genome)
        }
    }

    fn separator(&self) -> &'static str {
        if self.is_path { " → " } else { ", " }
    }
}

impl Form for Points {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        let pattern = match (self.landscape.space().genes(), self.subject.separator()) {
            (1, _) | (_, "") => "",
            _ => ", each in brackets",
        };
        format!("the points{}{pattern}", if self.is_path { " in order, from the start" } else { "" })
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        if means_none(text) {
            return Ok(vec![]);
        }
        let (genes, length) = (
            self.subject.read(
                &text
                    .replace("->", " ")
                    .replace(" and ", " ")
                    .replace(['→', '⇒', '➔', '(', ')', '[', ']', '{', '}', ';'], " "),
            )?,
            self.landscape.space().genes(),
        );
        let point = |genome: &[u32]| {
            self.subject.flaw(genome).map_or_else(
                || Ok(self.landscape.point(genome)),
                |why| Err(format!("{} is not a point: {why}", self.subject.brief(genome))),
            )
        };
        let mut points: Vec<usize> = genes.chunks(length).map(point).collect::<Result<_, _>>()?;
        if !self.is_path {
            points.sort_unstable();
            points.dedup();
        }
        Ok(points)
    }

    fn write(&self, points: &Vec<usize>) -> String {
        if points.is_empty() {
            "none".into()
        } else {
            words::join(points.iter().map(|&point| self.name(point)), self.separator())
        }
    }

    fn show(&self, points: &Vec<usize>) -> String {
        if points.is_empty() {
            "none".into()
        } else {
            words::chain(points.iter().map(|&point| self.name(point)), self.separator())
        }
    }

    fn value(&self, points: &Vec<usize>) -> Value {
        let form = Genotype(self.subject.clone());
        let values = points
            .iter()
            .map(|&point| {
                form.value(&self.landscape.genome(point).into_iter().map(|gene| gene as usize).collect())
            })
            .collect();
        if self.is_path { Value::Sequence(values) } else { Value::Set(values) }
    }

    fn spoil(&self, points: &Vec<usize>) -> Option<Vec<usize>> {
        Some(points.split_last().map_or(vec![0], |(_, rest)| rest.to_vec()))
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        let lacking = |these: &[usize], those: &[usize]| {
            these
                .iter()
                .filter(|point| those.binary_search(point).is_err())
                .map(|&point| self.name(point))
                .collect()
        };
        match self.is_path {
            true => first_difference(given.len(), right.len(), |at| given[at] == right[at]),
            false => set_difference(lacking(right, given), lacking(given, right)),
        }
    }
}
