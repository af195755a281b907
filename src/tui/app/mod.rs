//! The app: which screen has the keys, and carrying out what screens ask for.

mod chrome;
mod converting;
mod editing;
mod events;
mod files;
mod jobs;
mod opening;
mod study;

use super::canvas::Target;
use super::check::Check;
use super::command::{Command, Screen, Study};
use super::exam::{Marks, Paper};
use super::home::{self, Home};
use super::keys::Action;
use super::overlays::{Glossary, Help, Menu, Overlay};
use super::own_problem::OwnProblem;
use super::session::{Session, Stage, Worked};
use super::{Mode, Start, Theme};
use crate::catalogue::{self, Entry};
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use crate::progress::{Store, revise};
use crossterm::event::Event;
use jobs::Job;
use ratatui::layout::Rect;
use std::collections::VecDeque;
use std::time::Instant;

pub struct App {
    theme: Theme,
    home: Home,
    /// Kept when it is left, so that nothing typed into it is lost.
    form: Option<OwnProblem>,
    is_form_open: bool,
    /// The figures typed for the form's problem, while the form is being corrected.
    form_figures: Option<Check>,
    /// The exercise whose keys the form was filled from, to go back to.
    behind_form: Option<Session>,
    session: Option<Session>,
    paper: Option<Paper>,
    marks: Option<Marks>,
    store: Store,
    /// The problems still to come in a round of revision.
    revision: VecDeque<revise::Task>,
    asks_the_room: bool,
    overlays: Vec<Box<dyn Overlay>>,
    job: Option<Job>,
    /// What was typed while a job was running.
    waiting: VecDeque<Event>,
    notice: Option<Notice>,
    /// The action that was warned against, and goes ahead if it comes again at once.
    warned: Option<Action>,
    reload_at: Option<Instant>,
    has_new_data: bool,
    zones: Vec<(Rect, Target)>,
    failure: Option<InputError>,
    has_quit: bool,
}

struct Notice {
    text: String,
    is_complaint: bool,
}

impl App {
    /// An app that keeps no progress on disk.
    pub fn new(start: Start, theme: Theme) -> Self {
        Self::with_store(start, theme, Store::default())
    }

