//! Changing the open exercise: knobs, the editor, variants and undo.
//!
//! Each of them makes a new text of the file. If that does not load, the last good lesson stays.

use super::App;
use crate::base::work::Progress;
use crate::lesson::knob::Control;
use crate::notation::edit;
use crate::notation::fault::InputError;
use crate::notation::number::{self, Comma};
use crate::notation::source::Source;
use crate::topics::Exercise;
use crate::topics::variant::{fresh_seed, vary};
use crate::tui::command::{Change, Command};
use crate::tui::keys::Action;
use crate::tui::overlays::{Editor, Prompt, Tuner, WhatIf};
use crate::tui::session::{Session, Worked};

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
            Action::SaveAs => self.name_file(),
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

    pub(super) fn open_knob(&mut self, index: usize, digit: Option<char>) {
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
            Control::Number { step, .. } => Box::new(
                Prompt::new(label, &text, move |text| match number::read(&text, Comma::Decimal) {
                    Ok(numeral) => Command::Submit(Change::Edits(knob.set(&Control::Number {
                        value: numeral.value,
                        step: step.clone(),
                        range: None,
                    }))),
                    Err(why) => Command::Complain(format!("{why}.")),
                })
                .replacing(digit),
            ),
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

    pub(super) fn refuse(&mut self, error: &InputError) {
        if !self.overlays.last_mut().is_some_and(|overlay| overlay.refuse(error)) {
            self.complain(error);
        }
    }

    /// Shows `source` at the same step, and then does `after`. If it does not load, nothing changes.
    pub(super) fn rebuild(&mut self, source: Source, after: impl FnOnce(&mut Self) + 'static) {
        let Some((answers, free)) = self.session.as_ref().map(|session| session.answers(false)) else {
            return;
        };
        self.spawn(
            "Recomputing",
            move |progress| {
                Exercise::load(source, progress).map(|exercise| Worked::new(exercise, &answers, free))
            },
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
        let work = move |progress: &Progress| vary(&exercise, fresh_seed(), progress).map(Worked::unanswered);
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
}
