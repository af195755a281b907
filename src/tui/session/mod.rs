//! One exercise on the screen: its lesson, the reader's place in it, and the edits made to it.

mod draw;
mod navigate;
mod player;
mod recording;
mod results;
mod stage;
mod words;
mod worked;

pub use stage::Stage;
pub use worked::Worked;

use super::Mode;
use super::canvas::{Canvas, Target};
use super::check::Check;
use super::command::{Command, Screen};
use super::field::{Field, Typed};
use super::figures::Gallery;
use super::keys::{Action, Context};
use crate::catalogue::Entry;
use crate::lesson::knob::Knob;
use crate::lesson::practice::Practice;
use crate::lesson::{Answers, FreeChoices, Lesson, Route, Stop, Verdict, View, Visit};
use crate::notation::source::Source;
use crate::progress::{Origin, Outcome, Record};
use crate::topics::Exercise;
use player::Player;
use ratatui::layout::Rect;
use std::sync::Arc;

pub struct Session {
    pub exercise: Arc<Exercise>,
    pub lesson: Lesson,
    pub mode: Mode,
    pub player: Player,
    pub check: Check,
    /// What is to be presented, and this exercise's place in it.
    pub playlist: (Vec<Entry>, usize),
    pub stage: Stage,
    pub origin: Origin,
    /// What has been answered since the app last asked.
    pub records: Vec<Record<'static>>,
    /// The file as it was before each edit, and after each undone one.
    pub undone: Vec<Source>,
    pub earlier: Vec<Source>,
    /// The text as it was opened or last saved, if it can be had again without saving.
    pub kept: Option<Source>,
    /// The file as it was last read or written.
    pub on_disk: Option<Source>,
    route: Route,
    /// One past the last stop is the page of results.
    at: usize,
    view: View,
    practice: Practice,
    field: Field,
    /// The chosen line of a rubric.
    point: usize,
    gallery: Gallery,
    /// The figures that a projector shows of this step, one after another.
    slides: Vec<usize>,
    /// Whether the next working is held back, with its question put to the room.
    is_asking_the_room: bool,
}

impl Session {
    pub fn new(Worked { exercise, lesson, marks }: Worked, mode: Mode, check: Check) -> Self {
        let mut session = Self {
            route: Route::new(&lesson),
            kept: Some(exercise.source.clone()),
            on_disk: Some(exercise.source.clone()),
            origin: Origin::of(&exercise.source),
            exercise,
            lesson,
            mode,
            player: Player::default(),
            check,
            playlist: (vec![], 0),
            stage: Stage::default(),
            records: vec![],
            slides: vec![],
            is_asking_the_room: false,
            undone: vec![],
            earlier: vec![],
            at: 0,
            view: View::default(),
            practice: Practice::default(),
            field: Field::line(""),
            point: 0,
            gallery: Gallery::default(),
        };
        session.check.marked(&session.lesson, marks);
        session.go_to(0);
        session
    }

    /// The step's words, as far as they are on show.
    pub fn wording(&self) -> String {
        let asking = self.stop().and_then(Stop::result).map(|id| &self.lesson.results[id].question);
        let question = asking.map(|question| format!("{} {}", question.label, question.prompt));
        let View { heading, part_prompt, lead, working, .. } = &self.view;
        format!("{heading}\n{part_prompt}\n{lead}\n{working}\n{}", question.unwrap_or_default())
    }

    /// In the middle of a run, those that change it from here on come first.
    pub fn knobs(&self) -> Vec<Knob> {
        let live = self
            .view
            .animation
            .iter()
            .filter(|_| self.mode != Mode::Check)
            .flat_map(|run| run.live_knobs(self.player.moment.round));
        live.chain(self.fair_knobs().cloned()).collect()
    }

    /// A setting such as the crossover or the fitness may be just what a written part asks for.
    fn fair_knobs(&self) -> impl Iterator<Item = &Knob> {
        let is_guarded = self.mode == Mode::Practise && self.practice.has_open_written_part(&self.lesson);
        self.lesson.knobs.iter().filter(move |knob| !is_guarded || knob.is_given || knob.is_convention)
    }

