//! Moving through a lesson, and through a run inside it.

use super::Session;
use crate::lesson::animation::Moment;
use crate::lesson::practice::Practice;
use crate::lesson::{View, Visit};
use crate::tui::Mode;
use crate::tui::command::{Command, MenuItem};
use crate::tui::field::Field;
use crate::tui::figures::Gallery;
use crate::tui::keys::Action;
use std::time::Instant;

impl Session {
    /// Goes to a stop, or to the next one that gives nothing away.
    pub fn go_to(&mut self, wanted: usize) {
        let last = self.route.stops.len() - usize::from(self.mode != Mode::Practise);
        self.at = (wanted..last).find(|&at| self.may_visit(at)).unwrap_or(last);
        let (before, shown) = (std::mem::take(&mut self.view.figures), self.gallery.page);
        (self.gallery, self.point, self.field) = (Gallery::default(), 0, Field::line(""));
        self.is_asking_the_room = false;
        self.view = match (self.mode, self.stop()) {
            (_, None) => View::default(),
            (Mode::Practise, Some(stop)) => {
                if let Visit::Prompt(part) = stop.visit {
                    self.field = Field::line(self.practice.essay(part).map_or("", |essay| &essay.text));
                }
                self.practice.arrive(&self.lesson, &self.route, self.at);
                self.practice.view(&self.lesson, &self.route, self.at)
            }
            _ => self.route.present(&self.lesson, self.at),
        };
        self.choose_slides(&before, shown);
        self.seek(Moment::default());
    }

    pub fn go_to_end(&mut self) {
        self.go_to(self.route.stops.len() - 1);
    }

    /// Shows a moment of the run, if this stop has one.
    pub fn seek(&mut self, moment: Moment) {
        let Some(run) = self.view.animation.clone() else { return };
        self.player.moment = moment.within(&*run);
        let ancestry = self.player.shows_ancestry.then(|| run.ancestry(self.player.moment.round)).flatten();
        self.player.shows_ancestry = ancestry.is_some();
        let View { lead, working, figures, .. } =
            ancestry.unwrap_or_else(|| run.scene(self.player.moment)).into_view();
        let page = if self.stage.is_projector { self.gallery.page } else { 0 };
        (self.view.lead, self.view.working, self.view.figures, self.gallery) =
            (lead, working, figures, Gallery::default());
        self.gallery.page = page;
    }

    fn may_visit(&self, at: usize) -> bool {
        self.mode != Mode::Practise || self.practice.may_visit(&self.lesson, &self.route, at)
    }

    /// The first stop that leads up to this one's question.
    pub(super) fn start_of_working(&self) -> usize {
        let stops = &self.route.stops;
        (0..=self.at)
            .rev()
            .take_while(|&at| stops[at].question == stops[self.at].question && self.may_visit(at))
            .last()
            .unwrap_or(self.at)
    }

    /// Takes the step that is due while playing. Playing ends with a run, and with the lesson.
    pub fn play_on(&mut self, now: Instant) {
        let is_over = match &self.view.animation {
            Some(run) => self.player.moment.next(self.player.stride, &**run).is_none(),
            None => self.at + 1 >= self.route.stops.len(),
        };
        if is_over {
            self.player.due = None;
        } else {
            self.step_on();
            if !self.is_asking_the_room {
                self.player.schedule(now, self.view.animation.is_some());
            }
        }
    }

    fn step_on(&mut self) -> Command {
        if self.next_slide() {
            return Command::Nothing;
        }
        if self.is_asking_the_room {
            // The step before a choice only lists the choices, which the room has just seen.
            let lists_choices =
                matches!(&self.route.stops[self.at].visit, Visit::Working(id, _) if id.starts_with("part."));
            self.go_to(self.at + usize::from(lists_choices));
            return Command::Nothing;
        }
        self.rubric_part()
            .filter(|_| self.mode == Mode::Practise)
            .into_iter()
            .for_each(|part| self.leave_rubric(part));
        if let Some(moment) =
            self.view.animation.as_ref().and_then(|run| self.player.moment.next(self.player.stride, &**run))
        {
            self.seek(moment);
            return Command::Nothing;
        }
        let first_open = self
            .route
            .stops
            .iter()
            .position(|stop| stop.asks().is_some_and(|id| !self.practice.is_settled(id)));
        match (self.mode, self.stop().map(|stop| &stop.visit)) {
            (_, None) => return first_open.map_or(Command::Done, Command::GoTo),
            (Mode::Present, _) if self.at + 1 == self.route.stops.len() => return self.neighbour(true),
            (Mode::Practise, Some(&Visit::Prompt(part))) => {
                self.practice.essay_mut(part).text = self.field.text()
            }
            _ => {}
        }
        self.go_to(self.at + 1);
        if self.stage.asks_the_room {
            self.ask_the_room();
        }
        Command::Nothing
    }

    fn step_back(&mut self) -> Command {
        if let Some(moment) = self
            .view
            .animation
            .as_ref()
            .and_then(|run| self.player.moment.previous(self.player.stride, &**run))
        {
            self.seek(moment);
            return Command::Nothing;
        }
        let Some(before) = (0..self.at).rfind(|&at| self.may_visit(at)) else { return self.neighbour(false) };
        self.go_to(before);
        self.seek(Moment::END);
        Command::Nothing
    }

