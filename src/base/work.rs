//! How long work tells of its progress and learns that it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    thousandths: AtomicU32,
    spent: AtomicU64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cancelled;

impl Progress {
    pub fn report(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        self.0.thousandths.store((done as f64 * 1000.0 / total.max(1) as f64) as u32, Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Counts work, in units of about 10 ns, so that what repeats a job can stop at the same point on every machine.
    pub fn spend(&self, units: u64) {
        self.0.spent.fetch_add(units, Relaxed);
    }

    pub fn spent(&self) -> u64 {
        self.0.spent.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        (f64::from(self.0.thousandths.load(Relaxed)) / 1000.0).min(1.0)
    }
}
