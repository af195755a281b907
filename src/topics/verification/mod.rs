//! `verification`: a program as a formula, bounded model checking, loop invariants and equivalence.

mod checking;
mod generate;
mod invariants;
mod outcome;
mod states;

use super::form::{Field, Style};
use super::shared::code::refused;
use super::shared::code::solving::{Renumbering, Subject, SubjectKeys, as_python, is_mentioned, said};
use super::shared::code::variables::{self, VariableKeys};
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words::{count, or, shorten, suggest};
use crate::base::work::Progress;
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::call::split_outside_brackets;
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::shape::Word;
use crate::testing::domain::{Domain, Interval, Sort};
use crate::testing::solver::Budget;
use crate::testing::symbolic::contract::{Contract, Part, Specification, loops};
use crate::testing::symbolic::invariants::{Proof, Standing};
use crate::testing::symbolic::verification::{Verdict, Verification};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::OnceLock;

/// A longer condition is shown one conjunct to a row.
const LONGEST_LINE: usize = 50;

pub const TOPIC: Topic = Topic {
    kind: "verification",
    name: "Verifying a function",
    about: "A program as a formula: bounded model checking, loop invariants and equivalence",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def double(n):\n    i = total = 0\n    while i < n:\n        i += 1\n        total += 2\n    return total",
        ),
        Field::new(
            "Ranges, one a line (default: 32-bit integers)",
            "variables",
            Style::Lines("x"),
            "n = [-5, 5]",
        ),
        Field::new("Requires", "requires", Style::Text, "n >= 0"),
        Field::new("Ensures", "ensures", Style::Text, "result == 2 * n"),
        Field::new(
            "Invariants, by the loop's line",
            "invariants",
            Style::Lines(""),
            "3: i <= n and total == 2 * i",
        ),
        Field::new("Bound on loops", "unroll", Style::Line, "8"),
    ],
    keys: &[schema_of::<SubjectKeys>, schema_of::<VariableKeys>, schema_of::<Keys>],
    load,
    draft: generate::draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// A Python expression that says which inputs are allowed.
    requires: Option<Word>,
    /// What must hold at the end. `result` is the returned value, and parameters have their entry values.
    ensures: Option<Word>,
    /// Another function in `code` that must give the same result.
    same_as: Option<String>,
    /// A loop's line number = its invariant. `old(x)` is a parameter's entry value, and `turns` counts the turns taken.
    #[serde(default)]
    invariants: IndexMap<String, Word>,
}

struct Verified {
    subject: Subject,
    contract: Contract,
    found: Verification,
    proof: Option<Proof>,
    /// The least bound that gives the verdict, where the bound matters.
    least_bound: Option<usize>,
    /// For a verdict within the bound, the somewhat higher bound that settles it, and how.
    beyond: OnceLock<Option<(usize, Verdict)>>,
}

fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    let same_as = keys.same_as.as_deref().map(str::trim).filter(|name| !name.is_empty());
    let subject = Subject::read(reading, &["crash", same_as.unwrap_or("")])?;
    same_as.map_or(Ok(()), |name| check_other(&subject, name)).map_err(|fault| fault.at(key!["same_as"]))?;
    let expression = |written: &Word| Some(as_python(&written.text)).filter(|text| !text.is_empty());
    let mut specification = Specification {
        requires: keys.requires.as_ref().and_then(expression),
        ensures: keys.ensures.as_ref().and_then(expression),
        same_as: same_as.map(Into::into),
        ..Specification::default()
    };
    for (name, invariant) in &keys.invariants {
        let line = loop_line(&subject, name).map_err(|fault| fault.at(key!["invariants", name]))?;
        specification.invariants.extend(expression(invariant).map(|invariant| (line, invariant)));
    }
    let contract =
        Contract::new(&subject.code, &subject.domain, specification).map_err(|(part, refusal)| {
            let (what, path) = match part {
                Part::Code => return refused(refusal),
                Part::Requires => ("`requires`", key!["requires"]),
                Part::Ensures => ("`ensures`", key!["ensures"]),
                Part::Invariant(line) => ("this invariant", key!["invariants", line]),
            };
            Fault::new(format!("in {what}, {}", refusal.cause), refusal.remedy).at(path)
        })?;
    subject.runs(&subject.domain.simplest())?;
    let verified = Verified::new(subject, contract, &mut Budget::whole(reading.progress), reading.progress);
    reading.progress.check()?;
    Ok(Box::new(verified))
}

