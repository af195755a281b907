//! A part that is answered by choosing: its marking, its hints and its steps.

use super::figure::Figure;
use super::forms::{Choice, Form, Members};
use super::{Ask, Emphasis, Entry, Paragraph, ParagraphKind, Prose, Sheet, Slip, Span, Step};
use crate::notation::names::Names;

const MISCONCEPTION: &str = "misconception";
const INCOMPLETE: &str = "incomplete";
const MOST_HINTS: usize = 3;

pub(super) struct Choices<'a> {
    pub names: Names,
    /// In the order of the file. There is at least one.
    pub right: Vec<usize>,
    /// Whether all the right ones must be given, or any one.
    pub needs_all: bool,
    /// Wrong choices in the order of `names`, each with the thinking that leads to it.
    pub misconceptions: Vec<(usize, &'a str)>,
    pub nudge: Option<&'a str>,
}

impl Choices<'_> {
    pub fn ask(&self, sheet: &mut Sheet, id: &str, label: &str) {
        if self.needs_all {
            let all = Members::sorted(self.right.iter().copied());
            let with = |wrong: usize| Members::sorted(all.iter().copied().chain([wrong]));
            sheet.ask(id, Members::offered(&self.names), all.clone(), |q| {
                self.describe(q, label, with)
                    .prompt("Choose all that apply.")
                    .example(INCOMPLETE, Some(all[1..].to_vec()))
                    .accept(|given| self.judge_all(given, all.len()))
            });
        } else {
            sheet.ask(id, Choice::offered(&self.names), self.right[0], |q| {
                self.describe(q, label, |wrong| wrong)
                    .prompt("Choose one.")
                    .ties(self.right.iter().copied())
                    .accept(|&given| self.slip(given, "").map_or(Ok(()), Err))
            });
        }
    }

    /// Adds a step that lists the choices, and one that gives the `reason` and the misconceptions.
    pub fn narrate(&self, entry: &mut Entry, reason: Prose, givens: Vec<Figure>) {
        let blank = Step::default().figures(givens);
        let mut list = blank.clone().lead(&entry.question.prompt);
        for (label, name) in Choice::offered(&self.names).options() {
            list.lead.push(ParagraphKind::Item(format!("{label}.")), name);
        }
        let span = |text: String, emphasis| Span { text, emphasis, gate: None };
        let mut working = reason;
        working.0.extend(self.misconceptions.iter().map(|&(wrong, misconception)| Paragraph {
            kind: ParagraphKind::Item("✗".into()),
            spans: vec![
                span(format!("“{}” ", self.names[wrong]), Emphasis::Slanted),
                span(misconception.into(), Emphasis::None),
            ],
        }));
        (entry.working, entry.explanation) = (vec![list], Some(Step { working, ..blank }));
    }

    /// `giving` makes an answer that has this wrong choice in it.
    fn describe<'q, A: Clone + PartialEq>(
        &self,
        ask: Ask<'q, A>,
        label: &str,
        giving: impl Fn(usize) -> A,
    ) -> Ask<'q, A> {
        ask.label(label)
            .each(self.hints(), Ask::hint)
            .each(&self.misconceptions, |q, &(wrong, _)| q.example(MISCONCEPTION, Some(giving(wrong))))
    }

    /// The author's nudge, then wrong choices ruled out one by one. One is always left standing.
    fn hints(&self) -> impl Iterator<Item = String> {
        let wrong = self.names.len().saturating_sub(self.right.len());
        let count = self.needs_all.then(|| format!("You need {} of the choices.", self.right.len()));
        let ruled_out = self.misconceptions.iter().take(wrong.saturating_sub(1));
        let rule_out = |&(wrong, why): &(usize, &str)| format!("Rule out “{}”. {why}", self.names[wrong]);
        self.nudge.map(String::from).into_iter().chain(count).chain(ruled_out.map(rule_out)).take(MOST_HINTS)
    }

    fn judge_all(&self, given: &[usize], needed: usize) -> Result<(), Slip> {
        let slip =
            |&choice: &usize| self.slip(choice, &format!("“{}” does not belong. ", self.names[choice]));
        match given.iter().find_map(slip) {
            Some(slip) => Err(slip),
            None if given.len() == needed => Ok(()),
            None if given.is_empty() => Err(Slip::named(INCOMPLETE, "At least one of the choices applies.")),
            None => Err(Slip::named(INCOMPLETE, "Right so far, but that is not all that applies.")),
        }
    }

    /// What is wrong with a choice, if anything is, after the words that say which one it is.
    fn slip(&self, choice: usize, which: &str) -> Option<Slip> {
        match self.misconceptions.iter().find(|(wrong, _)| *wrong == choice) {
            Some((_, misconception)) => Some(Slip::named(MISCONCEPTION, format!("{which}{misconception}"))),
            None if self.right.contains(&choice) => None,
            None if which.is_empty() => Some(Slip::plain("That is not the best choice here.")),
            None => Some(Slip::plain(which.trim_end())),
        }
    }
}
