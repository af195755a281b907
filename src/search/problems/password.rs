//! Guessing a secret, told only how many positions are right.

use crate::search::Genome;
use crate::search::problem::{Problem, Space};

pub struct Password {
    pub secret: Genome,
    space: Space,
}

impl Password {
    pub fn new(secret: Genome, alphabet_size: usize) -> Self {
        Self { space: Space::Choices(vec![alphabet_size; secret.len()]), secret }
    }
}

impl Problem for Password {
    fn space(&self) -> &Space {
        &self.space
    }

    fn effort(&self) -> usize {
        self.secret.len() / 4
    }

    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        Ok(genome
            .iter()
            .zip(&self.secret)
            .map(|(guess, secret)| u32::from(guess == secret))
            .sum::<u32>()
            .into())
    }
}
