//! `test-generation`: how near inputs come to a branch, and searching for one that takes it.

mod adaptive;
mod attempts;
mod chance;
mod distances;
mod figures;
mod fitness;
mod generate;
mod hunt;
mod load;
mod moves;
mod outcome;
mod quarry;
mod suite;

use super::form::{Field, Style};
use super::shared::code::variables::{self, VariableKeys};
use super::shared::code::{Code, inputs};
use super::shared::evolution::AlgorithmType;
use super::shared::{MOST_SHOWN, are_distinct};
use super::{Contest, Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::join;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::testing::domain::{Argument, Domain};
use crate::testing::generation::Decisions;
use crate::testing::generation::approach::Approach;
use crate::testing::generation::distance::{Normalisation, Rules};
use crate::testing::generation::objective::Aim;
use attempts::Attempt;
use hunt::Hunt;
use suite::Suite;

pub const TOPIC: Topic = Topic {
    kind: "test-generation",
    name: "Search-based test generation",
    about: "Approach level, branch distance, AVM, suites for every branch, and random testing",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def f(a, b):\n    if a > 5:\n        if b == 2 * a:\n            return 1\n    return 0",
        ),
        Field::new("Target branch, or crash; empty for every branch", "target", Style::Text, "D2 true"),
        Field::new("Inputs to score, one call a line", "inputs", Style::Lines("T"), "f(2, 9)\nf(7, 9)"),
        Field::new("K", "k", Style::Line, "1"),
        Field::new("Normalisation", "normalise", Style::Choice(Normalisation::NAMES), "ratio"),
        Field::new("To search: ranges, such as a = [0, 50]", "variables", Style::Lines("x"), ""),
        Field::new("To search: the start, such as 0, 0", "start", Style::Text, ""),
        Field::new("To search: the algorithm, if not avm", "algorithm.type", Style::Text, ""),
    ],
    keys: &[load::code_keys, schema_of::<VariableKeys>, schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

/// The target that stands for any uncaught exception.
const CRASH: &str = "crash";
const ALGORITHMS: &[&str] = &["avm", "hill-climbing", "ga", "annealing", "tabu", "random", "adaptive-random"];

struct Generation {
    code: Code,
    decisions: Decisions,
    rules: Rules<Ratio>,
    normalisation: Normalisation,
    /// `None` where every branch is sought.
    aim: Option<Aim>,
    /// The file's inputs, or else the start of its search.
    attempts: Vec<Attempt>,
    hunt: Option<Hunt>,
    suite: Option<Suite>,
}

impl Generation {
    fn approach(&self) -> Option<&Approach> {
        if let Some(Aim::Branch(approach)) = &self.aim { Some(approach) } else { None }
    }

    fn target_name(&self) -> String {
        self.approach().map_or(CRASH.into(), |approach| self.decisions.name(approach.target))
    }

    /// To follow "an input that".
    fn feat(&self) -> String {
        self.approach().map_or("raises an exception".into(), |_| format!("takes {}", self.target_name()))
    }

    fn introduction(&self) -> Step {
        let lead = match (self.approach(), &self.aim) {
            (Some(approach), _) => format!(
                "We want an input that takes {}, on line {}. To search for one, we need a number that says \
                 how near an input came.",
                self.target_name(),
                self.code.module.decisions[approach.target.decision].line
            ),
            (None, Some(_)) => "We want an input that crashes this code with an uncaught exception.".into(),
            (None, None) => "We want tests that take every branch of this code, found by search.".into(),
        };
        let domain = self.hunt.as_ref().map(Hunt::domain).or(self.suite.as_ref().map(Suite::domain));
        Step::new("The problem")
            .lead(lead)
            .say(domain.map_or(String::new(), |it| format!("Here {}.", figures::clipped(&it.describe()))))
            .figure(self.listing(None))
            .figures(self.graph(None))
    }

    fn takeaway(&self) -> Step {
        match (&self.hunt, &self.suite) {
            (Some(hunt), _) => self.search_takeaway(hunt),
            (_, Some(suite)) => self.suite_takeaway(suite),
            _ => self.scoring_takeaway(),
        }
    }

    fn knobs(&self) -> Vec<Knob> {
        let mut knobs = vec![];
        if self.aim.is_some() {
            let branches = self.decisions.branches.iter().map(|&branch| self.decisions.name(branch));
            let names: Vec<String> =
                branches.chain(self.code.tests.is_empty().then(|| CRASH.into())).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            knobs.push(Knob::choice("Target", key!["target"], &names, &self.target_name()).given());
        }
        if self.approach().is_some() {
            let normalisation = self.normalisation.name();
            let inputs =
                self.code.tests.iter().take(MOST_SHOWN).map(|it| (it.name.clone(), it.written.to_string()));
            let rules = [
                Knob::choice("Normalisation", key!["normalise"], Normalisation::NAMES, normalisation)
                    .convention(),
                Knob::number("K", key!["k"], &self.rules.k, ratio::grid(std::slice::from_ref(&self.rules.k))),
                Knob::new(
                    "A failed == costs K too",
                    key!["equality_k"],
                    Control::Switch(self.rules.equality_k),
                ),
            ];
            let inputs = Knob::entries("input", "inputs", "T", &inputs.collect::<Vec<_>>());
            knobs.extend(rules.into_iter().chain(inputs).map(Knob::given));
        }
        knobs.extend(self.hunt.iter().flat_map(Hunt::knobs).chain(self.suite.iter().flat_map(Suite::knobs)));
        knobs.push(Knob::new("Code", key!["code"], Control::Block(self.code.text.clone())).given());
        knobs
    }
}

fn search_knobs(kind: AlgorithmType, domain: &Domain, start: Option<&[Argument]>) -> Vec<Knob> {
    let offered = if ALGORITHMS.contains(&kind.name()) { ALGORITHMS } else { AlgorithmType::NAMES };
    let start = Control::Line(start.map_or(String::new(), |start| format!("({})", join(start, ", "))));
    [
        Knob::choice("Algorithm", key!["algorithm", "type"], offered, kind.name()),
        Knob::new("Start", key!["start"], start),
    ]
    .into_iter()
    .map(Knob::given)
    .chain(variables::knobs(domain))
    .collect()
}

impl Problem for Generation {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| self.introduction());
        self.ask_attempts(sheet);
        self.hunt.iter().for_each(|hunt| self.ask_search(hunt, sheet));
        self.suite.iter().for_each(|suite| self.ask_suite(suite, sheet));
        sheet.close(|| self.takeaway());
        sheet.knobs(|| self.knobs());
    }

    /// Inputs fail at different guards by different amounts, and a search has some way to go.
    fn is_instructive(&self) -> bool {
        let ranks = || self.attempts.iter().map(|it| (it.closest.guard.level, it.closest.distance.to_bits()));
        let levels: std::collections::HashSet<usize> = ranks().map(|(level, _)| level).collect();
        let guards = self.approach().map_or(0, |approach| approach.guards.len());
        // That fitness rounds to the base in the formula, which would give it away.
        let is_printed = self.normalisation == Normalisation::Exponential
            && self.attempts.iter().any(|attempt| attempt.closest.rank() == (1, 1.0));
        are_distinct(ranks())
            && !is_printed
            && levels.len() >= guards.min(self.attempts.len()).min(3)
            && self.attempts.iter().all(|attempt| attempt.closest.need.is_some())
            && self.hunt.as_ref().is_none_or(Hunt::is_instructive)
            && self.suite.as_ref().is_none_or(Suite::is_instructive)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let mut edits: Vec<Edit> = (self.code.tests.iter())
            .map(|it| {
                Edit::set(key!["inputs", it.name], inputs::perturb(&it.written.call, &self.code.text, dice))
            })
            .collect();
        if let Some(hunt) = self.hunt.as_ref().filter(|hunt| hunt.start.is_some()) {
            edits.push(Edit::set(key!["start"], format!("({})", join(hunt.domain().sample(dice), ", "))));
        }
        let is_searched = self.hunt.is_some() || self.suite.is_some();
        edits.extend(is_searched.then(|| Edit::set(key!["seed"], dice.within(1..=9999))));
        edits
    }

    fn contest(&self) -> Option<&Contest> {
        self.hunt.as_ref().map(|hunt| &hunt.contest)
    }
}
