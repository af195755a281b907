//! A mutant's change, its outcomes, and the kill matrix.

use super::Kills;
use crate::base::words;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::mutation::{Effect, Fate, Mutant, Trial};
use crate::topics::shared::code::{self, Code, brief, highlight, tests_table};
use crate::topics::shared::{first_rows, places};

const MOST_COLUMNS: usize = 40;
/// The lines that a diff shows on each side of the change.
const CONTEXT: usize = 25;
const LONGEST_LINE: usize = 300;

impl Kills {
    /// `> → >=`, and which `>` that is where its line has several.
    pub fn change(&self, mutant: usize) -> Cell {
        let (Mutant { span, text, .. }, code) = (&self.mutants[mutant], &self.original.code);
        let short = |text: &str| words::shorten(&words::join(text.split_whitespace(), " "), 24);
        let start = code[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = code[start..].lines().next().unwrap_or("");
        let in_line = span.start - start..span.end - start;
        let is_short = (in_line.end..=LONGEST_LINE).contains(&line.len());
        let which = is_short.then(|| places::occurrence(line, 1, &in_line)).flatten();
        Cell::joined([
            (short(&code[span.clone()]), Role::Plain),
            (" → ".into(), Role::Muted),
            (short(text), Role::Mutated),
            (which.map(|(number, all)| format!(" ({number} of {all})")).unwrap_or_default(), Role::Muted),
        ])
    }

    /// The code around the change, in which the new text stands out.
    pub fn diff(&self, mutant: usize) -> Figure {
        let (Mutant { name, line, span, text, .. }, code) = (&self.mutants[mutant], &self.original.code);
        let start = code[..span.start].rmatch_indices('\n').nth(CONTEXT).map_or(0, |(at, _)| at + 1);
        let end =
            code[span.end..].match_indices('\n').nth(CONTEXT).map_or(code.len(), |(at, _)| span.end + at);
        let after = self.mutants[mutant].within(code, &(start..end));
        let changed = span.start - start..span.start - start + text.len();
        let (marked, mut listing) = (highlight(&after, &[changed]), code::diff(&code[start..end], &after));
        for shown in listing.lines.iter_mut().filter(|shown| shown.number > 0) {
            if shown.mark.text == "+" {
                shown.code.clone_from(&marked[shown.number - 1]);
            }
            shown.number += line.saturating_sub(CONTEXT + 1);
        }
        Figure::new(format!("Mutant {name}"), listing)
    }

    /// What the original and a mutant give on each test. `gate` may hold the mutant's cells back.
    pub fn outcomes(&self, code: &Code, mutant: usize, gate: impl Fn(Cell) -> Cell) -> Table {
        let mut table = tests_table(&code.tests, None, &["original", &self.names[mutant]], |test| {
            let role = if self.trials[mutant].effects[test].kills() { Role::Mutated } else { Role::Muted };
            let gives = Cell::new(brief(self.gives(mutant, test)), role);
            vec![brief(&self.baselines[test].returns).into(), gate(gives)]
        });
        table.drop_column("want");
        table
    }

    /// A row for each mutant and a column for each test.
    pub fn matrix(&self, focus: Option<usize>) -> Figure {
        let row = |(mutant, trial): (usize, &Trial)| {
            let id = self.id("killed_by", mutant);
            let cell = |effect: &Effect| match effect {
                Effect::Refused => Cell::new("?", Role::Muted),
                Effect::Killed(_) if trial.refusal.is_some() => Cell::new("✗", Role::Good),
                _ if trial.refusal.is_some() => Cell::new("·", Role::Muted),
                Effect::Killed(_) => Cell::new("✗", Role::Good).after(&id),
                _ => Cell::new("·", Role::Muted).after(&id),
            };
            let fate = match trial.fate() {
                Fate::Killed => Cell::new("killed", Role::Muted),
                Fate::Undecided => Cell::new("not counted", Role::Muted),
                Fate::Survived if self.equivalent.contains(&mutant) => Cell::new("equivalent", Role::New),
                Fate::Survived => Cell::new("survives", Role::Bad),
            };
            let head = [
                Cell::from(&self.names[mutant]),
                self.mutants[mutant].line.to_string().into(),
                self.change(mutant),
            ];
            let cells = trial.effects.iter().take(MOST_COLUMNS).map(cell);
            Row::new(head.into_iter().chain(cells).chain([fate.until("survivors", "")]))
                .focus(focus == Some(mutant))
        };
        let header =
            ["", "line", "change"].into_iter().chain(self.tests.iter().take(MOST_COLUMNS)).chain([""]);
        let title = match self.tests.len() {
            0..=MOST_COLUMNS => "Kill matrix".into(),
            all => format!("Kill matrix: the first {MOST_COLUMNS} of {all} tests"),
        };
        Figure::new(title, Table::new(header, first_rows(self.trials.iter().enumerate().map(row))))
    }
}