    /// The next or the previous exercise of a playlist.
    fn neighbour(&self, is_next: bool) -> Command {
        let (playlist, at) = &self.playlist;
        match at.checked_add_signed(if is_next { 1 } else { -1 }).filter(|&other| other < playlist.len()) {
            Some(other) => Command::Turn(other, !is_next),
            None if is_next => {
                Command::Say("That is the end. Home goes back to the start, and Esc leaves.".into())
            }
            None => Command::Nothing,
        }
    }

    pub(super) fn navigate(&mut self, action: Action) -> Option<Command> {
        let (is_run, was_playing) = (self.view.animation.is_some(), self.player.due.is_some());
        if matches!(
            action,
            Action::Next | Action::Previous | Action::First | Action::Last | Action::Play | Action::Outline
        ) {
            self.player.due = None;
        }
        match action {
            Action::Next => return Some(self.step_on()),
            Action::Previous => return Some(self.step_back()),
            Action::First if is_run => self.seek(Moment::default()),
            Action::Last if is_run => self.seek(Moment::END),
            Action::First => self.go_to(0),
            Action::Last if self.mode == Mode::Present => self.go_to_end(),
            Action::Last => self.go_to((self.at..self.route.stops.len()).find(|&at| {
                self.route.stops[at].asks().is_some() || self.route.stops[at].question.is_none()
            })?),
            Action::Working if is_run => {
                self.player.shows_ancestry = !self.player.shows_ancestry;
                self.seek(self.player.moment);
            }
            Action::Working => self.go_to(self.start_of_working()),
            Action::Play if was_playing => {}
            Action::Play => self.play_on(Instant::now()),
            Action::Faster | Action::Slower => {
                self.player.change_speed(action == Action::Faster);
                if was_playing {
                    self.player.schedule(Instant::now(), is_run);
                }
            }
            Action::Stride => self.player.next_stride(),
            Action::Seek => {
                let run = self.view.animation.as_ref()?;
                return Some(Command::AskRound(format!("Go to {} (0 to {})", run.unit(), run.last_round())));
            }
            Action::Outline => return Some(self.outline_in_playlist()),
            Action::Restart => {
                self.practice = Practice::default();
                self.go_to(0);
                return Some(Command::Mark);
            }
            _ => return None,
        }
        Some(Command::Nothing)
    }

    /// The playlist's sections and exercises, with the steps of this one under it.
    fn outline_in_playlist(&self) -> Command {
        let ((playlist, here), mut items, mut chosen) = (&self.playlist, vec![], 0);
        if playlist.len() < 2 {
            return Command::Outline(self.outline(), 0);
        }
        let has_sections = playlist.iter().any(|entry| entry.group != playlist[0].group);
        for (index, entry) in playlist.iter().enumerate() {
            let go = if index == *here { Command::GoTo(0) } else { Command::Turn(index, false) };
            if has_sections && (index == 0 || playlist[index - 1].group != entry.group) {
                items.push(MenuItem::new(entry.group.to_uppercase(), go.clone()));
            }
            items.push(MenuItem::new(format!("{:>2}. {}", index + 1, entry.title), go).noting(&entry.kind));
            if index == *here {
                chosen = items.len() - 1;
                let indent = |item: MenuItem| MenuItem { label: format!("      {}", item.label), ..item };
                items.extend(self.outline().into_iter().map(indent));
            }
        }
        Command::Outline(items, chosen)
    }

    fn outline(&self) -> Vec<MenuItem> {
        let stops = &self.route.stops;
        let is_open =
            |(at, _): &(usize, String)| !matches!(stops[*at].visit, Visit::Closing(_)) || self.may_visit(*at);
        let item = |(at, label): (usize, String)| MenuItem::new(label, Command::GoTo(at));
        let results = (self.mode == Mode::Practise).then(|| (stops.len(), "Your results".to_string()));
        self.route.outline(&self.lesson).into_iter().filter(is_open).chain(results).map(item).collect()
    }

    pub(super) fn switch_mode(&mut self, action: Action) -> Option<Command> {
        let (mode, at) = match (action, self.mode) {
            (Action::CheckMode, _) => (Mode::Check, self.at),
            (Action::SwitchMode, Mode::Check) => {
                let id = self.check.chosen(&self.lesson);
                let stops = || self.route.stops.iter().map(|stop| stop.result());
                // A figure that has no step of its own is worked out in the first that uses it.
                let uses_it = |result: Option<&str>| {
                    result
                        .is_some_and(|it| self.lesson.results[it].question.uses.iter().any(|used| used == id))
                };
                let own = stops().position(|result| result == Some(id));
                (Mode::Present, own.or_else(|| stops().position(uses_it)).unwrap_or(0))
            }
            (Action::SwitchMode, Mode::Present) if !self.check.answers.is_empty() => (Mode::Check, self.at),
            (Action::SwitchMode, Mode::Present) => (Mode::Practise, self.at),
            (Action::SwitchMode, Mode::Practise) => {
                // Present shows the answer, so it cannot be given unaided afterwards.
                self.give_up();
                (Mode::Present, self.at)
            }
            _ => return None,
        };
        let moment = self.player.moment;
        (self.mode, self.player.due) = (mode, None);
        self.go_to(at);
        self.seek(moment);
        Some(if mode == Mode::Check { Command::Mark } else { Command::Nothing })
    }
}