    pub fn withholds_knobs(&self) -> bool {
        self.fair_knobs().count() < self.lesson.knobs.len()
    }

    pub fn withholds_answers(&self) -> bool {
        self.mode == Mode::Practise && !self.practice.is_finished(&self.lesson)
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.text() != self.exercise.source.text())
    }

    /// What the lesson is worked with, and what stands in for a free choice that is not among it.
    pub fn answers(&self, with_typed: bool) -> (Answers, FreeChoices) {
        match (self.mode, self.open_question().filter(|_| with_typed)) {
            (Mode::Check, _) => (self.check.answers.clone(), FreeChoices::Awaited),
            (_, Some(id)) => (self.practice.working_with(id, &self.field.text()), FreeChoices::FromFile),
            (_, None) => (self.practice.choices(), FreeChoices::FromFile),
        }
    }

    pub fn marked(&mut self, mut worked: Worked) {
        if let Some((id, mark)) = self.open_question().and_then(|id| worked.marks.shift_remove_entry(id)) {
            self.field.judge(mark.verdict);
            self.practice.record(&self.lesson, &id, &self.field.text(), mark.clone());
            match self.practice.attempt(&id).and_then(|attempt| attempt.standing) {
                Some(standing) => self.note(&id, standing.into(), None),
                None if mark.verdict == Verdict::Wrong => self.note(&id, Outcome::Wrong, Some(&mark)),
                None => {}
            }
        }
        let typed = self.field.clone();
        self.take(worked);
        self.field = typed;
    }

    /// Shows an edited exercise at the same step.
    pub fn rebuilt(&mut self, worked: Worked) {
        self.practice.keep_unchanged(&self.lesson, &worked.lesson);
        self.take(worked);
    }

    /// Shows another problem from its start.
    pub fn replaced(&mut self, worked: Worked) {
        (self.practice, self.check, self.at) = (Practice::default(), Check::new(&worked.lesson), 0);
        self.kept = Some(worked.exercise.source.clone());
        self.take(worked);
    }

    fn take(&mut self, Worked { exercise, lesson, marks }: Worked) {
        let route = Route::new(&lesson);
        let at = self.stop().map_or(route.stops.len(), |stop| route.find(stop, self.at));
        (self.exercise, self.lesson, self.route) = (exercise, lesson, route);
        if self.mode == Mode::Check {
            self.check.marked(&self.lesson, marks);
        }
        let (moment, was_asking, page) = (self.player.moment, self.is_asking_the_room, self.gallery.page);
        self.go_to(at);
        self.seek(moment);
        if was_asking {
            self.ask_the_room();
        }
        if self.stage.is_projector {
            self.gallery.page = page;
        }
    }

    fn stop(&self) -> Option<&Stop> {
        self.route.stops.get(self.at)
    }

    /// The question that is waiting for an answer here.
    fn open_question(&self) -> Option<&str> {
        self.stop()?.asks().filter(|id| self.mode == Mode::Practise && !self.practice.is_settled(id))
    }

    fn options(&self) -> Vec<(String, String)> {
        self.open_question()
            .and_then(|id| self.lesson.results[id].question.reader.as_ref())
            .map(|reader| reader.offered())
            .unwrap_or_default()
    }

    fn rubric_part(&self) -> Option<usize> {
        match self.stop()?.visit {
            Visit::ModelAnswer(part) if !self.lesson.parts[part].rubric.is_empty() => Some(part),
            _ => None,
        }
    }

    fn pick(&mut self, option: usize) {
        let is_set = self
            .open_question()
            .is_some_and(|id| matches!(self.lesson.results[id].value, crate::lesson::Value::Set(_)));
        if let Some((number, _)) = self.options().get(option) {
            self.field.pick(number, is_set);
        }
    }

    fn answer(&mut self, action: Action) -> Option<Command> {
        let id = self.open_question()?.to_string();
        let is_repeat = self
            .practice
            .attempt(&id)
            .and_then(|attempt| attempt.last.as_ref())
            .is_some_and(|(text, mark)| *text == self.field.text() && mark.verdict == Verdict::Wrong);
        match action {
            Action::Confirm if self.field.text().trim().is_empty() => {
                return Some(Command::Say(
                    "Type an answer first. Tab gives a hint, and PgDn shows the working.".into(),
                ));
            }
            Action::Confirm if is_repeat => {
                return Some(Command::Say(
                    "That is the same answer. Change it, or press Tab for a hint.".into(),
                ));
            }
            Action::Confirm => return Some(Command::Mark),
            Action::Hint if !self.practice.hint(&self.lesson, &id) => {
                return Some(Command::Say("There are no more hints. PgDn shows the working.".into()));
            }
            Action::Hint => {}
            Action::Next => {
                self.give_up();
                self.go_to(self.start_of_working());
            }
            Action::Up | Action::Down => self.field.step_through(&self.options(), action)?,
            _ => return None,
        }
        Some(Command::Nothing)
    }

    fn tick_rubric(&mut self, action: Action) -> Option<Command> {
        let part = self.rubric_part().filter(|_| self.mode == Mode::Practise)?;
        let points = self.lesson.parts[part].rubric.len();
        match action {
            Action::Toggle => {
                let ticked = &mut self.practice.essay_mut(part).ticked;
                if !ticked.remove(&self.point) {
                    ticked.insert(self.point);
                    self.point = (self.point + 1).min(points - 1);
                }
            }
            Action::Up | Action::Down => self.point = super::command::moved(self.point, points, action)?,
            _ => return None,
        }
        Some(Command::Nothing)
    }
}