fn check_other(subject: &Subject, name: &str) -> Result<(), Fault> {
    let (entry, wanted) = (&subject.domain.function, subject.domain.variables.len());
    match Domain::of(&subject.module, name) {
        Some(other) if other.variables.len() == wanted => Ok(()),
        Some(_) => Err(Fault::new(
            format!("`{name}` does not take {}, as `{entry}` does", count(wanted, "parameter")),
            "give both the same parameters",
        )),
        None if subject.module.functions.len() < 2 => {
            Err(Fault::new(format!("the code has no function `{name}`"), "add it to `code`"))
        }
        None => {
            let others = subject.module.functions.iter().map(String::as_str).filter(|other| other != entry);
            Err(Fault::new(format!("the code has no function `{name}`"), suggest(name, others)))
        }
    }
}

fn loop_line(subject: &Subject, name: &str) -> Result<usize, Fault> {
    let lines: Vec<usize> = loops(&subject.module).into_iter().map(|(line, _)| line).collect();
    name.to_lowercase()
        .trim()
        .trim_start_matches("line")
        .trim_start_matches('l')
        .trim()
        .parse()
        .ok()
        .filter(|line| lines.contains(line))
        .ok_or_else(|| {
            let remedy = if lines.is_empty() {
                "remove it: the code has no loop".into()
            } else {
                format!("use the line of a `while` or `for`: {}", or(&lines))
            };
            Fault::new(format!("no loop starts on line {name} of the code"), remedy)
        })
}

impl Verified {
    fn new(subject: Subject, contract: Contract, budget: &mut Budget, progress: &Progress) -> Self {
        let (unroll, has_invariants) = (subject.unroll, !contract.specification.invariants.is_empty());
        let found = budget.share(1 + usize::from(has_invariants), |budget| {
            contract.verify(unroll, budget, &mut Budget::part(6, progress))
        });
        let mut proof = has_invariants.then(|| contract.prove(unroll, budget));
        // A real failure that the checks miss comes from a value beyond 32 bits.
        if let Some(proof) =
            proof.as_mut().filter(|proof| found.verdict == Verdict::Fails && !proof.may_fail_outside)
            && proof.loops.iter().all(|checked| checked.standing == Standing::Proves)
        {
            proof.loops.iter_mut().for_each(|checked| checked.standing = Standing::TooWeak);
        }
        let is_settled = matches!(found.verdict, Verdict::Fails | Verdict::Holds)
            && found.has_loops
            && !found.is_by_running;
        let least_bound = is_settled
            .then(|| budget.share(4, |budget| contract.least_bound(found.verdict, unroll, budget)))
            .flatten();
        Self { subject, contract, found, proof, least_bound, beyond: OnceLock::new() }
    }

    fn standings(&self) -> Vec<Standing> {
        self.proof.iter().flat_map(|proof| &proof.loops).map(|checked| checked.standing).collect()
    }

    /// What is assumed and what must be shown.
    fn specification_figure(&self) -> Figure {
        let specification = &self.contract.specification;
        let row =
            |name: &str, text: &str| Row::new([Cell::new(name, Role::Heading), shorten(text, 120).into()]);
        let mut rows: Vec<Row> =
            self.subject.domain.variables.iter().map(|it| row(&it.name, &it.describe())).collect();
        let stated = [
            ("requires", &specification.requires),
            ("ensures", &specification.ensures),
            ("same as", &specification.same_as),
        ];
        let lines = |name: &str, text: &str| {
            let conjuncts =
                if text.len() > LONGEST_LINE { split_outside_brackets(text, &[" and "]) } else { vec![text] };
            let line = |(at, conjunct)| row(if at == 0 { name } else { "  and" }, conjunct);
            conjuncts.into_iter().enumerate().map(line).collect::<Vec<_>>()
        };
        rows.extend(
            stated.into_iter().filter_map(|(name, text)| Some(lines(name, text.as_ref()?))).flatten(),
        );
        rows.extend(self.found.has_loops.then(|| row("unroll", &count(self.subject.unroll, "turn"))));
        for (&line, invariant) in &specification.invariants {
            let gated =
                |row: Row| if self.can_be_sought() { row.after(&invariants::sought(line)) } else { row };
            rows.extend(lines(&format!("line {line}"), invariant).into_iter().map(gated));
        }
        Figure::new("Specification", Table::bare(rows))
    }

