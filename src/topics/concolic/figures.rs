//! The table of rounds, and the code with the clauses of one run.

use super::Concolic;
use super::rounds::{MOST_NARRATED, id};
use crate::base::words::{join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::symbolic::concolic::{Attempt, Exploration, Round, Side};
use crate::testing::symbolic::{Clause, Origin};
use crate::topics::shared::code::solving::TOO_LONG;
use crate::topics::shared::first_rows;

const LONGEST_CELL: usize = 44;

/// A point in the exploration: so many rounds have been run, and so many negations tried.
#[derive(Clone, Copy)]
pub struct Moment {
    pub rounds: usize,
    pub attempts: usize,
}

/// The clauses of a round that a reader is shown.
pub fn clauses<'a>(
    found: &'a Exploration,
    round: &'a Round,
) -> impl Iterator<Item = &'a (Clause, Option<usize>)> {
    round.clauses.iter().filter(|(_, fork)| fork.is_none_or(|fork| !found.is_silent(fork)))
}

/// A clause as it came out, or its opposite.
pub fn clause_text(found: &Exploration, clause: &Clause, holds: bool) -> Option<String> {
    found.formulas.terms.python_conjunct(clause.term, holds)
}

fn gated(cell: Cell, quantity: &str, round: usize) -> Cell {
    cell.after(&if round < MOST_NARRATED { id(quantity, round) } else { "path_count".into() })
}

pub fn closed(side: Side) -> Cell {
    match side {
        Side::Infeasible => Cell::new("✗ infeasible", Role::Bad),
        Side::Cut => Cell::new("cut", Role::Mutated),
        Side::Untried => Cell::new("?", Role::Muted),
        _ => Cell::new("unknown", Role::Mutated),
    }
}

impl Concolic {
    /// A clause as the code writes it.
    pub(super) fn source(&self, clause: &Clause) -> String {
        match clause.origin {
            Origin::Decision { site, condition } => {
                let decision = &self.subject.module.decisions[site];
                condition.map_or(&decision.text, |condition| &decision.conditions[condition]).clone()
            }
            Origin::Raise(class) => format!("raises {class}"),
            Origin::Reached => "operand reached".into(),
        }
    }

    /// A row for each clause, with what came of negating it.
    pub(super) fn table(&self, found: &Exploration, now: Moment, focus: Option<usize>) -> Figure {
        let input = |round: &Round| shorten(&join(&round.input, ", "), LONGEST_CELL / 2);
        let mut places = vec![];
        for (index, round) in found.rounds.iter().enumerate().take(now.rounds) {
            let mut shown = clauses(found, round);
            places.push((index, true, shown.next()));
            places.extend(shown.map(|clause| (index, false, Some(clause))));
        }
        let row = |(index, is_first, shown): (usize, bool, Option<&(Clause, Option<usize>)>)| {
            let fork = shown.and_then(|(_, fork)| *fork);
            let text =
                shown.map_or(Some("True".into()), |(clause, _)| clause_text(found, clause, clause.holds));
            let text = shorten(text.as_deref().unwrap_or(TOO_LONG), LONGEST_CELL);
            let text = Cell::from(if is_first { text } else { format!("and {text}") });
            let own = Cell::from(input(&found.rounds[index]));
            let start = match (is_first, index) {
                (true, 0) => ["1".into(), own],
                (true, _) => [(index + 1).to_string().into(), gated(own, "input", index)],
                _ => Default::default(),
            };
            let is_its_negation = |it: &&Attempt| it.after == index + 1 && Some(it.edge.0) == fork;
            let negation =
                match found.attempts[..now.attempts].iter().find(is_its_negation).map(|it| it.result) {
                    Some(Side::Round(next)) => gated(
                        Cell::new(format!("→ {}", input(&found.rounds[next])), Role::New),
                        "input",
                        next,
                    ),
                    Some(other) => gated(closed(other), "path_condition", index),
                    None => Cell::default(),
                };
            let row = Row::new(start.into_iter().chain([gated(text, "path_condition", index), negation]))
                .focus(focus.map_or(is_first, |_| fork == focus) && index + 1 == now.rounds);
            if is_first || index >= MOST_NARRATED { row } else { row.after(&id("path_condition", index)) }
        };
        let parameters =
            shorten(&join(self.subject.domain.variables.iter().map(|it| &it.name), ", "), LONGEST_CELL / 2);
        Figure::new(
            "Rounds",
            Table::new(
                ["", &parameters, "path condition", "negated, gives"],
                first_rows(places.into_iter().map(row)),
            ),
        )
    }

    /// The code, with the lines of one run marked and the outcomes of its clauses beside them.
    pub(super) fn run_figure(&self, found: &Exploration, index: usize) -> Figure {
        let (round, gate) = (&found.rounds[index], id("path_condition", index));
        self.subject.figure(round.run.lines.last().copied().unwrap_or(0), |line| {
            let outcomes =
                clauses(found, round).filter(|(clause, _)| clause.line == line.number).map(|(clause, _)| {
                    match clause.origin {
                        Origin::Decision { .. } if clause.holds => "T",
                        Origin::Decision { .. } => "F",
                        Origin::Raise(_) if clause.holds => "raises",
                        _ => "✓",
                    }
                });
            line.note = Cell::new(shorten(&join(outcomes, " "), 12), Role::Focus).until(&gate, "");
            if round.run.lines.contains(&line.number) {
                line.mark = Cell::new("●", Role::Good).until(&gate, " ");
            }
        })
    }
}
