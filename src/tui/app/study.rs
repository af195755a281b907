//! Progress in the app: keeping answers, taking up an exercise again, revision and mock exams.

use super::App;
use crate::base::work::Progress;
use crate::lesson::FreeChoices;
use crate::lesson::practice::Practice;
use crate::notation::fault::{Fault, InputError};
use crate::progress::exam::{Plan, Sitting};
use crate::progress::{self, Record, revise};
use crate::topics::Exercise;
use crate::topics::variant::fresh_seed;
use crate::tui::Mode;
use crate::tui::command::{Command, MenuItem, Study};
use crate::tui::exam::{Marks, Paper, Planner};
use crate::tui::session::Worked;

impl App {
    pub(super) fn study(&mut self, study: Study) {
        match study {
            Study::Begin(source) => self.attempt(
                "Working the exercise",
                move |progress| Worked::load(source, progress),
                |app, worked| app.enter(worked, Mode::Practise).resume(Practice::default()),
            ),
            Study::Continue => self.take_up(),
            Study::Revise => {
                self.revision = revise::plan(self.store.history(), progress::now()).into();
                if self.revision.is_empty() {
                    return self.say("There is nothing to revise yet. Practise an exercise first.");
                }
                self.revise();
            }
            Study::Exam(plan) => self.offer_exam(plan),
            Study::PlanExam => self.overlays.push(Box::new(Planner::new(self.home.entries.clone()))),
            Study::SetExam(plan) => self.attempt(
                "Setting the paper",
                |progress| plan.set(progress),
                |app, set| {
                    let Record::ExamSet { exam, minutes, problems } = set.clone() else { return };
                    app.keep(vec![set]);
                    app.open_exam(Sitting::new(exam, minutes, problems));
                },
            ),
            Study::OpenExam => {
                self.store.history().exam.clone().into_iter().for_each(|sitting| self.open_exam(sitting))
            }
            Study::HandIn => self.hand_in(),
            Study::ShowWorking(problem, task) => self.show_working(problem, task),
        }
    }

    /// Writes out whatever has been answered since it was last called.
    pub(super) fn keep_answers(&mut self) {
        let practised =
            self.session.as_mut().map(|session| std::mem::take(&mut session.records)).unwrap_or_default();
        let written = self.paper.as_mut().map(|paper| std::mem::take(&mut paper.records)).unwrap_or_default();
        if !practised.is_empty() {
            self.keep_place();
        }
        if !practised.is_empty() || !written.is_empty() {
            self.keep([practised, written].concat());
        }
    }

    pub(super) fn keep_place(&mut self) {
        if let Some(place) = self.session.as_ref().and_then(|session| session.place()) {
            let kept = self.store.keep_place(place);
            self.report(kept);
        }
    }

    /// Brings the home screen up to date, with what other copies of the app have done too.
    pub(super) fn refresh_home(&mut self) {
        let read = self.store.refresh();
        self.report(read);
        self.home.refresh(&self.store);
    }

    /// Keeps what is still open. Progress that cannot be saved even now is the app's failure.
    pub fn finish(mut self) -> Result<(), InputError> {
        self.paper.iter_mut().for_each(Paper::save);
        self.keep_answers();
        self.keep_place();
        let saved = self.store.record(vec![]);
        self.failure.map_or(saved.map_err(Into::into), Err)
    }

    /// Sets the next problem of a round of revision.
    pub(super) fn revise(&mut self) {
        let Some(task) = self.revision.pop_front() else { return };
        let work = move |progress: &Progress| {
            let (exercise, origin) = task.set(fresh_seed(), progress)?;
            Ok((Worked::unanswered(exercise), origin))
        };
        self.spawn("Making a variant", work, |app, set: Result<_, InputError>| match set {
            Ok((worked, origin)) => {
                app.enter(worked, Mode::Practise).origin = origin;
                app.say(match app.revision.len() {
                    0 => "Revision: this is the last problem of the round.".into(),
                    more => format!("Revision: this problem, and then {more} more."),
                });
            }
            Err(error) if app.revision.is_empty() => app.complain(&error),
            Err(_) => app.revise(),
        });
    }