    /// What counts as a failure, to follow "whether".
    fn claim(&self) -> String {
        let (specification, function) = (&self.contract.specification, &self.subject.domain.function);
        said(&match (&specification.ensures, &specification.same_as) {
            (_, Some(other)) => format!("{function} always gives the same result as {other}"),
            (Some(ensures), _) => format!("{function} always ends with {ensures}"),
            _ => format!("{function} never fails"),
        })
    }

    fn knobs(&self) -> Vec<Knob> {
        let specification = &self.contract.specification;
        let line = |label: &str, path, text: Option<&String>| {
            Knob::new(label, path, Control::Line(text.cloned().unwrap_or_default()))
        };
        let stated = [
            line("Requires", key!["requires"], specification.requires.as_ref()).given(),
            line("Ensures", key!["ensures"], specification.ensures.as_ref()).given(),
        ];
        let invariants = loops(&self.subject.module).into_iter().map(|(at, _)| {
            let knob = line(
                &format!("Invariant of line {at}"),
                key!["invariants", at],
                specification.invariants.get(&at),
            );
            Knob { is_given: !self.can_be_sought(), ..knob }
        });
        self.subject.knobs().chain(stated).chain(invariants).collect()
    }
}

impl Problem for Verified {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            Step::new("The problem")
                .lead(format!(
                    "Tests try a few inputs. A solver can decide, for all of them at once, whether {}.",
                    self.claim()
                ))
                .say("A failed assert, any other exception and a call of crash() all count as failures.")
                .figures([self.subject.figure_at(0), self.specification_figure()])
        });
        self.ask_verdict(sheet);
        self.ask_counterexample(sheet);
        self.ask_least_bound(sheet);
        self.ask_invariants(sheet);
        self.conclude(sheet);
        sheet.knobs(|| self.knobs());
    }

    /// The solver decides it, and a failure takes more than the simplest input.
    fn is_instructive(&self) -> bool {
        let found = &self.found;
        let is_decided = found.verdict != Verdict::Unknown
            && !found.is_by_running
            && !self.standings().contains(&Standing::Unknown);
        is_decided && !found.is_vacuous && found.counterexample != Some(self.subject.domain.simplest())
    }

    /// Other constants and ranges, with the same verdicts as before.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let renumbering = Renumbering::new(&self.subject.code, wording, dice);
        let (code, mut specification) =
            (renumbering.apply(&self.subject.code), self.contract.specification.clone());
        let mut edits = vec![Edit::set(key!["code"], &code)];
        let invariants =
            specification.invariants.iter_mut().map(|(line, text)| (key!["invariants", line], Some(text)));
        let stated = [
            (key!["requires"], specification.requires.as_mut()),
            (key!["ensures"], specification.ensures.as_mut()),
        ];
        for (path, text) in
            stated.into_iter().chain(invariants).filter_map(|(path, text)| Some((path, text?)))
        {
            *text = renumbering.apply(text);
            edits.push(Edit::set(path, &*text));
        }
        let mut domain = self.subject.domain.clone();
        for variable in &mut domain.variables {
            if let Sort::Int(range) | Sort::List { items: range, .. } = &mut variable.sort
                && *range != Interval::INT32
                && !is_mentioned(range.high, wording)
            {
                range.high = (range.high + dice.within(-1..=2)).clamp(range.low, Interval::FARTHEST);
                edits.extend(
                    variables::written(variable)
                        .parse::<toml_edit::Value>()
                        .map(|value| Edit::set(key!["variables", variable.name], value)),
                );
            }
        }
        let Ok(varied) = Contract::new(&code, &domain, specification) else { return vec![] };
        let budget = || Budget::part(10, &Progress::default());
        let standings = || {
            varied
                .prove(self.subject.unroll, &mut budget())
                .loops
                .iter()
                .map(|checked| checked.standing)
                .collect::<Vec<_>>()
        };
        let is_alike = varied.verify(self.subject.unroll, &mut budget(), &mut budget()).verdict
            == self.found.verdict
            && (self.proof.is_none() || standings() == self.standings());
        if is_alike { edits } else { vec![] }
    }
}
