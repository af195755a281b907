//! Taking the open problem elsewhere: to another kind, or its attachments to files.

use super::App;
use crate::base::work::Progress;
use crate::lesson::{Answers, FreeChoices};
use crate::notation::source::write_atomically;
use crate::progress::Origin;
use crate::topics::Topic;
use crate::topics::convert::{convert, other_kinds};
use crate::tui::command::{Command, MenuItem};
use crate::tui::overlays::Prompt;
use crate::tui::own_problem::OwnProblem;
use crate::tui::session::Worked;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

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
        let work = move |progress: &Progress| {
            let converted = convert(&exercise, &earlier, topic, progress);
            converted.map(|exercise| Worked::new(Arc::new(exercise), &Answers::new(), FreeChoices::FromFile))
        };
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

    pub(super) fn offer_attachments(&mut self) {
        let Some(session) = &self.session else { return };
        let item = |(index, file): (usize, &crate::lesson::Attachment)| {
            MenuItem::new(&file.name, Command::NameAttachment(index))
        };
        let items: Vec<MenuItem> = session.lesson.attachments.iter().enumerate().map(item).collect();
        self.execute(match items.len() {
            0 => Command::Say("This exercise has no files to save. Ctrl-S saves the problem itself.".into()),
            _ if session.withholds_answers() => Command::Say(
                "The files hold answers. Finish the questions first, or press F8 to present.".into(),
            ),
            1 => Command::NameAttachment(0),
            _ => Command::Menu("Save which file?", items),
        });
    }

    pub(super) fn name_attachment(&mut self, index: usize) {
        let Some(file) = self.session.as_ref().and_then(|session| session.lesson.attachments.get(index))
        else {
            return;
        };
        let save =
            move |name: String| Command::SaveAttachment { index, path: name.trim().into(), overwrite: false };
        self.overlays.push(Box::new(Prompt::new("Save as", &file.name, save)));
    }

    pub(super) fn save_attachment(&mut self, index: usize, path: PathBuf, overwrite: bool) {
        let Some(file) = self.session.as_ref().and_then(|session| session.lesson.attachments.get(index))
        else {
            return;
        };
        match write_atomically(&path, &file.text, overwrite) {
            Ok(()) => {
                self.overlays.clear();
                self.say(format!("Saved as {}.", path.display()));
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.ask_to_replace(&path.clone(), Command::SaveAttachment { index, path, overwrite: true })
            }
            Err(error) => self.execute(Command::Complain(format!(
                "Cannot write {}: {}. Choose another place.",
                path.display(),
                error.kind()
            ))),
        }
    }
}
