//! Playing by itself: how fast, how far a step goes, and when the next is due.

use crate::lesson::animation::{Moment, Stride};
use std::time::{Duration, Instant};

const SPEEDS: [f64; 8] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0];
/// At normal speed. A step of a lesson has more to read than one of a run.
const RUN_STEP: Duration = Duration::from_secs(1);
const LESSON_STEP: Duration = Duration::from_secs(4);

pub struct Player {
    pub moment: Moment,
    pub stride: Stride,
    pub shows_ancestry: bool,
    speed: usize,
    /// Set while playing.
    pub due: Option<Instant>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            moment: Moment::default(),
            stride: Stride::Operation,
            shows_ancestry: false,
            speed: 1,
            due: None,
        }
    }
}

impl Player {
    pub fn schedule(&mut self, now: Instant, is_run: bool) {
        let interval = if is_run { RUN_STEP } else { LESSON_STEP }.div_f64(SPEEDS[self.speed]);
        // Counting from when the last step was due keeps the pace, unless that has slipped far behind.
        self.due = Some(self.due.filter(|&due| due <= now && now - due < interval).unwrap_or(now) + interval);
    }

    pub fn change_speed(&mut self, is_faster: bool) {
        self.speed =
            if is_faster { (self.speed + 1).min(SPEEDS.len() - 1) } else { self.speed.saturating_sub(1) };
    }

    pub fn next_stride(&mut self) {
        self.stride = match self.stride {
            Stride::Operation => Stride::Phase,
            Stride::Phase => Stride::Round,
            Stride::Round => Stride::Operation,
        };
    }

    pub fn status(&self) -> String {
        format!("{} {}×", if self.due.is_some() { "▶" } else { "paused" }, SPEEDS[self.speed])
    }
}
