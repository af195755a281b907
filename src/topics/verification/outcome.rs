//! The counterexample, the part that the bound plays, and what has been shown in the end.

use super::Verified;
use crate::base::ratio::whole;
use crate::base::words::count;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Slip, Step};
use crate::testing::domain::{Argument, Interval, Sort};
use crate::testing::solver::{Budget, Term};
use crate::testing::symbolic::contract::{Breach, Replay};
use crate::testing::symbolic::verification::Verdict;
use crate::testing::symbolic::{Finding, Gap};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::said;
use crate::topics::shared::code::variables::Input;

impl Verified {
    /// What the interpreter makes of an input, as a sentence.
    fn replayed(&self, input: &[Argument], replay: &Replay) -> String {
        let (call, specification) = (self.subject.call(input), &self.contract.specification);
        let stated = |text: &Option<String>| said(text.as_deref().unwrap_or(""));
        match replay {
            Replay::Excluded => format!("{call} does not meet requires, so nothing is promised of it."),
            Replay::Undecided => format!("{call} runs out of steps, which is not counted as a failure."),
            Replay::Ran { outcome, breach: None, .. } => {
                format!("{call} returns {}, and nothing fails.", brief(outcome))
            }
            Replay::Ran { outcome, breach: Some(Breach::Ensures), .. } => {
                format!("{call} returns {}, which breaks {}.", brief(outcome), stated(&specification.ensures))
            }
            Replay::Ran { outcome, other: Some(other), .. } => {
                format!(
                    "{call} returns {}, but {} gives {}.",
                    brief(outcome),
                    stated(&specification.same_as),
                    brief(other)
                )
            }
            Replay::Ran { breach: Some(breach), .. } => format!("{call} {}.", self.breach(breach)),
        }
    }

    pub(super) fn ask_counterexample(&self, sheet: &mut Sheet) {
        let Some(model) = &self.found.counterexample else {
            return;
        };
        let domain = &self.subject.domain;
        let rule = |given: &Vec<Argument>| {
            self.subject.in_range(given)?;
            match self.contract.replay(given) {
                replay if replay.fails() => Ok(()),
                Replay::Excluded => {
                    Err(Slip::named("breaks-requires", self.replayed(given, &Replay::Excluded)))
                }
                replay => Err(Slip::plain(self.replayed(given, &replay))),
            }
        };
        let input = sheet.ask("counterexample", Input(domain.clone()), model.clone(), |ask| {
            let way = self.found.ways.iter().find(|way| matches!(way.finding, Finding::Found(_)));
            let formula = way.and_then(|way| self.found.formulas.terms.python(way.condition));
            ask.label("Counterexample")
                .prompt("Give an input on which it fails.")
                .discloses(["verdict"])
                .hint(way.map_or("Try small values, and the ends of the ranges.".into(), |way| format!("Some input {}.", self.breach(&way.breach))))
                .hint("Collect the conditions on the way to the failure, and solve the equations among them first.")
                .hint(match formula.filter(|formula| formula.len() < 140) {
                    Some(formula) => format!("Solve {formula}."),
                    None => format!("There is one that starts with {}.", said(&domain.assignments(&model[..model.len().min(1)]))),
                })
                .uses(["verdict"])
                .example("breaks-requires", Some(domain.simplest()).filter(|it| self.contract.replay(it) == Replay::Excluded))
                .remark(|given| self.replayed(given, &self.contract.replay(given)))
                .accept(rule)
        });
        sheet.usually_ask("counterexample");
        sheet.explain("counterexample", || {
            let replay = self.contract.replay(&input);
            let (line, class) = match &replay {
                Replay::Ran { breach: Some(Breach::Raises(line, class)), .. } => (*line, class.as_str()),
                Replay::Ran { breach: Some(Breach::Crashes(line)), .. } => (*line, ""),
                _ => (0, ""),
            };
            let is_undeclared = class == "TypeError"
                && domain.variables.iter().any(|it| it.sort == Sort::Int(Interval::INT32));
            let listing = self.subject.figure(line, |shown| {
                if shown.number == line {
                    shown.mark = Cell::new("✗", Role::Bad).until("counterexample", " ");
                }
            });
            Step::new("A counterexample")
                .lead("A model of the formula is an input. Running it shows that the failure is real.")
                .say(self.replayed(&input, &replay))
                .say(if is_undeclared {
                    "A parameter is an integer unless `variables` says that it is a list."
                } else {
                    ""
                })
                .figures([listing, self.specification_figure()])
        });
    }

