//! Answers that are a genotype or a fitness of some problem.

use super::Subject;
use crate::base::ratio::{self, Ratio};
use crate::lesson::Value;
use crate::lesson::forms::{Form, Number, Real, first_difference};
use crate::topics::shared::operators::genome;
use std::sync::Arc;

pub struct Genotype(pub Arc<dyn Subject>);

/// Exact where the problem's fitness is a fraction with a known denominator.
pub struct Fitness(pub Option<(Number, usize)>);

impl Form for Genotype {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "the genes in order".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        let genes = self.0.read(text)?;
        if genes.is_empty() {
            Err("there is no gene here".into())
        } else {
            Ok(genes.into_iter().map(|gene| gene as usize).collect())
        }
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        self.0.write(&genome(answer))
    }

    fn show(&self, answer: &Vec<usize>) -> String {
        self.0.brief(&genome(answer))
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        if matches!(self.0.problem().space(), crate::search::problem::Space::Ranges(_)) {
            return Value::Sequence(
                answer
                    .iter()
                    .enumerate()
                    .map(|(at, &allele)| {
                        Value::Real(self.0.gene(at, allele as u32).parse().unwrap_or(f64::NAN))
                    })
                    .collect(),
            );
        }
        Value::Sequence(Value::texts(
            answer.iter().enumerate().map(|(at, &allele)| self.0.gene(at, allele as u32)),
        ))
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        (answer.len() > 1 && crate::search::tree::arity(answer[0] as u32).is_none())
            .then(|| answer[..answer.len() - 1].to_vec())
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        first_difference(given.len(), right.len(), |at| given[at] == right[at])
    }

    fn admits(&self, given: &Vec<usize>, _: &Vec<usize>) -> bool {
        self.0.flaw(&genome(given)).is_none()
    }
}

impl Fitness {
    fn exact(&self, fitness: f64) -> Option<(Number, Ratio)> {
        let (number, denominator) = self.0?;
        let scaled = fitness * denominator as f64;
        ((scaled - scaled.round()).abs() < 1e-6)
            .then(|| (number, ratio::whole(scaled.round() as i128) / ratio::whole(denominator)))
    }
}

impl Form for Fitness {
    type Answer = f64;

    fn wanted(&self) -> String {
        self.0.map_or(Number::Any, |(number, _)| number).wanted()
    }

    fn read(&self, text: &str) -> Result<f64, String> {
        Real.read(text)
    }

    fn write(&self, answer: &f64) -> String {
        self.exact(*answer).map_or_else(|| Real.write(answer), |(number, exact)| number.write(&exact))
    }

    fn show(&self, answer: &f64) -> String {
        self.exact(*answer).map_or_else(|| Real.show(answer), |(number, exact)| number.show(&exact))
    }

    fn value(&self, answer: &f64) -> Value {
        self.exact(*answer).map_or(Value::Real(*answer), |(_, exact)| Value::Exact(exact))
    }

    fn spoil(&self, answer: &f64) -> Option<f64> {
        Real.spoil(answer)
    }

    fn agrees(&self, text: &str, given: &f64, target: &f64) -> bool {
        given == target
            || self.exact(*target).map_or_else(
                || Real.agrees(text, given, target),
                |(number, exact)| number.agrees(text, &exact, &exact),
            )
    }

    fn doubt(&self, text: &str) -> Option<String> {
        self.0?.0.doubt(text)
    }

    fn locate(&self, text: &str, given: &f64, right: &f64) -> String {
        Real.locate(text, given, right)
    }
}
