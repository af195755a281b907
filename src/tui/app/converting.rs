//! Opening the problem on screen as another kind.

use super::App;
use crate::base::work::Progress;
use crate::progress::Origin;
use crate::topics::Topic;
use crate::topics::convert::{convert, other_kinds};
use crate::tui::command::{Command, MenuItem};
use crate::tui::own_problem::OwnProblem;
use crate::tui::session::Worked;

impl App {
    pub(super) fn offer_other_kinds(&mut self) {
        let Some(session) = &self.session else { return };
        let item = |(topic, keys): (&'static Topic, Vec<String>)| {
            MenuItem::new(topic.name, Command::Convert(topic)).noting(format!(
                "{}: {}",
                topic.kind,
                keys.join(", ")
            ))
        };
        let items: Vec<MenuItem> =
            other_kinds(&session.exercise, &session.earlier).into_iter().map(item).collect();
        self.execute(match items.is_empty() {
            true => Command::Say(
                "No other kind takes this problem. A program or a matrix can be carried over.".into(),
            ),
            false => Command::Menu("Open this problem as", items),
        });
    }

    pub(super) fn convert(&mut self, topic: &'static Topic) {
        let Some(session) = &self.session else { return };
        let (exercise, earlier) = (session.exercise.clone(), session.earlier.clone());
        let before = exercise.source.clone();
        let work =
            move |progress: &Progress| convert(&exercise, &earlier, topic, progress).map(Worked::unanswered);
        self.keep_place();
        self.spawn("Working the problem", work, move |app, converted| match (converted, &mut app.session) {
            (Ok(worked), Some(session)) => {
                // Nothing new needs saving, unless something did before.
                let kept = session.has_unsaved_work().then(|| session.kept.clone());
                session.replaced(worked);
                kept.into_iter().for_each(|kept| session.kept = kept);
                session.origin = Origin::generated(topic.kind);
                app.remember(before);
                app.say(format!("This is the same problem as {}. Ctrl-Z goes back.", topic.kind));
            }
            (Err(unfinished), _) => {
                let form = app.form.insert(OwnProblem::filled(topic, &unfinished.fields));
                form.refuse(&unfinished.error);
                (app.behind_form, app.form_figures, app.is_form_open) = (app.session.take(), None, true);
            }
            (_, None) => {}
        });
    }
}
