//! Progress bars.

use crate::base::work::Progress;
use crate::workflows::papers::Watcher;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Quicker work shows no bar.
const INTERVAL: Duration = Duration::from_millis(200);

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
pub fn progress_bar(task: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}

/// For work that says how much of how much it has done.
pub fn with_bar<T>(work: impl FnOnce(Watcher) -> T) -> T {
    let bar = progress_bar("working", 1);
    bar.tick();
    work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })
}

/// For work that reports to a [`Progress`].
pub fn watched<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, bar, (at_work, ended)) =
        (&Progress::default(), progress_bar("working", 100), channel::<()>());
    if bar.is_hidden() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        // Dropping it ends the watcher.
        let _at_work = at_work;
        scope.spawn(move || {
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.done() * 100.0) as u64);
            }
        });
        work(progress)
    })
}
