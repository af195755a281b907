//! Gates as clauses of a SAT solver, each gate made once.

use super::Budget;
use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use std::cell::Cell;
use std::collections::HashMap;

/// Making a gate takes about as long as this many propagations.
pub const GATE_WORK: usize = 16;
/// The solver comes back to look at the budget after this much of its own work.
const SLICE: usize = 100_000;
const CONFLICT_WORK: usize = 60;

pub struct Circuit {
    solver: Solver<Pause>,
    pub truth: Lit,
    gates: HashMap<(Gate, [Lit; 3]), Lit>,
    gates_paid_for: usize,
    propagations_paid_for: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And,
    Xor,
    Select,
}

/// Counts decisions and conflicts.
#[derive(Default)]
struct Pause {
    work: Cell<usize>,
    slice: usize,
}

impl Callbacks for Pause {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        *self.work.get_mut() += if matches!(kind, ClauseKind::Learnt) { CONFLICT_WORK } else { 0 };
    }

    fn stop(&self) -> bool {
        self.work.set(self.work.get() + 1);
        self.work.get() > self.slice
    }
}

impl Circuit {
    pub fn new() -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Pause::default());
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { solver, truth, gates: HashMap::new(), gates_paid_for: 0, propagations_paid_for: 0 }
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    pub fn input(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn require(&mut self, clause: &[Lit]) {
        self.solver.add_clause_reuse(&mut clause.to_vec());
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match () {
            () if a == self.truth || a == b => b,
            () if b == self.truth => a,
            () if a == !self.truth || b == !self.truth || a == !b => !self.truth,
            () => self.gate(Gate::And, [a.min(b), a.max(b), a.min(b)]),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let is_flipped = a.sign() != b.sign();
        let [a, b] = [a, b].map(|lit| Lit::new(lit.var(), true));
        let (a, b) = (a.min(b), a.max(b));
        let plain = match () {
            () if a == b => !self.truth,
            () if a == self.truth => !b,
            () => self.gate(Gate::Xor, [a, b, a]),
        };
        if is_flipped { !plain } else { plain }
    }

    pub fn select(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let truth = self.truth;
        match () {
            () if then == otherwise || condition == truth => then,
            () if condition == !truth => otherwise,
            () if then == truth || then == condition => self.or(condition, otherwise),
            () if then == !truth || then == !condition => self.and(!condition, otherwise),
            () if otherwise == truth || otherwise == !condition => self.or(!condition, then),
            () if otherwise == !truth || otherwise == condition => self.and(condition, then),
            () => self.gate(Gate::Select, [condition, then, otherwise]),
        }
    }

    fn gate(&mut self, gate: Gate, inputs @ [a, b, c]: [Lit; 3]) -> Lit {
        if let Some(&known) = self.gates.get(&(gate, inputs)) {
            return known;
        }
        let out = self.input();
        let clauses: &[&[Lit]] = match gate {
            Gate::And => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Select => {
                &[&[!a, !b, out], &[!a, b, !out], &[a, !c, out], &[a, c, !out], &[!b, !c, out], &[b, c, !out]]
            }
        };
        clauses.iter().for_each(|clause| self.require(clause));
        self.gates.insert((gate, inputs), out);
        out
    }

    /// Charges for the gates made since the last call.
    pub fn pay(&mut self, budget: &mut Budget) -> bool {
        let paid = std::mem::replace(&mut self.gates_paid_for, self.gates.len());
        budget.spend((self.gates.len() - paid) * GATE_WORK)
    }

    /// Whether the clauses can all hold, unless the budget runs out first.
    pub fn solve(&mut self, budget: &mut Budget) -> Option<bool> {
        while self.pay(budget) {
            // A conflict costs more in a larger circuit.
            let slice = (SLICE / (1 + self.gates.len() / 5000)).min(budget.left() / 4) + 200;
            *self.solver.cb_mut() = Pause { work: Cell::new(0), slice };
            let result = self.solver.solve_limited(&[]);
            let paid = std::mem::replace(&mut self.propagations_paid_for, self.solver.num_propagations());
            budget.spend((self.propagations_paid_for - paid) as usize + 2 * self.solver.cb().work.get());
            if result != lbool::UNDEF {
                return Some(result == lbool::TRUE);
            }
        }
        None
    }

    /// After the clauses have been satisfied.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}
