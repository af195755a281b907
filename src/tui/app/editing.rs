//! Changing the open exercise: knobs, the editor, variants, undo, saving and reloading.
//!
//! Each of them makes a new text of the file. If that does not load, the last good lesson stays.

use super::{App, load};
use crate::base::work::Progress;
use crate::lesson::knob::Control;
use crate::lesson::{Answers, FreeChoices};
use crate::notation::edit;
use crate::notation::fault::{Fault, InputError};
use crate::notation::number::{self, Comma};
use crate::notation::source::{Source, write_atomically};
use crate::topics::Exercise;
use crate::topics::variant::{fresh_seed, vary};
use crate::tui::command::{Change, Command, MenuItem};
use crate::tui::keys::Action;
use crate::tui::overlays::{Editor, Prompt, Tuner, WhatIf};
use crate::tui::session::{Session, Worked};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An editor may write a file in several goes.
const SETTLING_TIME: Duration = Duration::from_millis(80);

impl App {
    pub(super) fn edit_action(&mut self, action: Action) {
        let Some(session) = &self.session else { return };
        let (source, knobs) = (&session.exercise.source, &session.knobs());
        match action {
            Action::WhatIf if knobs.is_empty() && session.withholds_knobs() => {
                self.say("What-if opens once you have answered the written parts.")
            }
            Action::WhatIf if knobs.is_empty() => self.say("This exercise has no values to change."),
            Action::WhatIf => self.overlays.push(Box::new(WhatIf::new(
                knobs,
                session.nearest_knob(knobs),
                session.withholds_knobs(),
            ))),
            Action::EditFile => {
                self.overlays.push(Box::new(Editor::new(source.name(), source.text(), true, |text| {
                    Command::Submit(Change::File(text))
                })))
            }
            Action::SaveAs => {
                let save =
                    |name: String| Command::Save { path: PathBuf::from(name.trim()), overwrite: false };
                self.overlays.push(Box::new(Prompt::new(
                    "Save as",
                    &unused_name(source).to_string_lossy(),
                    save,
                )));
            }
            Action::Convention => match knobs
                .iter()
                .filter(|knob| knob.is_convention)
                .find_map(|knob| Some((knob, knob.control.turned(true)?)))
            {
                Some((knob, setting)) => {
                    let notice = format!("{}: {}", knob.label, setting.summary());
                    self.change(Change::Edits(knob.set(&setting)), false);
                    self.notice.get_or_insert(super::Notice { text: notice, is_complaint: false });
                }
                None => self.say("This exercise has no convention to switch. F3 lists what can be changed."),
            },
            Action::Undo | Action::Redo => self.undo(action == Action::Redo),
            Action::Variant => self.vary(),
            Action::OtherKind => self.offer_other_kinds(),
            Action::SaveAttachment => self.offer_attachments(),
            _ => {}
        }
    }

    pub(super) fn open_knob(&mut self, index: usize) {
        let Some(knob) = self.session.as_ref().and_then(|session| session.knobs().into_iter().nth(index))
        else {
            return;
        };
        let (label, text) = (knob.label.clone(), knob.control.summary());
        self.overlays.push(match knob.control.clone() {
            Control::Order(_) | Control::Grid(_) => Box::new(Tuner::new(knob)),
            Control::Block(block) => Box::new(Editor::new(label, &block, false, move |text| {
                Command::Submit(Change::Edits(knob.set(&Control::Block(text))))
            })),
            Control::Number { step, .. } => {
                Box::new(Prompt::new(label, &text, move |text| match number::read(&text, Comma::Decimal) {
                    Ok(numeral) => Command::Submit(Change::Edits(knob.set(&Control::Number {
                        value: numeral.value,
                        step: step.clone(),
                        range: None,
                    }))),
                    Err(why) => Command::Complain(format!("{why}.")),
                }))
            }
            _ => Box::new(Prompt::new(label, &text, move |text| {
                Command::Submit(Change::Edits(knob.set(&Control::Line(text))))
            })),
        });
    }

