//! Choosing the topics and the length of a paper.

use crate::base::words::count;
use crate::catalogue::Entry;
use crate::progress::exam::{MINUTES_PER_PROBLEM, MOST_MINUTES, MOST_PROBLEMS, Plan, USUAL_PROBLEMS};
use crate::topics::variant::fresh_seed;
use crate::tui::canvas::{Canvas, Target, centred};
use crate::tui::command::{Command, Screen, Study, moved};
use crate::tui::keys::{Action, Context};
use crate::tui::overlays::Overlay;
use crate::tui::text::span;
use indexmap::IndexMap;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

/// The rows above the topics: the number of problems, and the minutes.
const SETTINGS: usize = 2;
const MINUTES_A_STEP: u32 = 5;

pub struct Planner {
    entries: Vec<Entry>,
    /// Each with whether it is ticked.
    topics: IndexMap<String, bool>,
    problems: usize,
    minutes: u32,
    chosen: usize,
}

impl Planner {
    pub fn new(entries: Vec<Entry>) -> Self {
        let topics = entries.iter().map(|entry| (entry.group.clone(), true)).collect();
        let problems = USUAL_PROBLEMS.min(entries.len());
        Self { entries, topics, problems, minutes: MINUTES_PER_PROBLEM * problems as u32, chosen: 0 }
    }

    fn start(&self) -> Command {
        let entries: Vec<Entry> =
            self.entries.iter().filter(|entry| self.topics[&entry.group]).cloned().collect();
        if entries.is_empty() {
            return Command::Say("Tick a topic first, with Space.".into());
        }
        let plan = Plan { entries, problems: self.problems, minutes: self.minutes, seed: fresh_seed() };
        Command::CloseAnd(Box::new(Command::Study(Study::SetExam(plan))))
    }
}

impl Overlay for Planner {}

impl Screen for Planner {
    fn context(&self) -> Context {
        Context::ExamPlan
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let step = if action == Action::Left { -1 } else { 1 };
        match (action, self.chosen) {
            (Action::Confirm, _) => return Some(self.start()),
            (Action::Left | Action::Right, 0) => {
                self.problems = self.problems.saturating_add_signed(step as isize).clamp(1, MOST_PROBLEMS);
                self.minutes = MINUTES_PER_PROBLEM * self.problems as u32;
            }
            (Action::Left | Action::Right, 1) => {
                let minutes = self.minutes.saturating_add_signed(step * MINUTES_A_STEP as i32);
                self.minutes = minutes.clamp(MINUTES_A_STEP, MOST_MINUTES);
            }
            (Action::Toggle | Action::Left | Action::Right, SETTINGS..) => {
                self.topics[self.chosen - SETTINGS] ^= true
            }
            (Action::Alternative, _) => {
                let has_all = self.topics.values().all(|is_ticked| *is_ticked);
                self.topics.values_mut().for_each(|is_ticked| *is_ticked = !has_all);
            }
            _ => self.chosen = moved(self.chosen, SETTINGS + self.topics.len(), action)?,
        }
        Some(Command::Nothing)
    }

    fn click(&mut self, target: Target) -> Command {
        let Target::Item(item) = target else { return Command::Nothing };
        self.chosen = item;
        Command::Act(Action::Toggle)
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let panel = centred(area, 64, (SETTINGS + self.topics.len()).min(999) as u16 + 3);
        let inner = canvas.panel(panel, "Mock exam: how long, and on what?", true);
        let settings = [count(self.problems, "problem"), count(self.minutes as usize, "minute")];
        let topics = self
            .topics
            .iter()
            .map(|(name, is_ticked)| format!("[{}] {name}", if *is_ticked { "✓" } else { " " }));
        let line = |(index, text): (usize, String)| {
            let style = if index == self.chosen { canvas.theme.accent() } else { Style::new() };
            (Line::from(vec![canvas.marker(index == self.chosen), span(text, style)]), Some(index))
        };
        let rows = settings.iter().map(|setting| format!("◀ {setting} ▶")).chain(topics);
        let mut lines: Vec<_> = rows.enumerate().map(line).collect();
        lines.insert(SETTINGS, (Line::default(), None));
        canvas.list(lines, self.chosen + usize::from(self.chosen >= SETTINGS), panel, inner);
    }
}
