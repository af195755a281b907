//! Checking loop invariants: on entry, after a turn, and for what follows the loop.

use super::Gap;
use super::contract::{Breach, Contract, invariant_name};
use super::formulas::{Formulas, slot};
use super::machine::{Invariant, Machine, Snapshot, Why};
use super::replay::{MOST_STEPS, Replayer};
use crate::base::words::join;
use crate::testing::domain::Argument;
use crate::testing::solver::{Answer, Budget, Model, Relation, Term, Terms};

crate::named_choices! {
    Standing { NotInitial "not-initial" NotPreserved "not-preserved" TooWeak "too-weak" Proves "proves" Unknown "unknown" }
}

pub struct Proof {
    pub loops: Vec<Checked>,
    /// What the checks leave out, if anything. No invariant is then said to prove anything.
    pub gap: Option<Gap>,
    /// Whether the function can fail without passing any of the loops.
    pub may_fail_outside: bool,
    pub terms: Terms,
}

pub struct Checked {
    pub line: usize,
    pub standing: Standing,
    /// Entry, preservation and exit.
    pub checks: [Check; 3],
}

pub struct Check {
    /// Where the check is broken.
    pub formula: Term,
    pub result: Outcome,
}

pub enum Outcome {
    Passes,
    Fails(Box<Counterexample>),
    Unknown,
}

/// The variables that have values, in Python.
pub type State = Vec<(String, String)>;

pub struct Counterexample {
    pub input: Vec<Argument>,
    /// At the loop's test, where the invariant holds.
    pub holding: Option<State>,
    /// Where it does not.
    pub broken: Option<State>,
    pub consequence: Option<Consequence>,
}

/// What goes wrong although the invariant holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Consequence {
    Breach(Breach),
    /// The invariant of the loop on this line is not kept.
    Outer(usize),
}

/// One way to break a check.
struct Case {
    formula: Term,
    holding: Option<Snapshot>,
    broken: Option<Snapshot>,
    consequence: Option<Consequence>,
}

impl Contract {
    /// Loops without an invariant are unrolled.
    pub fn prove(&self, unroll: usize, budget: &mut Budget) -> Proof {
        let invariant = |&line: &usize| Invariant { line, slot: slot(&self.module, &invariant_name(line)) };
        let invariants: Vec<Invariant> = self.scopes.keys().map(invariant).collect();
        let mut formulas = Formulas::new(&self.code, &self.domain);
        let mut machine = Machine::new(std::mem::take(&mut formulas.terms), unroll, budget);
        machine.invariants = &invariants;
        let (_, mut breaches) = self.execute(&mut machine, &formulas.unknowns);
        breaches.extend(machine.stops.iter().filter_map(|stop| match stop.why {
            Why::Raised(class) => Some((Breach::Raises(stop.line, class.into()), stop.guard, stop.since)),
            Why::Crashed => Some((Breach::Crashes(stop.line), stop.guard, stop.since)),
            _ => None,
        }));
        let gap = machine.open_gap(&formulas.unknowns).map(|(gap, _)| gap);
        let mut loops = vec![];
        for &Invariant { line, .. } in &invariants {
            let checks = cases(&mut machine, line, &breaches)
                .map(|cases| self.check(&mut machine, &formulas, line, cases));
            let failed = checks.iter().position(|check| !matches!(check.result, Outcome::Passes));
            let standing = match failed.map(|at| (at, &checks[at].result)) {
                Some((at, Outcome::Fails(_))) => Standing::ALL[at],
                None if gap.is_none() => Standing::Proves,
                _ => Standing::Unknown,
            };
            loops.push(Checked { line, standing, checks });
        }
        let outside: Vec<Term> =
            breaches.iter().map(|&(_, guard, since)| after(&mut machine.terms, guard, since, 0)).collect();
        let outside = machine.terms.any(outside);
        let may_fail_outside = !machine.terms.solve(outside, machine.budget).is_unsatisfiable();
        Proof { loops, gap, may_fail_outside, terms: machine.terms }
    }

    fn check(&self, machine: &mut Machine, formulas: &Formulas, line: usize, cases: Vec<Case>) -> Check {
        let formula = machine.terms.any(cases.iter().map(|case| case.formula));
        let mut result = Outcome::Passes;
        for case in cases {
            match machine.budget.share(2, |budget| machine.terms.solve(case.formula, budget)) {
                Answer::Satisfiable(model) => match self.counterexample(machine, formulas, line, case, model)
                {
                    Some(found) => return Check { formula, result: Outcome::Fails(Box::new(found)) },
                    None => result = Outcome::Unknown,
                },
                Answer::Unsatisfiable => {}
                Answer::Unknown => result = Outcome::Unknown,
            }
        }
        Check { formula, result }
    }

    /// `None` unless the interpreter agrees about the invariant in each state.
    fn counterexample(
        &self,
        machine: &mut Machine,
        formulas: &Formulas,
        line: usize,
        case: Case,
        mut model: Model,
    ) -> Option<Counterexample> {
        let mut heads = machine.heads.iter().filter(|head| head.line == line && case.consequence.is_some());
        let holding =
            case.holding.or_else(|| heads.rfind(|head| model.holds(&machine.terms, head.guard)).cloned());
        let replayer = Replayer::new(&self.module);
        let mut replay = |snapshot: Snapshot, should_hold: bool| {
            let values: Vec<_> =
                snapshot.arguments.iter().map(|value| machine.shown(&snapshot, value, &mut model)).collect();
            let arguments = join(values.iter().map(|value| value.as_deref().unwrap_or("None")), ", ");
            let run = replayer.run(
                &format!("not {}({arguments})", invariant_name(line)),
                MOST_STEPS,
                None,
                machine.budget,
            )?;
            let state = self.scopes[&line]
                .iter()
                .cloned()
                .zip(values)
                .filter_map(|(name, value)| Some((name, value?)));
            ((run.outcome.to_string() == "False") == should_hold).then(|| Some(state.collect()))
        };
        let holding = holding.map_or(Some(None), |snapshot| replay(snapshot, true))?;
        let broken = case.broken.map_or(Some(None), |snapshot| replay(snapshot, false))?;
        Some(Counterexample {
            input: formulas.unknowns.input(&machine.terms, &mut model),
            holding,
            broken,
            consequence: case.consequence,
        })
    }
}

/// Where `guard` holds and the last loop that an invariant stood in for is on this line.
fn after(terms: &mut Terms, guard: Term, since: Term, line: usize) -> Term {
    let is_it = terms.compare_with(since, Relation::Equal, line);
    terms.and(guard, is_it)
}

fn cases(machine: &mut Machine, line: usize, breaches: &[(Breach, Term, Term)]) -> [Vec<Case>; 3] {
    let (mut cases, mut consequences) = ([vec![], vec![], vec![]], vec![]);
    consequences.extend(
        breaches.iter().map(|(breach, guard, since)| (Consequence::Breach(breach.clone()), *guard, *since)),
    );
    for obligation in &machine.obligations {
        if obligation.at.line == line {
            let (holding, broken) = (obligation.before.clone(), Some(obligation.at.clone()));
            cases[usize::from(holding.is_some())].push(Case {
                formula: obligation.broken,
                holding,
                broken,
                consequence: None,
            });
        } else if obligation.before.is_some() {
            consequences.push((Consequence::Outer(obligation.at.line), obligation.broken, obligation.since));
        }
    }
    for (consequence, guard, since) in consequences {
        let formula = after(&mut machine.terms, guard, since, line);
        cases[2].push(Case { formula, holding: None, broken: None, consequence: Some(consequence) });
    }
    cases
}
