//! As many ones as possible.

use super::{MAX_LENGTH, Setting};
use crate::base::words::count;
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::forms::Number;
use crate::lesson::knob::Knob;
use crate::notation::names::Names;
use crate::search::problem::Problem;
use crate::search::problems::Password;
use crate::topics::shared::evolution::{BITS, Subject};
use crate::topics::shared::operators::{MOST_GENES, strip};
use std::sync::Arc;

pub struct Ones(Arc<Password>);

fn ones(genome: &[u32]) -> usize {
    genome.iter().filter(|&&bit| bit == 1).count()
}

impl Ones {
    pub fn new(length: usize) -> Self {
        Self(Arc::new(Password::new(vec![1; length], 2)))
    }
}

impl Subject for Ones {
    fn problem(&self) -> Arc<dyn Problem> {
        self.0.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&BITS)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Count, 1))
    }

    fn range(&self) -> Option<(f64, f64)> {
        Some((0.0, self.0.secret.len() as f64))
    }

    fn among(&self, genome: &[u32], _: &[crate::search::Genome]) -> Figure {
        let bits = genome
            .iter()
            .take(MOST_GENES)
            .map(|&bit| Cell::new(bit, if bit == 1 { Role::Good } else { Role::Muted }));
        Figure::new("Its bits", Strips::uncut([strip("", bits.collect())]))
    }

    fn assess(&self, genome: &[u32]) -> String {
        format!("it has {} among {}.", count(ones(genome), "one"), count(genome.len(), "bit"))
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        q.hint("Where a bit stands does not matter.")
            .hint("Count the ones.")
            .hint(crate::base::words::chain(genome, " + "))
            .mistake(
                "wrong-direction",
                (genome.len() - ones(genome)) as f64,
                "That counts the zeros. Fitness counts the ones.",
            )
    }
}

impl Setting for Ones {
    fn introduction(&self) -> String {
        format!(
            "An individual is a string of {}, and its fitness is the number of ones. Every bit helps on its \
             own, so there is one peak and no trap.",
            count(self.0.secret.len(), "bit")
        )
    }

    fn figure(&self) -> Figure {
        Figure::new("The optimum", self.phenotype(&self.0.secret).body)
    }

    fn yardstick(&self) -> String {
        format!("The optimum is {}.", self.0.secret.len())
    }

    fn knobs(&self) -> Vec<Knob> {
        vec![Knob::count("Length", key!["problem", "length"], self.0.secret.len(), 1, MAX_LENGTH)]
    }
}
