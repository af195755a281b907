//! What a student has done: kept on disk, summed up, and turned into revision and mock exams.

pub mod exam;
mod history;
mod journal;
mod place;
mod record;
pub mod revise;
mod skill;
mod store;

pub use history::{Counts, History, Practised};
pub use place::{Origin, Place};
pub use record::{Answer, Outcome, Record};
pub use skill::{Mistake, Skill};
pub use store::{Store, default_folder};

/// The version of the files that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

/// Seconds since 1970, which is how the files give times.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
