//! Checking loop invariants: on entry, after a turn, and for what follows the loop.

use super::Gap;
use super::contract::{Breach, Contract, invariant_name};
use super::formulas::{Formulas, slot};
use super::leaps::Ending;
use super::machine::{Invariant, Machine, Snapshot};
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
    /// Whether an invariant stands in for a loop on the way there, so that no real run need do this.
    pub passes_a_loop: bool,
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
    ending: Ending,
    /// How many visits to loops come before that.
    visits: usize,
}

impl Contract {
    /// Loops without an invariant are unrolled.
    pub fn prove(&self, unroll: usize, budget: &mut Budget) -> Proof {
        let invariant = |&line: &usize| Invariant { line, slot: slot(&self.module, &invariant_name(line)) };
        let invariants: Vec<Invariant> = self.scopes.keys().map(invariant).collect();
        let mut formulas = Formulas::new(&self.code, &self.module, &self.domain);
        let mut machine = Machine::new(std::mem::take(&mut formulas.terms), unroll, budget);
        machine.invariants = &invariants;
        let (_, mut breaches) = self.execute(&mut machine, &formulas.unknowns);
        breaches
            .extend(machine.stops.iter().filter_map(|stop| Some((stop.breach()?, stop.guard, stop.since))));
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

    /// `None` unless the interpreter agrees about the run, and about the invariant in each state.
    fn counterexample(
        &self,
        machine: &mut Machine,
        formulas: &Formulas,
        line: usize,
        case: Case,
        mut model: Model,
    ) -> Option<Counterexample> {
        let input = formulas.unknowns.input(&machine.terms, &mut model);
        let is_made = |&at: &usize| model.holds(&machine.terms, machine.visits[at].start.state.guard);
        let visits: Vec<usize> = (0..case.visits).filter(is_made).collect();
        self.confirms(machine, &mut model, &input, &visits, &case.ending).then_some(())?;
        let last_here = visits.iter().copied().rfind(|&at| machine.visits[at].start.line == line);
        let (start, broken, consequence) = match case.ending {
            Ending::Entry(at) => (None, Some(at), None),
            Ending::Turn(at) if at.line == line => (last_here, Some(at), None),
            Ending::Turn(at) => (last_here, None, Some(Consequence::Outer(at.line))),
            Ending::Breach(breach) => (last_here, None, Some(Consequence::Breach(breach))),
        };
        let holding = start.map(|at| machine.visits[at].start.clone());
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
        let broken = broken.map_or(Some(None), |snapshot| replay(snapshot, false))?;
        Some(Counterexample {
            input,
            holding,
            broken,
            consequence,
            passes_a_loop: visits.last().copied() != start,
        })
    }
}

/// Where `guard` holds and the last loop that an invariant stood in for is on this line.
fn after(terms: &mut Terms, guard: Term, since: Term, line: usize) -> Term {
    let is_it = terms.compare_with(since, Relation::Equal, line);
    terms.and(guard, is_it)
}

fn cases(machine: &mut Machine, line: usize, breaches: &[(Breach, Term, Term)]) -> [Vec<Case>; 3] {
    let mut cases = [vec![], vec![], vec![]];
    for (breach, guard, since) in breaches {
        let formula = after(&mut machine.terms, *guard, *since, line);
        cases[2].push(Case { formula, ending: Ending::Breach(breach.clone()), visits: machine.visits.len() });
    }
    for obligation in &machine.obligations {
        let (at, broken) = (obligation.at.clone(), obligation.broken);
        let (check, formula, ending) = match (at.line == line, obligation.is_after_turn) {
            (true, false) => (0, broken, Ending::Entry(at)),
            (true, true) => (1, broken, Ending::Turn(at)),
            (false, true) => (2, after(&mut machine.terms, broken, obligation.since, line), Ending::Turn(at)),
            (false, false) => continue,
        };
        cases[check].push(Case { formula, ending, visits: obligation.visits });
    }
    cases
}
