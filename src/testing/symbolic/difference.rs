//! Whether two versions of a program can be told apart.

use super::Finding;
use super::machine::{Machine, Unknowns, Value, Why};
use super::replay::{MOST_STEPS, Replayer};
use crate::python::{Module, Outcome};
use crate::testing::domain::Domain;
use crate::testing::solver::{Budget, Term, Terms};

/// A version has timed out once it has taken this many times the steps of the original, and more.
const PATIENCE: (u64, u64) = (100, 100_000);

/// An input on which the domain's function gives another outcome in `changed` than in `original`:
/// another value by `==`, another class of exception, or a timeout where the original ends.
pub fn difference(
    original: &Module,
    changed: &Module,
    domain: &Domain,
    unroll: usize,
    budget: &mut Budget,
) -> Finding {
    let mut machine = Machine::new(Terms::default(), unroll, budget);
    let unknowns = Unknowns::new(domain, &mut machine.terms);
    let [first, second] = [original, changed].map(|module| {
        let mark = machine.stops.len();
        machine.state.guard = Term::TRUE;
        machine.load(module);
        let arguments = machine.arguments(&unknowns);
        let value = machine.call_global(module, &domain.function, arguments);
        let raised = machine.stops[mark..].iter().filter(|stop| matches!(stop.why, Why::Raised(_)));
        Ending {
            returns: machine.state.guard,
            value,
            raises: raised.map(|stop| (stop.why.clone(), stop.guard)).collect(),
        }
    });
    let formula = differ(&mut machine, &first, &second);
    let replayers = [original, changed].map(Replayer::new);
    machine.conclude(formula, &unknowns, domain, |input, budget| {
        let call = domain.call(input);
        let expected = replayers[0]
            .run(&call, MOST_STEPS, None, budget)
            .filter(|run| !matches!(run.outcome, Outcome::OutOfSteps))?;
        let found = replayers[1].run(&call, expected.steps * PATIENCE.0 + PATIENCE.1, None, budget)?;
        Some(match (&expected.outcome, &found.outcome) {
            (Outcome::Returned(a), Outcome::Returned(b)) => !a.equals(b),
            (a, b) => a.to_string() != b.to_string(),
        })
    })
}

struct Ending {
    returns: Term,
    value: Value,
    raises: Vec<(Why, Term)>,
}

fn differ(machine: &mut Machine, first: &Ending, second: &Ending) -> Term {
    machine.state.guard = machine.terms.and(first.returns, second.returns);
    let equal = machine.are_equal(&first.value, &second.value);
    let terms = &mut machine.terms;
    let mut ways = vec![terms.unless(machine.state.guard, equal)];
    let classes: indexmap::IndexSet<&Why> =
        first.raises.iter().chain(&second.raises).map(|(why, _)| why).collect();
    for class in classes {
        for (one, other) in [(first, second), (second, first)] {
            let raises =
                terms.any(one.raises.iter().filter(|(why, _)| why == class).map(|(_, guard)| *guard));
            let others = other.raises.iter().filter(|(why, _)| why != class).map(|(_, guard)| *guard);
            let ends_otherwise = terms.any(others.chain([other.returns]));
            ways.push(terms.and(raises, ends_otherwise));
        }
    }
    terms.any(ways)
}
