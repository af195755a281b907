//! Saving the open exercise and its attachments, and reloading it when its files change.

use super::App;
use crate::base::work::Progress;
use crate::notation::fault::InputError;
use crate::notation::source::{Source, unwritable, write_atomically};
use crate::topics::Exercise;
use crate::tui::command::{Command, MenuItem};
use crate::tui::overlays::Prompt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An editor may write a file in several goes.
const SETTLING_TIME: Duration = Duration::from_millis(80);

impl App {
    pub(super) fn name_file(&mut self) {
        let Some(name) = self.open_source().map(unused_name) else { return };
        let save = |name: String| Command::Save { path: name.trim().into(), overwrite: false };
        self.overlays.push(Box::new(Prompt::new("Save as", &name.to_string_lossy(), save)));
    }

    pub(super) fn save(&mut self, path: &Path, overwrite: bool) {
        let Some(source) = self.session.as_ref().map(|session| session.exercise.source.clone()) else {
            return;
        };
        let path = if path.extension().is_none() { path.with_extension("toml") } else { path.into() };
        if path.exists() && !overwrite {
            return self.ask_to_replace(&path.clone(), Command::Save { path, overwrite: true });
        }
        let work = move |progress: &Progress| {
            // A matrix in a file of its own would not be found from another folder.
            let exercise = Exercise::load(source.moved_to(&path), progress)?;
            write_atomically(&path, source.text(), overwrite).map_err(|error| unwritable(&path, &error))?;
            Ok(exercise)
        };
        self.spawn("Saving", work, |app, saved: Result<Exercise, InputError>| {
            match (saved, &mut app.session) {
                (Ok(exercise), Some(session)) => {
                    let notice = format!("Saved as {}.", exercise.source.name());
                    (session.kept, session.on_disk) =
                        (Some(exercise.source.clone()), Some(exercise.source.clone()));
                    session.exercise = Arc::new(exercise);
                    app.overlays.clear();
                    app.say(notice);
                }
                (Err(error), _) => app.refuse(&error),
                (_, None) => {}
            }
        });
    }

    fn ask_to_replace(&mut self, path: &Path, replace: Command) {
        let replace = MenuItem::new(format!("Replace {}", path.display()), replace);
        let items = vec![MenuItem::new("Choose another name", Command::Nothing), replace];
        self.execute(Command::Menu("That file exists", items));
    }

    /// A file that the exercise names, such as its matrix, has changed.
    pub fn data_changed(&mut self) {
        self.has_new_data = true;
        self.file_changed();
    }

    pub fn file_changed(&mut self) {
        self.reload_at = Some(Instant::now() + SETTLING_TIME);
    }

    /// What was on screen goes onto the undo stack, so edits made in the app are not lost.
    pub(super) fn reload(&mut self) {
        let has_new_data = std::mem::take(&mut self.has_new_data);
        let Some(session) = &mut self.session else { return };
        let before = session.exercise.source.clone();
        let read = before.path().map(Source::read).transpose();
        let is_new = |source: &Source| {
            session.on_disk.replace(source.clone()).is_none_or(|seen| seen.text() != source.text())
        };
        match read.map(|source| source.filter(is_new)) {
            Ok(None) if has_new_data => self.rebuild(before, |app| app.say("Reloaded the exercise's data.")),
            Ok(None) => {}
            Ok(Some(source)) => self.rebuild(source.clone(), move |app| {
                app.say(format!("Reloaded {}.", source.name()));
                app.session.iter_mut().for_each(|session| session.kept = Some(source.clone()));
                app.remember(before);
            }),
            Err(fault) => self.complain(&fault.into()),
        }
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
            Err(error) => self.complain(&unwritable(&path, &error).into()),
        }
    }
}

/// A name beside the exercise that no file has yet.
fn unused_name(source: &Source) -> PathBuf {
    let stem = Path::new(source.name())
        .file_stem()
        .map_or("exercise".into(), |stem| stem.to_string_lossy().replace(' ', "-"));
    let folder = source.path().and_then(Path::parent).unwrap_or(Path::new(""));
    let name = |number: usize| {
        folder.join(if number == 1 { format!("{stem}.toml") } else { format!("{stem}-{number}.toml") })
    };
    (1..1000).map(name).find(|path| !path.exists()).unwrap_or_else(|| name(1))
}
