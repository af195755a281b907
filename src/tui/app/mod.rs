//! The app: which screen has the keys, and carrying out what screens ask for.

mod chrome;
mod editing;
mod jobs;

use super::canvas::Target;
use super::check::Check;
use super::command::{Command, Screen};
use super::field::Typed;
use super::home::Home;
use super::keys::{self, Action, Context};
use super::overlays::{Help, Menu, Overlay};
use super::own_problem::OwnProblem;
use super::session::{Session, Worked};
use super::{Mode, Start, Theme, input};
use crate::base::work::Progress;
use crate::catalogue;
use crate::lesson::{Answers, FreeChoices};
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use crate::topics::Exercise;
use crate::topics::variant::{fresh_seed, generate};
use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use jobs::Job;
use ratatui::layout::{Position, Rect};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

pub struct App {
    theme: Theme,
    home: Home,
    /// Kept when it is left, so that nothing typed into it is lost.
    form: Option<OwnProblem>,
    is_form_open: bool,
    /// The figures typed for the form's problem, while the form is being corrected.
    form_figures: Option<Check>,
    session: Option<Session>,
    overlays: Vec<Box<dyn Overlay>>,
    job: Option<Job>,
    /// What was typed while a job was running.
    waiting: VecDeque<Event>,
    notice: Option<Notice>,
    /// The action that was warned against, and goes ahead if it comes again at once.
    warned: Option<Action>,
    reload_at: Option<Instant>,
    zones: Vec<(Rect, Target)>,
    failure: Option<InputError>,
    has_quit: bool,
}

struct Notice {
    text: String,
    is_complaint: bool,
}

fn load(
    source: Source,
    answers: &Answers,
    free: FreeChoices,
    progress: &Progress,
) -> Result<Worked, InputError> {
    Ok(Worked::new(Arc::new(Exercise::load(source, progress)?), answers, free))
}

