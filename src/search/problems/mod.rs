//! The problems that the algorithms are shown on.

mod formula;
mod password;
mod prioritisation;
mod puzzles;
mod regression;
mod subsets;

pub use formula::{Formula, Variable};
pub use password::Password;
pub use prioritisation::Prioritisation;
pub use puzzles::{Queens, Tour};
pub use regression::Regression;
pub use subsets::{Constraint, Knapsack, Minimisation};
