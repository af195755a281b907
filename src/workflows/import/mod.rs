//! Turning a real project's reports and history into an exercise file. Importing only reads.

pub mod git;
pub mod semseed;
