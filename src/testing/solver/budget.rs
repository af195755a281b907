//! How much work is left. It is counted and not timed, so a verdict is the same on every machine.

use crate::base::work::Progress;

/// About three seconds. One unit is about one propagation of the SAT solver.
const WHOLE: usize = 24_000_000;
/// One unit, in those of [`Progress::spend`].
const PROGRESS_UNITS: u64 = 12;

pub struct Budget {
    total: usize,
    spent: usize,
    limit: usize,
    progress: Progress,
    reports: bool,
}

impl Budget {
    /// What one exercise may spend. It reports to `progress`, and is empty once that is cancelled.
    pub fn whole(progress: &Progress) -> Self {
        Self { reports: true, ..Self::part(1, progress) }
    }

    /// One of `parts` equal parts of that, for a caller that reports its own progress.
    pub fn part(parts: usize, progress: &Progress) -> Self {
        let total = WHOLE / parts.max(1);
        Self { total, spent: 0, limit: total, progress: progress.clone(), reports: false }
    }

    /// Whether there was that much left.
    pub fn spend(&mut self, work: usize) -> bool {
        self.progress.spend(work.min(self.left()) as u64 * PROGRESS_UNITS);
        self.spent = self.spent.saturating_add(work);
        let going =
            if self.reports { self.progress.report(self.spent, self.total) } else { self.progress.check() };
        going.is_ok() && self.spent <= self.limit
    }

    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.spent)
    }

    /// Lets `work` spend one of `parts` equal parts of what is left.
    pub fn share<T>(&mut self, parts: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let (limit, allowed) = (self.limit, self.left() / parts);
        self.limit = limit.min(self.spent.saturating_add(allowed));
        let result = work(self);
        self.limit = limit;
        result
    }
}