impl App {
    pub fn new(start: Start, theme: Theme) -> Self {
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
            session: None,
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
        match first {
            // A fault in what the command line names is the command's failure, however late in the playlist.
            Some(Start::Open(mode, playlist)) => app.open(mode, playlist, 0, true, |app, error| {
                (app.failure, app.has_quit) = (Some(error), true)
            }),
            Some(_) => app.execute(Home::choose_a_kind_to_check()),
            None => {}
        }
        app
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn into_failure(self) -> Option<InputError> {
        self.failure
    }

    /// The file to watch for changes.
    pub fn open_file(&self) -> Option<&Path> {
        self.session.as_ref()?.exercise.source.path()
    }

    /// When the screen will next change by itself. While this is `None`, the app only waits.
    pub fn next_wake(&self) -> Option<Instant> {
        if let Some(job) = &self.job {
            return Some(job.next_look());
        }
        let playing =
            self.session.as_ref().and_then(|session| session.player.due).filter(|_| self.overlays.is_empty());
        playing.into_iter().chain(self.reload_at).min()
    }

    pub fn tick(&mut self, now: Instant) {
        self.poll_job();
        self.handle(vec![]);
        if self.job.is_some() {
            return;
        }
        if self.reload_at.take_if(|due| *due <= now).is_some() {
            self.reload();
        } else if let Some(session) = self
            .session
            .as_mut()
            .filter(|session| self.overlays.is_empty() && session.player.due.is_some_and(|due| due <= now))
        {
            session.play_on(now);
        }
    }

    /// Takes events that arrived together.
    pub fn handle(&mut self, events: Vec<Event>) {
        for event in input::pressed(events) {
            match (&event, &self.job) {
                (Event::Key(key), Some(_)) if keys::action(Context::Busy, *key).is_some() => {
                    self.interrupt(keys::action(Context::Busy, *key))
                }
                _ => self.waiting.push_back(event),
            }
        }
        while self.job.is_none() && !self.has_quit && !self.waiting.is_empty() {
            let context = self.top().context();
            let takes_pastes = matches!(context, Context::Form | Context::Editor)
                || (cfg!(windows) && matches!(context, Context::Question | Context::Check));
            if let Some((text, keys)) = input::pasted(self.waiting.make_contiguous()).filter(|_| takes_pastes)
            {
                self.waiting.drain(..keys);
                self.waiting.push_front(Event::Paste(text));
            }
            self.waiting.pop_front().into_iter().for_each(|event| self.dispatch(event, context));
        }
    }

    fn dispatch(&mut self, event: Event, context: Context) {
        let command = match event {
            Event::Key(key) => {
                keys::action(context, key).map_or_else(|| self.top().type_in(Typed::Key(key)), Command::Act)
            }
            Event::Paste(text) => self.top().type_in(Typed::Paste(text)),
            Event::Mouse(mouse) => match self.point(mouse) {
                Some(command) => command,
                None => return,
            },
            _ => return,
        };
        self.notice = None;
        self.warned =
            self.warned.filter(|warned| matches!(command, Command::Act(action) if action == *warned));
        self.execute(command);
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<Command> {
        let target = self
            .zones
            .iter()
            .rfind(|(zone, _)| zone.contains(Position::new(mouse.column, mouse.row)))
            .map(|(_, target)| *target);
        Some(match (mouse.kind, target) {
            (MouseEventKind::Down(MouseButton::Left), Some(Target::Action(action))) => Command::Act(action),
            (MouseEventKind::Down(MouseButton::Left), Some(target)) => self.top().click(target),
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, _) => {
                self.top().wheel(target, mouse.kind == MouseEventKind::ScrollUp)
            }
            (MouseEventKind::ScrollLeft, _) => Command::Act(Action::ScrollLeft),
            (MouseEventKind::ScrollRight, _) => Command::Act(Action::ScrollRight),
            _ => return None,
        })
    }

    fn screen(&mut self) -> &mut dyn Screen {
        match (&mut self.session, self.form.as_mut().filter(|_| self.is_form_open)) {
            (Some(session), _) => session,
            (None, Some(form)) => form,
            (None, None) => &mut self.home,
        }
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
            Command::Open(mode, playlist) => {
                self.open(mode, playlist, 0, false, |app, error| app.complain(&error))
            }
            Command::Turn(index) => {
                let playlist =
                    self.session.as_ref().map(|session| session.playlist.0.clone()).unwrap_or_default();
                self.open(Mode::Present, playlist, index, false, |app, error| app.complain(&error));
            }
            Command::Menu(title, items) => self.overlays.push(Box::new(Menu::new(title, items))),
            Command::OwnProblem(topic) => {
                if self.form.as_ref().is_none_or(|form| form.topic.kind != topic.kind) {
                    (self.form, self.form_figures) = (Some(OwnProblem::new(topic)), None);
                }
                self.is_form_open = true;
            }
            Command::Describe(file) => self.describe(&file),
            Command::Generate(topic, difficulty) => {
                let work = move |progress: &Progress| {
                    Ok(Worked::new(
                        Arc::new(generate(topic, fresh_seed(), difficulty, progress)?),
                        &Answers::new(),
                        FreeChoices::FromFile,
                    ))
                };
                self.spawn("Making a problem", work, |app, worked| match worked {
                    Ok(worked) => app.session = Some(Session::new(worked, Mode::Practise, Check::new())),
                    Err(error) => app.complain(&error),
                });
            }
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
            Command::GoTo(at) => self.session.iter_mut().for_each(|session| session.go_to(at)),
            Command::OpenKnob(index) => self.open_knob(index),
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
            None => self.is_form_open = false,
            Some(session)
                if session.has_unsaved_work()
                    && !is_from_form
                    && self.warned.replace(Action::Back).is_none() =>
            {
                self.say("You have changed this problem. Ctrl-S saves it as a file, and Esc again leaves without saving.");
            }
            Some(_) => {
                (self.form_figures, self.warned) =
                    (self.session.take().map(|session| session.check).filter(|_| self.is_form_open), None)
            }
        }
    }

    fn open(
        &mut self,
        mode: Mode,
        playlist: Vec<Source>,
        index: usize,
        checks_all: bool,
        refuse: fn(&mut Self, InputError),
    ) {
        let goes_back = self.session.as_ref().is_some_and(|session| session.playlist.1 > index);
        let sources = playlist.clone();
        let work = move |progress: &Progress| {
            let worked = load(sources[index].clone(), &Answers::new(), FreeChoices::FromFile, progress)?;
            sources
                .into_iter()
                .skip(1)
                .filter(|_| checks_all)
                .try_for_each(|source| Exercise::load(source, progress).map(drop))?;
            Ok(worked)
        };
        self.spawn("Working the exercise", work, move |app, worked| match worked {
            Ok(worked) => {
                let session = app.session.insert(Session::new(worked, mode, Check::new()));
                session.playlist = (playlist, index);
                if goes_back {
                    session.go_to_end();
                }
            }
            Err(error) => refuse(app, error),
        });
    }

    fn describe(&mut self, file: &str) {
        let (source, answers) = (
            Source::new("my-problem", file),
            self.form_figures.as_ref().map(|check| check.answers.clone()).unwrap_or_default(),
        );
        self.spawn(
            "Working the problem",
            move |progress| load(source, &answers, FreeChoices::Awaited, progress),
            |app, worked| match worked {
                Ok(worked) => {
                    app.session
                        .insert(Session::new(
                            worked,
                            Mode::Check,
                            app.form_figures.take().unwrap_or_else(Check::new),
                        ))
                        .kept = None
                }
                Err(error) => app.form.iter_mut().for_each(|form| form.refuse(&error)),
            },
        );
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
