//! The problems that the algorithms are shown on.

mod password;
mod prioritisation;

pub use password::Password;
pub use prioritisation::Prioritisation;
