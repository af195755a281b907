//! A function as a slide has it, made into Python and evaluated.

use crate::notation::fault::Fault;
use crate::python::{Number, NumericFunction};
use crate::search::problems::Variable;

const PRINTED_SIGNS: [(&[char], &str); 10] = [
    (&['−', '–'], "-"),
    (&['×', '·', '⋅', '∗'], "*"),
    (&['÷'], "/"),
    (&['≤'], "<="),
    (&['≥'], ">="),
    (&['≠'], "!="),
    (&['²'], "**2"),
    (&['³'], "**3"),
    (&['π'], "pi"),
    (&['\u{a0}', '\u{202f}', '\u{2009}'], " "),
];
/// A value nearer to 0 than this may be what rounding has left of 0.
const TINY: f64 = 1e-9;
/// Some hundreds of times the relative error of one operation on floats.
const NUDGE: f64 = 1e-13;
const SAMPLES: usize = 5;
const EFFORT_OF_A_STEP: usize = 14;

pub struct Expression(NumericFunction);

impl Expression {
    pub fn read(text: &str, variables: &[Variable]) -> Result<Self, Fault> {
        let text =
            PRINTED_SIGNS.iter().fold(text.to_string(), |text, (signs, plain)| text.replace(*signs, plain));
        let is_meant = |at: usize| {
            let after = text[at + 1..].strip_prefix(' ');
            text[..at].ends_with(' ')
                && after.is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_digit()))
        };
        if !text.match_indices('^').all(|(at, _)| is_meant(at)) {
            return Err(Fault::new(
                "in Python, `^` is exclusive or, and not a power",
                "write x**2 for a power, or x ^ y and x ^ (2) if you mean exclusive or",
            ));
        }
        let names = variables.iter().map(|variable| variable.name.clone()).collect();
        NumericFunction::new(names, &text)
            .map(Self)
            .map_err(|refusal| Fault::new(refusal.cause, refusal.remedy))
    }

    /// The effort of its loops, as the mean over a few points from one corner to the other.
    pub fn effort(&self, variables: &[Variable]) -> usize {
        let steps_at = |sample: usize| {
            let allele = |variable: &Variable| ((variable.size - 1) * sample / (SAMPLES - 1)) as u32;
            self.0.steps(variables.iter().map(|variable| number(variable, allele(variable)))) as usize
        };
        (0..SAMPLES).map(steps_at).sum::<usize>() / SAMPLES * EFFORT_OF_A_STEP
    }

    /// Its value at a point, or what it does instead. At whole numbers, `sin(pi * x)` is exactly 0.
    pub fn at(&self, variables: &[Variable], genome: &[u32]) -> Result<f64, String> {
        let value =
            self.0.call(variables.iter().zip(genome).map(|(variable, &allele)| number(variable, allele)))?;
        let is_in_doubt = value != 0.0
            && value.abs() < TINY
            && variables.iter().all(|variable| variable.steps_per_unit.is_none());
        Ok(if is_in_doubt && self.is_rounding(value, variables, genome) { 0.0 } else { value })
    }

    /// A value that is really tiny, such as `exp(-x * x)`, hardly changes when the variables are
    /// nudged. What rounding has left is swamped.
    fn is_rounding(&self, value: f64, variables: &[Variable], genome: &[u32]) -> bool {
        // Both ways, since `max(0, …)` hides one of them.
        [NUDGE, -NUDGE].into_iter().any(|step| {
            let nudge = |((variable, &allele), times): ((&Variable, &u32), u32)| {
                let here = variable.value(allele);
                Number::Float(here + step * f64::from(times) * here.abs().max(1.0))
            };
            let nudged = self.0.call(variables.iter().zip(genome).zip(1..).map(nudge));
            nudged.is_ok_and(|nudged| (10.0 * value.abs()..TINY.sqrt()).contains(&nudged.abs()))
        })
    }
}

fn number(variable: &Variable, allele: u32) -> Number {
    match variable.steps_per_unit {
        Some(_) => Number::Float(variable.value(allele)),
        None => Number::Int(variable.first + i64::from(allele)),
    }
}