    /// With `closes`, the overlay that asked for the change is closed once it has been made.
    pub(super) fn change(&mut self, change: Change, closes: bool) {
        let Some(before) = self.session.as_ref().map(|session| session.exercise.source.clone()) else {
            return;
        };
        let text = match change {
            Change::File(text) => Ok(text),
            Change::Edits(edits) => edit::apply(before.text(), &edits),
        };
        match text {
            Ok(text) => self.rebuild(before.with_text(&text), move |app| {
                app.remember(before);
                app.overlays.truncate(app.overlays.len().saturating_sub(closes.into()));
            }),
            Err(fault) => self.refuse(&fault.into()),
        }
    }

    pub(super) fn remember(&mut self, before: Source) {
        if let Some(session) =
            self.session.as_mut().filter(|session| session.exercise.source.text() != before.text())
        {
            session.earlier.push(before);
            session.undone.clear();
        }
    }

    fn refuse(&mut self, error: &InputError) {
        if !self.overlays.last_mut().is_some_and(|overlay| overlay.refuse(error)) {
            self.complain(error);
        }
    }

    /// Shows `source` at the same step, and then does `after`. If it does not load, nothing changes.
    fn rebuild(&mut self, source: Source, after: impl FnOnce(&mut Self) + 'static) {
        let Some((answers, free)) = self.session.as_ref().map(|session| session.answers(false)) else {
            return;
        };
        self.spawn(
            "Recomputing",
            move |progress| load(source, &answers, free, progress),
            |app, worked| match (worked, &mut app.session) {
                (Ok(worked), Some(session)) => {
                    session.rebuilt(worked);
                    app.overlays.iter_mut().for_each(|overlay| overlay.refresh(&session.knobs()));
                    after(app);
                }
                (Err(error), _) => app.refuse(&error),
                (_, None) => {}
            },
        );
    }

    fn undo(&mut self, is_redo: bool) {
        fn stacks(session: &mut Session, is_redo: bool) -> (&mut Vec<Source>, &mut Vec<Source>) {
            if is_redo {
                (&mut session.undone, &mut session.earlier)
            } else {
                (&mut session.earlier, &mut session.undone)
            }
        }
        let Some(session) = &mut self.session else { return };
        let now = session.exercise.source.clone();
        let Some(target) = stacks(session, is_redo).0.last().cloned() else {
            return self.say(if is_redo { "There is nothing to redo." } else { "There is nothing to undo." });
        };
        self.rebuild(now.with_text(target.text()), move |app| {
            if let Some((from, to)) = app.session.as_mut().map(|session| stacks(session, is_redo)) {
                from.pop();
                to.push(now);
            }
        });
    }

    fn vary(&mut self) {
        let Some(exercise) = self.session.as_ref().map(|session| session.exercise.clone()) else { return };
        let before = exercise.source.clone();
        let work = move |progress: &Progress| {
            Ok(Worked::new(
                Arc::new(vary(&exercise, fresh_seed(), progress)?),
                &Answers::new(),
                FreeChoices::FromFile,
            ))
        };
        self.spawn("Making a variant", work, |app, worked: Result<Worked, InputError>| {
            match (worked, &mut app.session) {
                (Ok(worked), Some(session)) => {
                    session.replaced(worked);
                    app.remember(before);
                    app.say("This is a fresh variant. Ctrl-Z brings back the last one.");
                }
                (Err(error), _) => app.complain(&error),
                (_, None) => {}
            }
        });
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
            let unwritable = |error| {
                Fault::new(format!("cannot write {}: {error}", path.display()), "choose another place")
            };
            write_atomically(&path, source.text(), overwrite).map_err(unwritable)?;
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

    pub(super) fn ask_to_replace(&mut self, path: &Path, replace: Command) {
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