    /// Stops the clock, and leaves the paper for later.
    pub(super) fn pause_exam(&mut self) {
        self.say("The clock is stopped. “Mock exam” resumes the paper.");
        self.paper.iter_mut().for_each(Paper::save);
        self.keep_answers();
        self.paper = None;
    }

    pub(super) fn hand_in(&mut self) {
        let Some(sitting) = self.paper.as_mut().map(Paper::close) else { return };
        // Until it is marked the paper counts as unfinished, so stopping here loses nothing.
        self.keep_answers();
        (self.paper, self.overlays) = (None, vec![]);
        self.waiting.clear();
        self.refresh_home();
        let work = move |progress: &Progress| Ok((sitting.scripts(progress)?, sitting));
        self.attempt("Marking the paper", work, |app, (scripts, sitting)| {
            let latest = app.store.history().exam.as_ref();
            if !latest.is_some_and(|latest| latest.id == sitting.id && latest.is_handed_in) {
                app.keep(
                    [vec![Record::ExamHandedIn { exam: sitting.id }], sitting.outcomes(&scripts)].concat(),
                );
            }
            app.marks = Some(Marks::new(sitting, scripts));
        });
    }

    fn keep(&mut self, records: Vec<Record<'static>>) {
        let kept = self.store.record(records);
        self.report(kept);
    }

    fn report(&mut self, outcome: Result<(), Fault>) {
        outcome.err().into_iter().for_each(|fault| self.complain(&fault.into()));
    }

    fn take_up(&mut self) {
        let Some(mut place) = self.store.place().cloned() else { return };
        let work = move |progress: &Progress| {
            let exercise = Exercise::load(place.origin.source(&place.text), progress)?;
            place.practice.mark_again(|typed| exercise.mark(typed, FreeChoices::FromFile));
            Ok((Worked::new(exercise, &place.practice.choices(), FreeChoices::FromFile), place))
        };
        self.attempt("Working the exercise", work, |app, (worked, place)| {
            let session = app.enter(worked, Mode::Practise);
            session.origin = place.origin;
            session.resume(place.practice);
        });
    }

    fn offer_exam(&mut self, plan: Option<Plan>) {
        let (is_planned, open) = (plan.is_some(), Command::Study(Study::OpenExam));
        let new = Command::Study(plan.map_or(Study::PlanExam, Study::SetExam));
        let items = match &self.store.history().exam {
            Some(last) if !last.is_handed_in => {
                let left = format!("{} min left", last.seconds_left().div_ceil(60));
                vec![
                    MenuItem::new("Resume the unfinished paper", open).noting(left),
                    MenuItem::new("Give it up, and set a new one", new),
                ]
            }
            Some(_) if !is_planned => vec![
                MenuItem::new("Set a new paper", new),
                MenuItem::new("See the marks of the last one", open),
            ],
            _ => return self.execute(new),
        };
        self.execute(Command::Menu("Mock exam", items));
    }

    fn open_exam(&mut self, sitting: Sitting) {
        let work = move |progress: &Progress| Ok((sitting.scripts(progress)?, sitting));
        self.attempt("Working the paper", work, |app, (scripts, sitting)| match sitting.is_handed_in {
            true => app.marks = Some(Marks::new(sitting, scripts)),
            false => app.paper = Some(Paper::new(sitting, scripts)),
        });
    }

    fn show_working(&mut self, problem: usize, task: usize) {
        let Some(Marks { sitting, scripts, .. }) = &self.marks else { return };
        let Some((part, id)) = scripts[problem].tasks().nth(task).map(|(part, task)| (part, task.id.clone()))
        else {
            return;
        };
        let (exercise, answers) = (scripts[problem].exercise.clone(), sitting.answers[problem].clone());
        let origin = sitting.problems[problem].origin.clone();
        let work = move |_: &Progress| Worked::new(exercise, &answers, FreeChoices::Awaited);
        self.spawn("Working the exercise", work, move |app, worked| {
            let session = app.enter(worked, Mode::Present);
            session.origin = origin;
            session.go_to_working(id.as_deref(), part);
        });
    }
}
