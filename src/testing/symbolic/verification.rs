//! Bounded model checking: one formula for each way in which a function can fail.

use super::contract::{Breach, Contract, Replay};
use super::formulas::Formulas;
use super::machine::{Machine, Why};
use super::replay::{Replayer, try_inputs};
use super::{Finding, Gap};
use crate::testing::domain::Argument;
use crate::testing::solver::{Budget, Term};
use indexmap::IndexMap;
use std::collections::BTreeMap;

crate::named_choices! {
    Verdict { Fails "fails" Holds "holds" HoldsWithinBound "holds-within-bound" Unknown "unknown" }
}

pub struct Verification {
    pub verdict: Verdict,
    pub counterexample: Option<Vec<Argument>>,
    pub ways: Vec<Way>,
    /// Any of the ways, and any input that goes beyond the bound.
    pub failure: Term,
    pub beyond_bound: Term,
    /// What the formula leaves out, with an input that it happens to.
    pub gap: Option<(Gap, Option<Vec<Argument>>)>,
    /// Whether the verdict comes from running inputs, where the solver could not give one.
    pub is_by_running: bool,
    /// Whether no input meets `requires`.
    pub is_vacuous: bool,
    /// Whether the bound can matter.
    pub has_loops: bool,
    /// For each line, its variable if it assigns one, and its term when it first ran.
    pub notes: BTreeMap<usize, (Option<String>, Term)>,
    pub formulas: Formulas,
}

pub struct Way {
    pub breach: Breach,
    pub condition: Term,
    pub finding: Finding,
}

impl Contract {
    /// `spare` pays for running inputs, if it comes to that.
    pub fn verify(&self, unroll: usize, budget: &mut Budget, spare: &mut Budget) -> Verification {
        let mut formulas = Formulas::new(&self.code, &self.module, &self.domain);
        let unknowns = &formulas.unknowns;
        let mut machine = Machine::new(std::mem::take(&mut formulas.terms), unroll, budget);
        let (allowed, breaches) = self.execute(&mut machine, unknowns);
        let mut guards: IndexMap<Breach, Vec<Term>> = IndexMap::new();
        for (breach, guard) in machine.stops.iter().filter_map(|stop| Some((stop.breach()?, stop.guard))) {
            guards.entry(breach).or_default().push(guard);
        }
        guards.extend(breaches.into_iter().map(|(breach, guard, _)| (breach, vec![guard])));
        let (replayer, mut ways, mut counterexample) = (Replayer::new(&self.module), vec![], None);
        let count = guards.len();
        for (at, (breach, guards)) in guards.into_iter().enumerate() {
            let condition = machine.terms.any(guards.into_iter().rev());
            let parts = if counterexample.is_some() { 30 } else { (count - at).min(2) };
            let finding = match machine.find(condition, unknowns, parts) {
                Finding::Found(input) if !self.replay_with(&replayer, &input, spare).fails() => {
                    Finding::Unknown
                }
                finding => finding,
            };
            if let (Finding::Found(input), None) = (&finding, &counterexample) {
                counterexample = Some(input.clone());
            }
            ways.push(Way { breach, condition, finding });
        }
        let gap = match () {
            () if counterexample.is_some() => None,
            () if ways.iter().any(|way| way.finding == Finding::Unknown) => Some((Gap::Spent, None)),
            () => machine.open_gap(unknowns),
        };
        let mut verdict = match (&counterexample, &gap) {
            (Some(_), _) => Verdict::Fails,
            (_, None) => Verdict::Holds,
            (_, Some((Gap::Cut(_), _))) => Verdict::HoldsWithinBound,
            _ => Verdict::Unknown,
        };
        let mut is_by_running = false;
        if verdict == Verdict::Unknown {
            let fails = |input: &[Argument], budget: &mut Budget| {
                Some(self.replay_with(&replayer, input, budget))
                    .filter(|it| *it != Replay::Undecided)
                    .map(|it| it.fails())
            };
            let suspect =
                gap.iter().flat_map(|(_, input)| input).find(|input| fails(input, spare) == Some(true));
            (verdict, counterexample) =
                match suspect.cloned().map_or_else(|| try_inputs(&self.domain, spare, fails), Finding::Found)
                {
                    Finding::Found(input) => (Verdict::Fails, Some(input)),
                    Finding::None => (Verdict::Holds, None),
                    _ => (Verdict::Unknown, None),
                };
            is_by_running = verdict != Verdict::Unknown;
        }
        let is_vacuous = gap.is_none()
            && self.specification.requires.is_some()
            && machine.find(allowed, unknowns, 10) == Finding::None;
        let failure = machine.terms.any(ways.iter().map(|way| way.condition));
        let beyond_bound = machine
            .terms
            .any(machine.stops.iter().filter(|stop| stop.why == Why::Cut).map(|stop| stop.guard));
        let notes =
            machine.notes.into_iter().map(|(line, note)| (line, (note.variable, note.term))).collect();
        let has_loops = machine.has_repeated;
        formulas.terms = machine.terms;
        Verification {
            verdict,
            counterexample,
            ways,
            failure,
            beyond_bound,
            gap,
            is_by_running,
            is_vacuous,
            has_loops,
            notes,
            formulas,
        }
    }

    /// The least bound that gives `verdict`, which `unroll` does. Below it the verdict is
    /// `holds-within-bound`. `None` if the solver leaves that open.
    pub fn least_bound(&self, verdict: Verdict, unroll: usize, budget: &mut Budget) -> Option<usize> {
        let (mut low, mut high) = (0, unroll);
        while low < high {
            let middle = (low + high) / 2;
            let found = self.verify(middle, budget, &mut Budget::part(20, &Default::default()));
            match found.verdict {
                _ if found.is_by_running => return None,
                Verdict::HoldsWithinBound => low = middle + 1,
                same if same == verdict => high = middle,
                _ => return None,
            }
        }
        Some(low)
    }
}
