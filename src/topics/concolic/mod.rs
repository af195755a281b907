//! `concolic`: finding an input for every path, one negated clause at a time.

mod figures;
mod outcomes;
mod rounds;
mod summary;
mod tree;

use super::form::{Field, Style};
use super::shared::code::branching::Branching;
use super::shared::code::solving::{Renumbering, Subject, SubjectKeys};
use super::shared::code::variables::{VariableKeys, WrittenInput, read_input};
use super::variant::Difficulty;
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::base::work::Progress;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::{self, Edit};
use crate::notation::shape::Shape;
use crate::python::Module;
use crate::testing::domain::{Argument, Domain, Interval, Sort};
use crate::testing::solver::Budget;
use crate::testing::suite::parse;
use crate::testing::symbolic::concolic::{Exploration, Setup, Side};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::{Arc, OnceLock};

pub const TOPIC: Topic = Topic {
    kind: "concolic",
    name: "Concolic testing",
    about: "Path conditions, negated one clause at a time, until every path has an input",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def f(x, y):\n    if 2 * x == y:\n        if x > 10:\n            return 2\n        return 1\n    return 0",
        ),
        Field::new("First input", "start", Style::Text, "1, 0"),
        Field::new(
            "Ranges, one a line (default: 32-bit integers)",
            "variables",
            Style::Lines("x"),
            "x = [0, 100]",
        ),
        Field::new("Bound on loops", "unroll", Style::Line, "8"),
    ],
    keys: &[schema_of::<SubjectKeys>, schema_of::<VariableKeys>, schema_of::<Keys>],
    load,
    draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The first input, as a list of arguments. The default is "None" where allowed, else 0, false or [].
    start: Option<WrittenInput>,
    /// Whether each condition is a clause of its own. By default a whole decision is one.
    #[serde(default)]
    split_conditions: bool,
}

struct Concolic {
    subject: Subject,
    setup: Setup,
    found: Arc<Exploration>,
    other_count: OnceLock<Option<usize>>,
}

fn load(reading: &Reading) -> Loaded {
    let (keys, mut subject): (Keys, _) = (reading.document.read()?, Subject::read(reading, &[])?);
    let start = match &keys.start {
        Some(written) => {
            follow_start(&mut subject.domain, written, &reading.document.read()?);
            read_input(&subject.domain, written).map_err(|fault| fault.at(key!["start"]))?
        }
        None => subject.domain.simplest(),
    };
    subject.runs(&start)?;
    let setup = Setup {
        code: subject.code.clone(),
        module: Module::clone(&subject.module),
        domain: subject.domain.clone(),
        unroll: subject.unroll,
        splits_conditions: keys.split_conditions,
    };
    let found = Arc::new(setup.explore(&[start], &mut Budget::whole(reading.progress)));
    reading.progress.check()?;
    Ok(Box::new(Concolic { subject, setup, found, other_count: OnceLock::new() }))
}

/// A parameter that `variables` leaves out is a truth value or a list if it starts as one.
fn follow_start(domain: &mut Domain, start: &WrittenInput, declared: &VariableKeys) {
    let Shape::List(arguments) = start else { return };
    let pairs = domain.variables.iter_mut().zip(arguments);
    for (variable, argument) in pairs.filter(|(variable, _)| !declared.variables.contains_key(&variable.name))
    {
        match argument {
            Shape::List(items) => {
                variable.sort = Sort::List { items: Interval::INT32, max_length: items.len().clamp(3, 100) }
            }
            Shape::Word(word) if matches!(Argument::read(&word.text), Some(Argument::Bool(_))) => {
                variable.sort = Sort::Bool
            }
            _ => {}
        }
    }
}

fn start_value(input: &[Argument]) -> toml_edit::Value {
    edit::list(input.iter().map(|argument| match argument {
        Argument::None => "None".into(),
        Argument::Bool(truth) => (*truth).into(),
        Argument::Int(value) => (*value).into(),
        Argument::List(items) => edit::list(items.iter().copied()),
    }))
}

impl Concolic {
    fn start(&self) -> &[Argument] {
        &self.found.rounds[0].input
    }
}

impl Problem for Concolic {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let lead = "Find an input for every path. Concolic testing runs a concrete input, writes down the \
                        condition of its path in symbols, negates one clause, and has a solver find the next input.";
            let clause = if self.setup.splits_conditions { "each condition" } else { "a whole decision" };
            Step::new("The problem")
                .lead(lead)
                .say(format!("Here {}. The first input is {}, and {clause} is one clause.", self.subject.ranges(), self.subject.call(self.start())))
                .figure(self.subject.figure_at(0))
        });
        let (found, inputs) = self.ask_rounds(sheet);
        self.sum_up(sheet, &found, inputs);
        sheet.knobs(|| {
            let splits = Control::Switch(self.setup.splits_conditions);
            let own = [
                Knob::new("Each condition is a clause", key!["split_conditions"], splits).convention(),
                Knob::new(
                    "First input",
                    key!["start"],
                    Control::Line(format!("[{}]", join(self.start(), ", "))),
                )
                .with(self.subject.declarations()),
            ];
            own.map(Knob::given).into_iter().chain(self.subject.knobs())
        });
    }

    /// A few paths, all found, and a clause whose negation is infeasible or takes a value far from the start.
    fn is_instructive(&self) -> bool {
        let found = &self.found;
        let has_dead_end =
            found.attempts.iter().any(|it| it.result == Side::Infeasible && !found.is_silent(it.edge.0));
        found.gaps.is_empty()
            && (3..=7).contains(&found.rounds.len())
            && (has_dead_end || found.rounds.len() > 3 || self.subject.line_count() < 8)
    }

    /// Other constants and another start, with as many paths as before.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let code = Renumbering::new(&self.subject.code, wording, dice).apply(&self.subject.code);
        let (domain, mut start) = (self.subject.domain.clone(), self.start().to_vec());
        for (variable, argument) in
            domain.variables.iter().zip(&mut start).filter(|_| !wording.contains("start"))
        {
            if let (Sort::Int(range), Argument::Int(value)) = (variable.sort, &mut *argument) {
                *value = range.nearest(*value + dice.within(-2..=3));
            }
        }
        let Ok(module) = parse(&code) else { return vec![] };
        let varied = Setup { code: code.clone(), module, domain, ..self.setup };
        let found =
            varied.explore(std::slice::from_ref(&start), &mut Budget::part(100, &Progress::default()));
        let shape = |found: &Exploration| (found.rounds.len(), found.attempts.len(), found.gaps.clone());
        let edits = [Edit::set(key!["code"], code), Edit::set(key!["start"], start_value(&start))];
        if shape(&found) == shape(&self.found) { edits.into() } else { vec![] }
    }
}

fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let start = [0; 2].map(|_| dice.within(0..=difficulty.pick(0, 3, 3)));
    let splits = difficulty == Difficulty::Hard && dice.chance(0.5);
    let mut writer = Branching::new(dice, style);
    let (code, [x, y, _]) = (writer.code(difficulty, "return 2"), writer.names);
    format!(
        "\nstart = {start:?}  # the first input\nsplit_conditions = {splits}  # true makes each condition a clause of its \
         own\nunroll = 8  # the bound on loops\n\n# Also \"bool\", or {{ list = [0, 9], max_length = 3, optional = true \
         }}.\nvariables = {{ {x} = [-50, 50], {y} = [-50, 50] }}\n\ncode = '''\n{code}'''\n"
    )
}