impl Screen for Session {
    fn context(&self) -> Context {
        match (self.mode, self.stop()) {
            (Mode::Check, _) => Context::Check,
            (_, None) => Context::Results,
            _ if self.view.animation.is_some() => Context::Run,
            (Mode::Present, _) => Context::Present,
            _ if self.open_question().is_some() => {
                if self.options().is_empty() {
                    Context::Question
                } else {
                    Context::Choice
                }
            }
            (_, Some(Stop { visit: Visit::Prompt(_), .. })) => Context::Essay,
            _ if self.rubric_part().is_some() => Context::Rubric,
            (_, Some(stop)) if stop.asks().is_some() && self.start_of_working() < self.at => {
                Context::Answered
            }
            _ => Context::Reading,
        }
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        if self.mode == Mode::Check {
            return self.check.act(&self.lesson, action).or_else(|| self.switch_mode(action));
        }
        if action == Action::Back && self.mode == Mode::Present && !self.check.answers.is_empty() {
            return self.switch_mode(Action::CheckMode);
        }
        if self.gallery.act(action) {
            return Some(Command::Nothing);
        }
        self.answer(action)
            .or_else(|| self.tick_rubric(action))
            .or_else(|| self.navigate(action))
            .or_else(|| self.switch_mode(action))
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        match self.context() {
            Context::Check => self.check.type_in(typed),
            Context::Question | Context::Choice | Context::Essay => self.field.take(typed),
            _ => {}
        }
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        match (self.context(), target) {
            (Context::Check, _) => return self.check.click(&self.lesson, target),
            (Context::Choice, Target::Item(option)) => self.pick(option),
            (Context::Rubric, Target::Item(point)) => {
                self.point = point;
                return Command::Act(Action::Toggle);
            }
            (_, Target::Panel(panel)) => self.gallery.focus_on(panel),
            _ => {}
        }
        Command::Nothing
    }

    fn wheel(&mut self, target: Option<Target>, upwards: bool) -> Command {
        if self.mode == Mode::Check {
            return Command::Act(if upwards { Action::Up } else { Action::Down });
        }
        self.gallery.wheel(target, upwards)
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        match self.context() {
            Context::Check => self.check.draw(canvas, &self.lesson, &self.route, area),
            Context::Results => self.draw_results(canvas, area),
            _ => self.draw_step(canvas, area),
        }
    }
}
