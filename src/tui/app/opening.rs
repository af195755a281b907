//! The ways in which an exercise comes onto the screen.

use super::App;
use crate::base::work::Progress;
use crate::catalogue::Entry;
use crate::lesson::FreeChoices;
use crate::notation::source::Source;
use crate::progress::Origin;
use crate::topics::variant::{Difficulty, fresh_seed, generate};
use crate::topics::{Exercise, Topic};
use crate::tui::Mode;
use crate::tui::check::Check;
use crate::tui::session::{Session, Worked};

impl App {
    /// Takes the place of any exercise that is open.
    pub(super) fn enter(&mut self, worked: Worked, mode: Mode) -> &mut Session {
        self.keep_place();
        let stage = self.stage();
        let figures = Check::new(&worked.lesson);
        let session = self.session.insert(Session::new(worked, mode, figures));
        session.set_stage(stage);
        session
    }

    /// A fault in a file that the command line names is the command's failure, however late in the playlist.
    pub(super) fn start_with(&mut self, mode: Mode, playlist: Vec<Entry>) {
        let work = move |progress: &Progress| {
            let worked = Worked::load(playlist[0].source.clone(), progress)?;
            let mut files = playlist[1..].iter().filter(|entry| entry.source.path().is_some());
            files.try_for_each(|entry| Exercise::load(entry.source.clone(), progress).map(drop))?;
            Ok((worked, playlist))
        };
        self.spawn("Working the exercise", work, move |app, opened| match opened {
            Ok((worked, playlist)) => app.enter(worked, mode).playlist = (playlist, 0),
            Err(error) => (app.failure, app.has_quit) = (Some(error), true),
        });
    }

    pub(super) fn open(&mut self, mode: Mode, source: Source) {
        self.attempt(
            "Working the exercise",
            |progress| Worked::load(source, progress),
            move |app, worked| {
                app.enter(worked, mode);
            },
        );
    }

    pub(super) fn turn(&mut self, playlist: Vec<Entry>, index: usize, to_its_end: bool) {
        let work =
            move |progress: &Progress| Ok((Worked::load(playlist[index].open()?, progress)?, playlist));
        self.attempt("Working the exercise", work, move |app, (worked, playlist)| {
            let session = app.enter(worked, Mode::Present);
            session.playlist = (playlist, index);
            if to_its_end {
                session.go_to_end();
            }
        });
    }

    pub(super) fn generate(&mut self, topic: &'static Topic, difficulty: Difficulty) {
        let work = move |progress: &Progress| {
            generate(topic, fresh_seed(), difficulty, progress).map(Worked::unanswered)
        };
        self.attempt("Making a problem", work, |app, worked| {
            app.enter(worked, Mode::Practise).origin = Origin::generated(topic.kind)
        });
    }

    /// Opens Check mode on what the form describes.
    pub(super) fn describe(&mut self, file: &str) {
        let source = Source::new("my-problem", file);
        let answers = self.form_figures.as_ref().map(|check| check.answers.clone()).unwrap_or_default();
        let work = move |progress: &Progress| {
            Exercise::load(source, progress)
                .map(|exercise| Worked::new(exercise, &answers, FreeChoices::Awaited))
        };
        self.spawn("Working the problem", work, |app, worked| match worked {
            Ok(worked) => {
                let figures = app.form_figures.take().unwrap_or_else(|| Check::new(&worked.lesson));
                let session = app.session.insert(Session::new(worked, Mode::Check, figures));
                (session.kept, session.origin) = (None, Origin::generated(session.lesson.kind));
            }
            Err(error) => app.form.iter_mut().for_each(|form| form.refuse(&error)),
        });
    }
}
