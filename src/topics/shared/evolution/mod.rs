//! A search algorithm at work on a problem: its keys, its charts and its animation.

mod ancestry;
mod effort;
mod film;
mod forms;
mod generation;
mod keys;
mod knobs;
mod operator_keys;
mod plan;
mod population;
mod race;
mod scenes;
mod start;
mod subject;
pub mod walk;

pub use film::{Film, Screening, run_step};
pub use forms::{Fitness, Genotype};
pub use generation::{Mating, member};
pub use keys::{AlgorithmKeys, AlgorithmType, count_within, within};
pub use operator_keys::SelectionKeys;
pub use plan::{Defaults, Engine, Filmed, Plan};
pub use race::{Race, Runner};
pub use scenes::Evolution;
pub use subject::{BITS, Subject};
