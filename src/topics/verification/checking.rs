//! From the program to a formula, and from the solver's answer to a verdict.

use super::Verified;
use crate::base::words::{capitalise, count, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Choice;
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::testing::solver::Term;
use crate::testing::symbolic::contract::Breach;
use crate::testing::symbolic::verification::{Verdict, Way};
use crate::testing::symbolic::{Finding, Gap};
use crate::topics::shared::code::solving::{TOO_LONG, conjunction, said};
use crate::topics::shared::first_rows;

const FORMULA: &str = "failure_condition";
/// A longer formula is not one to write by hand.
const LONGEST_ASKED: usize = 110;
const LONGEST_NOTE: usize = 32;

impl Verified {
    /// To follow "it".
    pub(super) fn breach(&self, breach: &Breach) -> String {
        match breach {
            Breach::Raises(line, class) if class == "AssertionError" => {
                format!("fails the assert on line {line}")
            }
            Breach::Raises(line, class) => format!("raises {class} on line {line}"),
            Breach::Crashes(line) => format!("calls crash() on line {line}"),
            Breach::Ensures => "breaks ensures".into(),
            Breach::Differs => {
                format!("differs from {}", self.contract.specification.same_as.as_deref().unwrap_or(""))
            }
        }
    }

    fn python(&self, term: Term) -> Option<String> {
        self.found.formulas.terms.python(term)
    }

    /// The code, with what each line comes to in terms of the inputs.
    fn symbolic_listing(&self) -> Figure {
        self.subject.figure(0, |line| {
            let Some((variable, term)) = self.found.notes.get(&line.number) else { return };
            let text = self
                .python(*term)
                .filter(|text| text.len() <= LONGEST_NOTE && !line.code.text.contains(text.as_str()));
            let note = text.map(|text| {
                variable.as_ref().map_or(text.clone(), |variable| format!("{variable} = {text}"))
            });
            line.note = Cell::new(note.unwrap_or_default(), Role::Focus);
        })
    }

    fn ways_figure(&self) -> Option<Figure> {
        let row = |way: &Way| {
            let answer = match way.finding {
                Finding::Found(_) => Cell::new("satisfiable", Role::Bad),
                Finding::Unknown => Cell::new("unknown", Role::Muted),
                _ => Cell::new("unsatisfiable", Role::Good),
            };
            let formula = self
                .python(way.condition)
                .filter(|_| self.formula_text().is_some() && self.found.ways.len() > 1);
            let formula = formula.map(|formula| Cell::from(shorten(&formula, 60)).after(FORMULA));
            Row::new([self.breach(&way.breach).into(), answer.after("verdict")].into_iter().chain(formula))
        };
        let rows = first_rows(self.found.ways.iter().map(row));
        let header = ["it", "the solver says", "if"].into_iter().take(rows.first()?.cells.len());
        Some(Figure::new("Ways to fail", Table::new(header, rows)))
    }

    /// The whole formula, where it is short and leaves nothing out.
    fn formula_text(&self) -> Option<String> {
        let is_whole = !self.found.has_loops && self.found.gap.is_none() && !self.found.is_by_running;
        self.python(self.found.failure)
            .filter(|text| is_whole && text.len() <= LONGEST_ASKED && self.found.failure != Term::FALSE)
    }

    fn symbols_step(&self) -> Step {
        let loops = match self.found.has_loops {
            true => format!(
                " A loop is written out for {}, each behind its test; the notes show the first.",
                count(self.subject.unroll, "turn")
            ),
            false => String::new(),
        };
        Step::new("Run it on symbols")
            .lead(format!(
                "Leave the inputs unknown. Each assignment then gives an expression in them, and each decision a condition. \
                 Where two branches meet, a variable holds one value or the other.{loops}"
            ))
            .figures([self.symbolic_listing(), self.specification_figure().spare()])
    }

    fn ask_formula(&self, sheet: &mut Sheet, text: &str) {
        let found = &self.found;
        sheet.ask(FORMULA, self.subject.condition(), text.into(), |ask| {
            let terms = &found.formulas.terms;
            let conjuncts: Vec<String> = terms.conjuncts(found.failure).into_iter().filter_map(|it| terms.python_conjunct(it, true)).collect();
            let mut wrong = vec![("not-negated", format!("not ({text})"), "That describes the runs that pass. The solver looks for one that fails.")];
            if let Some((last, before @ [_, ..])) = conjuncts.split_last() {
                wrong.push(("path-left-out", last.clone(), "The run must get there first: add the conditions on the way."));
                let feedback = "That says that the last condition comes out the safe way. The solver looks for a failure.";
                wrong.push(("not-negated", format!("{} and not ({last})", conjunction(before)), feedback));
            }
            let ask = ask
                .label("The formula")
                .prompt("Under which condition on the inputs does it fail?")
                .hint("Find each place where it can fail, and the decisions that lead there.")
                .hint("Join with `and` the conditions on the way and the failure itself. Join different ways with `or`.")
                .hint(format!("In terms of the inputs, say when it {}.", said(&crate::base::words::or(found.ways.iter().map(|way| self.breach(&way.breach))))));
            self.subject.accept_equivalents(ask, &found.formulas, (found.failure, text.into()), vec![], wrong)
        });
        sheet.usually_ask(FORMULA);
        sheet.work(FORMULA, || self.symbols_step());
        sheet.explain(FORMULA, || {
            Step::new("The program as a formula")
                .lead("Write down what must be true of the inputs for a run to fail.")
                .say("An input that satisfies the formula is a counterexample. If there is none, nothing fails.")
                .figures([self.symbolic_listing(), self.specification_figure().spare()])
        });
    }

    pub(super) fn ask_verdict(&self, sheet: &mut Sheet) {
        let (found, formula) = (&self.found, self.formula_text());
        formula.iter().for_each(|text| self.ask_formula(sheet, text));
        let bound = count(self.subject.unroll, "turn");
        sheet.ask("verdict", Choice::offered(&Names::new(Verdict::NAMES)), found.verdict as usize, |ask| {
            let mistakes: &[(&str, Verdict, &str)] = match found.verdict {
                Verdict::Fails => &[("tested-not-proved", Verdict::Holds, "The inputs that you tried may pass, but the claim is about every input.")],
                Verdict::Holds if found.has_loops => &[("cut-imagined", Verdict::HoldsWithinBound, "No input in the ranges needs more turns than the bound allows.")],
                Verdict::HoldsWithinBound => &[
                    ("bound-forgotten", Verdict::Holds, "Some input needs more turns than the bound allows, and nothing is known of it."),
                    ("beyond-the-bound", Verdict::Fails, "The check cannot see a failure that takes more turns than the bound."),
                ],
                _ => &[],
            };
            ask.label("Verdict")
                .prompt(if found.has_loops { format!("What is the verdict, with loops cut after {bound}?") } else { "What is the verdict?".into() })
                .hint("Try to build an input that fails, starting from the failure and working back.")
                .hint("It fails if the formula has a solution. If it has none it holds, but only within the bound if a loop was cut.")
                .hint(match &formula {
                    Some(formula) => format!("Can {formula} be true, where {}?", self.subject.ranges()),
                    None => format!("Here {}. Can one of those fail within {bound}? Can one need more?", self.subject.ranges()),
                })
                .uses(formula.is_some().then_some(FORMULA))
                .each(mistakes, |ask, &(id, verdict, feedback)| ask.mistake(id, verdict as usize, feedback))
        });
        sheet.usually_ask("verdict");
        if formula.is_none() {
            sheet.work("verdict", || self.symbols_step());
        }
        sheet.explain("verdict", || {
            let (lead, ways) = match &formula {
                Some(_) => {
                    ("The solver looks for an input that satisfies the formula.".into(), self.ways_figure())
                }
                // With no formula to go by, the question needs the room for the code.
                None => (self.specification_sentence(), self.ways_figure().map(|ways| ways.after("verdict"))),
            };
            Step::new("Ask the solver")
                .lead(lead)
                .say(if formula.is_none() {
                    "Each way to fail becomes a formula for the solver."
                } else {
                    ""
                })
                .say(self.verdict_sentence())
                .figures(
                    ways.into_iter().chain([self.subject.figure_at(0), self.specification_figure().spare()]),
                )
        });
    }

    /// The specification as a sentence, for a screen with no room for its table.
    fn specification_sentence(&self) -> String {
        let requires = self.contract.specification.requires.as_ref();
        let requires = requires.map(|text| format!(" and {}", shorten(text, 60))).unwrap_or_default();
        format!("The claim is that {}, where {}{requires}.", self.claim(), self.subject.ranges())
    }

    pub(super) fn allowed_inputs(&self) -> String {
        let allowed =
            if self.contract.specification.requires.is_some() { " that meets requires" } else { "" };
        format!("every input{allowed} where {}", self.subject.ranges())
    }

    /// The verdict, with exactly what it covers.
    pub(super) fn verdict_sentence(&self) -> String {
        let found = &self.found;
        let gap = found.gap.as_ref().map_or_else(|| TOO_LONG.into(), |(gap, _)| self.subject.gap(gap));
        let inputs = self.allowed_inputs();
        match found.verdict {
            Verdict::Fails if found.is_by_running => format!("It fails. {}, but running inputs turned up a failure.", capitalise(&gap)),
            Verdict::Fails => "Satisfiable, so it fails. The solver's model is an input, and the interpreter confirms it.".into(),
            Verdict::Holds if found.is_vacuous => "It holds, but only because no input in the ranges meets requires. That shows nothing about the code.".into(),
            Verdict::Holds if found.is_by_running => format!("It holds. {}, but the inputs are few, and it was run on {inputs}.", capitalise(&gap)),
            Verdict::Holds if found.failure == Term::FALSE => format!("It holds for {inputs}. The formula simplifies to False before any search."),
            Verdict::Holds => format!("Unsatisfiable, so it holds for {inputs}."),
            Verdict::HoldsWithinBound => {
                let example = match &found.gap {
                    Some((Gap::Cut(_), Some(input))) => format!(", as in {}", self.subject.call(input)),
                    _ => String::new(),
                };
                format!("It holds within the bound: no run that stays within it fails, for {inputs}. But {gap}{example}.")
            }
            Verdict::Unknown => format!("Unknown: {gap}. No failure was found, and none was ruled out."),
        }
    }
}
