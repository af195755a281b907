//! The start and the end of the lesson, the count of the mutants, and the knobs.

use super::Mutation;
use super::load::MOST_UNROLLED;
use crate::base::ratio::whole;
use crate::base::words::{self, agree, count, join};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::testing::mutation::inputs::Source;
use crate::testing::mutation::{Effect, Mutant, Operator};
use crate::topics::shared::code::{tests_table, variables};
use crate::topics::shared::kills::is_abrupt;
use crate::topics::shared::{MOST_SHOWN, first_rows};
use std::collections::HashSet;

/// More mutants than this are not counted by hand.
const MOST_COUNTED: usize = 30;
const MOST_POINTS: usize = 3;

impl Mutation {
    fn made_by(&self, operator: Operator) -> impl Iterator<Item = &Mutant> {
        self.kills.mutants.iter().filter(move |mutant| mutant.operator == Some(operator))
    }

    fn places(&self, operator: Operator) -> usize {
        self.made_by(operator).map(|mutant| &mutant.span).collect::<HashSet<_>>().len()
    }

    pub(super) fn open(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let results = self.kills.results.iter().zip(self.kills.tests.iter());
            let failing: Vec<&str> = results.filter(|(it, _)| !it.passes).map(|(_, name)| name).collect();
            let warning = format!(
                "{} {} on the original. A kill is judged by what the original gives, not by what a test expects.",
                words::and(&failing),
                agree(failing.len(), "fails", "fail"),
            );
            Step::new("The problem")
                .lead(
                    "How good are these tests? A mutant is the program with one small change. A test kills \
                     it by getting another outcome from it than from the original.",
                )
                .say(if failing.is_empty() { String::new() } else { warning })
                .figure(self.code.figure())
                .figure(Figure::new("Tests", tests_table(&self.code.tests, None, &[], |_| vec![])))
                .figures((!self.edits.is_empty()).then(|| self.mutants_figure(self.edits.len())))
        });
        if !self.operators.is_empty() && !self.asks_count() {
            sheet.open(|| {
                self.operators_step()
                    .figure(self.mutants_figure(self.kills.mutants.len()).after("mutant_count"))
            });
        }
    }

    fn mutants_figure(&self, first: usize) -> Figure {
        let row = |(index, mutant): (usize, &Mutant)| {
            let operator = Cell::new(mutant.operator.map_or("", Operator::name), Role::Muted);
            Row::new([
                Cell::from(&mutant.name),
                mutant.line.to_string().into(),
                self.kills.change(index),
                operator,
            ])
        };
        let rows = first_rows(self.kills.mutants[..first].iter().enumerate().map(row));
        Figure::new("Mutants", Table::new(["", "line", "change", ""], rows))
    }

    fn operators_step(&self) -> Step {
        let row = |&operator: &Operator| {
            let number = |number: usize| Cell::new(number, Role::New).after("mutant_count");
            let counts = [number(self.places(operator)), number(self.made_by(operator).count())];
            Row::new([operator.name().into(), operator.effect().into()].into_iter().chain(counts))
        };
        let table = Table::new(["", "what it does", "places", "mutants"], self.operators.iter().map(row));
        Step::new("Making the mutants")
            .lead("An operator goes to every place where it applies, and makes one mutant for each change there.")
            .figure(Figure::new("Operators", table))
    }

    /// What counts as a number to negate is a convention of ours, so nobody is asked to guess it.
    fn asks_count(&self) -> bool {
        let made = self.kills.mutants.len() - self.edits.len();
        let is_fair = made <= MOST_COUNTED && !self.operators.contains(&Operator::Negation);
        self.kills.mutants.is_empty() || (self.edits.is_empty() && is_fair)
    }

    pub(super) fn ask_count(&self, sheet: &mut Sheet) {
        let (total, own) = (self.kills.mutants.len(), self.edits.len());
        let sum = || {
            let terms =
                self.operators.iter().map(|&it| format!("{} by {}", self.made_by(it).count(), it.name()));
            join(
                (own > 0 || self.operators.is_empty())
                    .then(|| format!("{own} listed"))
                    .into_iter()
                    .chain(terms),
                " + ",
            )
        };
        sheet.ask("mutant_count", Number::Count, whole(total), |q| {
            let places = |operators: &[Operator]| -> usize {
                self.operators.iter().filter(|it| operators.contains(it)).map(|&it| self.places(it)).sum()
            };
            q.label("The number of mutants")
                .prompt("How many mutants are there?")
                .given()
                .hint("A mutant has exactly one change.")
                .hint("For each operator, add up the changes that it can make at each of its places.")
                .hint(sum())
                .mistake(
                    "places-only",
                    whole(own + places(&Operator::ALL)),
                    "That counts the places. One place can give several mutants.",
                )
                .mistake(
                    "original-counted",
                    whole(total + places(&[Operator::Arithmetic, Operator::Relational, Operator::Logical])),
                    "That counts the operator that is already there, which gives the original.",
                )
        });
        if self.asks_count() {
            sheet.usually_ask("mutant_count");
        }
        sheet.explain("mutant_count", || {
            let step =
                if self.operators.is_empty() { Step::new("The mutants") } else { self.operators_step() };
            step.figures([self.code.figure(), self.mutants_figure(total).after("mutant_count").spare()])
                .formula(format!("{} = {}", sum(), count(total, "mutant")))
        });
    }

    pub(super) fn close(&self, sheet: &mut Sheet) {
        if !self.survivors.is_empty() {
            sheet.close(|| self.survivors_step());
        }
        if sheet.narrates() {
            let step = Step::new("What to remember").figure(self.kills.matrix(None));
            let step = self.points(sheet).into_iter().fold(step, Step::point);
            sheet.close(|| step);
        }
    }

    /// The points that this exercise makes, the narrowest first.
    fn points(&self, sheet: &Sheet) -> Vec<&'static str> {
        let asks = |quantity: &str| sheet.asks_about(&[quantity]);
        let is_crash = |effect: &Effect| matches!(effect, Effect::Killed(outcome) if is_abrupt(outcome));
        let has_crash = self.kills.trials.iter().flat_map(|trial| &trial.effects).any(is_crash);
        let points = [
            (
                !self.kills.equivalent.is_empty(),
                "No test kills an equivalent mutant, and no program can recognise them all.",
            ),
            (has_crash, "An exception or an endless run kills as surely as a wrong value."),
            (asks("mutant_count"), "Each mutant has one change, so one place in the code can give several."),
            (
                asks("killing_input"),
                "A survivor that can be killed shows a missing test: an input on which the two differ.",
            ),
            (
                asks("pie"),
                "To kill, a test must reach the change, infect the state, and propagate that to the outcome.",
            ),
            (asks("score"), "The score is killed / (mutants − equivalent)."),
            (
                asks("weakly_killed_by"),
                "A weak kill needs only a different state, and a strong kill a different outcome.",
            ),
            (!asks("pie"), "Running the changed line is not enough to kill a mutant."),
        ];
        points.into_iter().filter(|(applies, _)| *applies).map(|(_, point)| point).take(MOST_POINTS).collect()
    }

    pub(super) fn knobs(&self) -> Vec<Knob> {
        let operators = join(self.operators.iter().map(|operator| operator.name()), " ");
        // Adding a first mutant of one's own must not switch the default operators off.
        let keep =
            (!operators.is_empty()).then(|| crate::notation::edit::Edit::set(key!["operators"], &operators));
        let mut knobs = self.code.knobs();
        let own = Knob::entries("mutant", "mutants", "X", &self.edits[..self.edits.len().min(MOST_SHOWN)]);
        knobs.extend(own.into_iter().map(|knob| knob.with(keep.clone()).given()));
        if !self.kills.mutants.is_empty() {
            knobs.push(Knob::new("Operators", key!["operators"], Control::Line(operators)).given());
        }
        let equivalent = join(self.kills.names.pick(&self.kills.equivalent), ", ");
        knobs.push(Knob::new("Equivalent mutants", key!["equivalent"], Control::Line(equivalent)));
        for parameter in self.arguments.iter().flat_map(|arguments| &arguments.inputs.parameters) {
            let (name, is_stated) = (&parameter.variable.name, parameter.source == Source::Stated);
            let values = if is_stated { variables::written(&parameter.variable) } else { String::new() };
            knobs.push(
                Knob::new(format!("Values of {name}"), key!["variables", name], Control::Line(values))
                    .given(),
            );
        }
        knobs.push(
            Knob::count("Turns that the solver follows", key!["unroll"], self.unroll, 0, MOST_UNROLLED)
                .given(),
        );
        knobs
    }
}
