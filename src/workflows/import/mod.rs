//! Turning a real project's reports and history into an exercise file. Importing only reads.

pub mod coverage;
mod exercise;
pub mod fonte;
pub mod git;
mod history;
pub mod junit;
pub mod semseed;
pub mod suite;
mod test_ids;
