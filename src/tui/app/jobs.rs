//! Work that runs off the drawing thread. Short work is waited for, so it never flashes a notice.

use super::App;
use crate::base::work::Progress;
use crate::notation::fault::{Fault, InputError};
use crate::tui::keys::Action;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(30);
const LOOK_EVERY: Duration = Duration::from_millis(40);
const STACK_BYTES: usize = 16 << 20;

/// Waits so long for the result, and gives what to do with it.
type Wait = Box<dyn FnMut(Duration) -> Result<Box<dyn FnOnce(&mut App)>, RecvTimeoutError>>;

pub struct Job {
    pub label: &'static str,
    pub progress: Progress,
    pub started: Instant,
    wait: Wait,
}

impl Job {
    pub fn next_look(&self) -> Instant {
        Instant::now() + LOOK_EVERY
    }
}

impl App {
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let ((sender, receiver), progress) = (mpsc::channel(), Progress::default());
        let watched = progress.clone();
        // If no thread starts, or it dies, the sender is dropped and the wait ends.
        let _ = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || drop(sender.send(work(&watched))));
        let mut finish = Some(finish);
        let wait: Wait = Box::new(move |patience| {
            let (result, finish) =
                (receiver.recv_timeout(patience)?, finish.take().ok_or(RecvTimeoutError::Disconnected)?);
            Ok(Box::new(move |app: &mut Self| finish(app, result)))
        });
        self.job = Some(Job { label, progress, started: Instant::now(), wait });
        self.wait_for_job(PATIENCE);
    }

    /// As `spawn`, for work whose failure is only to be reported.
    pub(super) fn attempt<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, InputError> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.spawn(label, work, |app, outcome| match outcome {
            Ok(done) => finish(app, done),
            Err(error) => app.complain(&error),
        });
    }

    pub(super) fn poll_job(&mut self) {
        self.wait_for_job(Duration::ZERO);
    }

    /// Waits until no work is running and no event is waiting for it.
    pub fn settle(&mut self) {
        while self.job.is_some() {
            self.wait_for_job(LOOK_EVERY);
            self.handle(vec![]);
        }
    }

    pub(super) fn interrupt(&mut self, action: Option<Action>) {
        self.job.take().into_iter().for_each(|job| job.progress.cancel());
        self.waiting.clear();
        self.has_quit = action == Some(Action::Quit);
        self.say("Stopped.");
    }

    fn wait_for_job(&mut self, patience: Duration) {
        match self.job.as_mut().map(|job| (job.wait)(patience)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => {}
            Some(Ok(finish)) => {
                self.job = None;
                finish(self);
                self.keep_answers();
            }
            Some(Err(RecvTimeoutError::Disconnected)) => {
                let fault = Fault::new(
                    "the work on this exercise broke off",
                    "please report it, with the exercise's file",
                );
                (self.job, self.failure, self.has_quit) = (None, Some(fault.into()), true);
            }
        }
    }
}