    pub fn with_store(start: Start, theme: Theme, store: Store) -> Self {
        let (entries, first) = match start {
            Start::Home(entries) => (entries, None),
            other => (catalogue::bundled(), Some(other)),
        };
        let mut app = Self {
            theme,
            home: Home::new(entries),
            form: None,
            is_form_open: false,
            form_figures: None,
            behind_form: None,
            session: None,
            paper: None,
            marks: None,
            store,
            revision: VecDeque::new(),
            asks_the_room: false,
            has_new_data: false,
            overlays: vec![],
            job: None,
            waiting: VecDeque::new(),
            notice: None,
            warned: None,
            reload_at: None,
            zones: vec![],
            failure: None,
            has_quit: false,
        };
        app.refresh_home();
        match first {
            Some(Start::Open(mode, sources)) => {
                let entry = |source: Source| Entry::new(source.name(), "", source.clone());
                app.start_with(mode, sources.into_iter().map(entry).collect());
            }
            Some(Start::Lecture { playlist, asks_the_room }) => {
                (app.asks_the_room, app.notice) = (asks_the_room, None);
                match playlist.is_empty() {
                    true => app.execute(home::lectures()),
                    false => app.start_with(Mode::Present, playlist),
                }
            }
            Some(Start::Exam(plan)) => app.study(Study::Exam(plan)),
            Some(Start::OwnProblem) => app.execute(home::kinds_to_check()),
            Some(Start::Home(_)) | None => {}
        }
        app
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// The open exercise, whose files are to be watched for changes.
    pub fn open_source(&self) -> Option<&Source> {
        self.session.as_ref().map(|session| &session.exercise.source)
    }

    /// When the screen will next change by itself. While this is `None`, the app only waits.
    pub fn next_wake(&self) -> Option<Instant> {
        if let Some(job) = &self.job {
            return Some(job.next_look());
        }
        let playing =
            self.session.as_ref().and_then(|session| session.player.due).filter(|_| self.overlays.is_empty());
        playing.into_iter().chain(self.reload_at).chain(self.paper.as_ref().map(Paper::next_tick)).min()
    }

    pub fn tick(&mut self, now: Instant) {
        self.poll_job();
        self.handle(vec![]);
        if self.job.is_some() {
            return;
        }
        let is_time_up = self.paper.as_mut().is_some_and(|paper| paper.tick(now));
        self.keep_answers();
        if is_time_up {
            self.say("Time is up, and the paper has been handed in.");
            self.hand_in();
        } else if self.reload_at.take_if(|due| *due <= now).is_some() {
            self.reload();
        } else if let Some(session) = self
            .session
            .as_mut()
            .filter(|session| self.overlays.is_empty() && session.player.due.is_some_and(|due| due <= now))
        {
            session.play_on(now);
        }
    }

    fn screen(&mut self) -> &mut dyn Screen {
        let (stage, form) = (self.stage(), self.form.as_mut().filter(|_| self.is_form_open));
        match (&mut self.session, form, &mut self.paper, &mut self.marks) {
            (Some(session), ..) => {
                session.set_stage(stage);
                session
            }
            (_, Some(form), ..) => form,
            (_, _, Some(paper), _) => paper,
            (.., Some(marks)) => marks,
            _ => &mut self.home,
        }
    }

    fn stage(&self) -> Stage {
        Stage { is_projector: self.theme.is_projector, asks_the_room: self.asks_the_room }
    }

    fn top(&mut self) -> &mut dyn Screen {
        match self.overlays.len() {
            0 => self.screen(),
            count => &mut *self.overlays[count - 1],
        }
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_complaint: false });
    }

    fn complain(&mut self, error: &InputError) {
        let place = error.line().map(|line| format!("Line {line}: ")).unwrap_or_default();
        self.notice = Some(Notice { text: place + &error.brief(), is_complaint: true });
    }

    fn execute(&mut self, command: Command) {
        match command {
            Command::Nothing => {}
            Command::Quit => self.has_quit = true,
            Command::Close => self.close(),
            Command::CloseAnd(next) => {
                self.overlays.pop();
                self.execute(*next);
            }
            Command::Act(action) => match self.top().act(action) {
                Some(command) => self.execute(command),
                None => self.act(action),
            },
            Command::Say(text) => self.say(text),
            Command::Complain(text) => self.notice = Some(Notice { text, is_complaint: true }),
            Command::Open(..) if self.session.as_ref().is_some_and(Session::has_unsaved_work) => {
                self.say("You have changed this problem. Save it with Ctrl-S, or leave it with Esc, first.")
            }
            Command::Open(mode, source) => self.open(mode, source),
            Command::Lecture(playlist) => self.turn(playlist, 0, false),
            Command::Turn(index, to_its_end) => {
                let playlist = self.session.as_ref().map(|session| session.playlist.0.clone());
                self.turn(playlist.unwrap_or_default(), index, to_its_end);
            }
            Command::Done if self.revision.is_empty() => self.close(),
            Command::Done => self.revise(),
            Command::Study(study) => self.study(study),
            Command::Convert(topic) => self.convert(topic),
            Command::NameAttachment(index) => self.name_attachment(index),
            Command::SaveAttachment { index, path, overwrite } => {
                self.save_attachment(index, path, overwrite)
            }
            Command::Outline(items, at) => self.overlays.push(Box::new(Menu::new("Go to", items).at(at))),
            Command::Menu(title, items) => self.overlays.push(Box::new(Menu::new(title, items))),
            Command::OwnProblem(topic) => {
                if self.form.as_ref().is_none_or(|form| form.topic.kind != topic.kind) {
                    (self.form, self.form_figures) = (Some(OwnProblem::new(topic)), None);
                }
                self.is_form_open = true;
            }
            Command::Describe(file) => self.describe(&file),
            Command::Generate(topic, difficulty) => self.generate(topic, difficulty),
            Command::Mark => self.mark(),
            Command::AskRound(title) => {
                let seek = |text: String| {
                    text.trim()
                        .replace(',', "")
                        .parse()
                        .map_or(Command::Complain("Give a whole number.".into()), |round| {
                            Command::CloseAnd(Box::new(Command::Seek(round)))
                        })
                };
                self.overlays.push(Box::new(super::overlays::Prompt::new(title, "", seek)));
            }
            Command::Seek(round) => self.session.iter_mut().for_each(|session| {
                session.seek(crate::lesson::animation::Moment { round, ..Default::default() })
            }),
            Command::GoTo(at) => {
                self.session.iter_mut().for_each(|session| session.go_to(at));
                self.paper.iter_mut().for_each(|paper| paper.go_to(at));
            }
            Command::OpenKnob(index, digit) => self.open_knob(index, digit),
            Command::Edit(edits) => self.change(super::command::Change::Edits(edits), false),
            Command::Submit(change) => self.change(change, true),
            Command::Save { path, overwrite } => self.save(&path, overwrite),
        }
    }

    /// The actions that no one screen owns.
    fn act(&mut self, action: Action) {
        let context = self.top().context();
        match action {
            Action::Quit => self.has_quit = true,
            Action::Back => self.close(),
            Action::Help => self.overlays.push(Box::new(Help::new(context))),
            Action::Menu => self.overlays.push(Box::new(Menu::of_actions(context))),
            Action::Glossary => {
                let step = self.session.as_ref().map(|session| (session.lesson.kind, session.wording()));
                self.overlays.push(Box::new(Glossary::new(step)));
            }
            Action::Projector => self.theme.is_projector ^= true,
            Action::AskTheRoom => {
                self.asks_the_room ^= true;
                self.say(match self.asks_the_room {
                    true => "Each result now waits, with its question put to the room.",
                    false => "Results now come without a pause.",
                });
            }
            _ => self.edit_action(action),
        }
    }

    fn close(&mut self) {
        if self.overlays.pop().is_some() {
            return;
        }
        let is_from_form =
            self.is_form_open && self.session.as_ref().is_some_and(|session| session.earlier.is_empty());
        match &self.session {
            None if self.is_form_open => (self.is_form_open, self.session) = (false, self.behind_form.take()),
            None if self.paper.is_some() => self.pause_exam(),
            None => self.marks = None,
            Some(session)
                if session.has_unsaved_work()
                    && !is_from_form
                    && self.warned.replace(Action::Back).is_none() =>
            {
                self.say(
                    "You have changed this problem. Ctrl-S saves it as a file, and Esc again \
                     leaves without saving.",
                );
            }
            Some(_) => {
                self.keep_place();
                self.revision.clear();
                let session = self.session.take().filter(|_| self.is_form_open);
                let is_the_forms = |session: &Session| {
                    self.form.as_ref().is_some_and(|form| form.topic.kind == session.lesson.kind)
                };
                (self.form_figures, self.warned) =
                    (session.filter(is_the_forms).map(|session| session.check), None)
            }
        }
        if self.session.is_none() {
            self.refresh_home();
        }
    }

    fn mark(&mut self) {
        let Some(session) = &self.session else { return };
        let (exercise, (answers, free)) = (session.exercise.clone(), session.answers(true));
        self.spawn(
            "Marking",
            move |_| Worked::new(exercise, &answers, free),
            |app, worked| {
                if let Some(session) = &mut app.session {
                    session.marked(worked);
                }
            },
        );
    }
}