    /// The verdict at each bound near `least`, from which on it is `verdict`.
    fn bounds_figure(&self, least: usize, verdict: Verdict) -> Figure {
        let row = |bound: usize| {
            let cell = match verdict {
                _ if bound < least => Cell::new(Verdict::HoldsWithinBound, Role::Muted),
                Verdict::Fails => Cell::new(format!("✗ {verdict}"), Role::Bad),
                _ => Cell::new(format!("✓ {verdict}"), Role::Good),
            };
            Row::new([bound.to_string().into(), cell]).focus(bound == least)
        };
        Figure::new(
            "As the bound rises",
            Table::new(["unroll", "verdict"], (least.saturating_sub(4)..=least + 1).map(row)),
        )
    }

    pub(super) fn ask_least_bound(&self, sheet: &mut Sheet) {
        let Some(least) = self.least_bound else { return };
        let fails = self.found.verdict == Verdict::Fails;
        sheet.ask("least_bound", Number::Count, whole(least), |ask| {
            let run = if fails { "the shortest failing run" } else { "the longest run" };
            ask.label("The least bound")
                .prompt(format!("What is the least unroll that gives the verdict “{}”?", self.found.verdict))
                .discloses(["verdict"])
                .hint(format!("Think of {run}."))
                .hint("The bound counts the turns of a loop each time it is entered, and not its tests.")
                .hint(format!("Count the turns of {run}, where {}.", self.subject.ranges()))
                .uses(["verdict"])
                .mistake("tests-counted", whole(least + 1), "The test that ends a loop is not a turn.")
        });
        if least > 0 && self.proof.is_none() {
            sheet.usually_ask("least_bound");
        }
        sheet.explain("least_bound", || {
            let finding = match fails {
                true => format!("The shortest failing run takes {}. With a lower bound the check finds nothing, though the bug is there.", count(least, "turn")),
                false => format!("No run takes more than {}, so from there on nothing is cut and the check is a proof.", count(least, "turn")),
            };
            Step::new("The bound")
                .lead("Bounded model checking sees only the runs that stay within the bound.")
                .say(finding)
                .figures([self.subject.figure_at(0), self.bounds_figure(least, self.found.verdict).after("least_bound")])
        });
    }

    fn beyond(&self) -> Option<(usize, Verdict)> {
        *self.beyond.get_or_init(|| {
            let (higher, budget) = (2 * self.subject.unroll + 4, || Budget::part(60, &Default::default()));
            let further = self.contract.verify(higher, &mut budget(), &mut budget());
            (matches!(further.verdict, Verdict::Fails | Verdict::Holds) && !further.is_by_running)
                .then_some(())?;
            Some((self.contract.least_bound(further.verdict, higher, &mut budget())?, further.verdict))
        })
    }

    pub(super) fn conclude(&self, sheet: &mut Sheet) {
        let (found, function) = (&self.found, &self.subject.domain.function);
        if let Some((least, verdict)) =
            (found.verdict == Verdict::HoldsWithinBound && sheet.narrates()).then(|| self.beyond()).flatten()
        {
            sheet.close(|| {
                let finding = if verdict == Verdict::Fails {
                    "a failure appears that the lower bounds hid"
                } else {
                    "nothing is cut, and it holds outright"
                };
                Step::new("Raise the bound")
                    .say(format!("With unroll = {least}, {finding}."))
                    .figures([self.subject.figure_at(0), self.bounds_figure(least, verdict)])
            });
        }
        sheet.close(|| {
            let points = [
                Some("One model disproves a claim. Only “unsatisfiable” proves it, and only for the stated ranges."),
                (found.has_loops && self.proof.is_none()).then_some("A check that cuts a loop says nothing of longer runs. An invariant covers any number of turns."),
                self.proof.as_ref().map(|_| "An invariant must hold on entry, be kept by any turn that starts with it, and give what the code after the loop needs."),
            ];
            let shown = match (&found.counterexample, self.proof_sentence()) {
                (Some(input), _) => self.replayed(input, &self.contract.replay(input)),
                (None, Some(sentence)) => sentence,
                _ => self.verdict_sentence(),
            };
            points.into_iter().flatten().fold(Step::new("What to remember"), Step::point).point(shown).figure(self.subject.figure_at(0))
        });
        let script = |comment: String, formula: Term| found.formulas.terms.smtlib(&[(comment, formula)]);
        sheet.attach(&format!("{function}.smt2"), || {
            let left_out = match &found.gap {
                Some((gap @ Gap::Lost(..), _)) => {
                    format!(". Some runs are left out: {}", self.subject.gap(gap))
                }
                _ => String::new(),
            };
            script(
                format!(
                    "sat: some input makes {function} fail with unroll = {}{left_out}",
                    self.subject.unroll
                ),
                found.failure,
            )
        });
        if found.beyond_bound != Term::FALSE {
            let comment = format!("sat: some input goes beyond unroll = {}", self.subject.unroll);
            sheet.attach(&format!("{function}-bound.smt2"), || script(comment, found.beyond_bound));
        }
    }
}
