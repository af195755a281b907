//! Refuting a formula by linear algebra, without looking at bits.
//!
//! The SAT solver picks a truth value for each comparison. Fourier-Motzkin elimination then looks
//! for a contradiction among them, taking each product for an unknown of its own, and the solver is
//! told to avoid that one. It can only refute: where it finds no contradiction, it gives up.

use super::circuit::Circuit;
use super::term::{Node, Term, Terms};
use super::{Bounds, Budget, Relation};
use batsat::Lit;
use indexmap::{IndexMap, IndexSet};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::{BTreeMap, HashMap};

const MOST_ROWS: usize = 2000;

/// `Σ coefficient × column + constant >= 0`, and the choices from which it follows.
#[derive(Clone)]
struct Row {
    coefficients: Vec<(usize, i128)>,
    constant: i128,
    reasons: Vec<Lit>,
}

struct Skeleton<'a> {
    terms: &'a Terms,
    circuit: Circuit,
    lits: HashMap<Term, Lit>,
    /// For each sum, whether it is at least 0 and whether it is at least 1.
    rows: IndexMap<(Term, i128), (Lit, Option<Row>)>,
    columns: IndexSet<Vec<Term>>,
    /// For each choice, the equations with its two sides.
    sides: HashMap<Term, [Term; 2]>,
}

pub fn refutes(terms: &mut Terms, formula: Term, ranges: &[Bounds], budget: &mut Budget) -> bool {
    let (mut sides, mut roots) = (HashMap::new(), vec![formula]);
    for term in terms.cone(&[formula]) {
        if let Node::Choice(_, then, otherwise) = *terms.node(term) {
            let equations =
                [then, otherwise].map(|side| terms.compare_as_written(term, Relation::Equal, side));
            roots.extend(equations);
            sides.insert(term, equations);
        }
    }
    let (cone, mut bounds) = (terms.cone(&roots), HashMap::new());
    let (lits, rows, columns) = Default::default();
    let mut skeleton = Skeleton { terms, circuit: Circuit::new(), lits, rows, columns, sides };
    for &term in &cone {
        bounds.insert(term, Bounds::of(terms.node(term), |operand| &bounds[&operand], ranges));
        skeleton.encode(term);
    }
    skeleton.circuit.require(&[skeleton.lits[&formula]]);
    let extent = |factors: &Vec<Term>| {
        let product = Node::Sum([(factors.clone(), 1.into())].into());
        let Bounds { low, high } = Bounds::of(&product, |factor| &bounds[&factor], ranges);
        [low.to_i128(), high.to_i128()]
    };
    let extents: Vec<_> = skeleton.columns.iter().map(extent).collect();
    loop {
        match skeleton.circuit.solve(budget) {
            Some(true) if budget.spend(cone.len()) => {}
            other => return other == Some(false),
        }
        let Some(reasons) = contradiction(skeleton.chosen_rows(formula), &extents, budget) else {
            return false;
        };
        skeleton.circuit.require(&reasons.into_iter().map(|reason| !reason).collect::<Vec<_>>());
    }
}

impl Skeleton<'_> {
    fn encode(&mut self, term: Term) {
        let lit = match *self.terms.node(term) {
            Node::True => self.circuit.truth,
            Node::Flag(_) => self.circuit.input(),
            Node::Not(inner) => !self.lits[&inner],
            Node::And(a, b) => self.circuit.and(self.lits[&a], self.lits[&b]),
            Node::NonNegative(sum) => self.at_least(sum, 0),
            Node::Zero(sum) => {
                let (natural, positive) = (self.at_least(sum, 0), self.at_least(sum, 1));
                self.circuit.require(&[!positive, natural]);
                self.circuit.and(natural, !positive)
            }
            _ => return,
        };
        self.lits.insert(term, lit);
    }

    /// A sum whose numbers are too large has no row, which only makes a refutation less likely.
    fn at_least(&mut self, sum: Term, least: i128) -> Lit {
        let entry = self.rows.entry((sum, least)).or_insert_with(|| {
            let mut polynomial = self.terms.polynomial(sum);
            let constant = polynomial.remove(&vec![]).unwrap_or_default().to_i64();
            let coefficients: Option<BTreeMap<usize, i128>> = polynomial
                .into_iter()
                .map(|(factors, coefficient)| {
                    Some((self.columns.insert_full(factors).0, coefficient.to_i64()?.into()))
                })
                .collect();
            let row = coefficients.zip(constant).map(|(coefficients, constant)| Row {
                coefficients: coefficients.into_iter().collect(),
                constant: i128::from(constant) - least,
                reasons: vec![],
            });
            (self.circuit.input(), row)
        });
        entry.0
    }

    /// The comparisons on which the truth of the formula rests, as the SAT solver has chosen them.
    fn chosen_rows(&self, formula: Term) -> Vec<Row> {
        let (mut waiting, mut seen, mut rows) = (vec![formula], IndexSet::new(), vec![]);
        let is_true = |term: Term| self.circuit.value(self.lits[&term]);
        let as_chosen = |lit: Lit| if self.circuit.value(lit) { lit } else { !lit };
        while let Some(term) = waiting.pop() {
            match *self.terms.node(term) {
                _ if !seen.insert(term) => {}
                Node::And(a, b) if !is_true(term) => waiting.push(if is_true(a) { b } else { a }),
                Node::NonNegative(sum) | Node::Zero(sum) => {
                    let is_equation = matches!(self.terms.node(term), Node::Zero(_));
                    for least in 0..=i128::from(is_equation) {
                        let (lit, row) = &self.rows[&(sum, least)];
                        rows.extend(
                            row.iter().map(|row| row.stated(self.circuit.value(*lit), as_chosen(*lit))),
                        );
                    }
                    waiting.push(sum);
                }
                Node::Choice(condition, then, otherwise) => {
                    let side = usize::from(!is_true(condition));
                    if let Node::Zero(sum) = *self.terms.node(self.sides[&term][side]) {
                        let reason = as_chosen(self.lits[&condition]);
                        for least in [0, 1] {
                            rows.extend(
                                self.rows[&(sum, least)].1.iter().map(|row| row.stated(least == 0, reason)),
                            );
                        }
                    }
                    waiting.extend([condition, [then, otherwise][side]]);
                }
                ref node => waiting.extend(node.operands()),
            }
        }
        rows
    }
}

impl Row {
    /// The row or its opposite, for this reason.
    fn stated(&self, holds: bool, reason: Lit) -> Self {
        let sign = if holds { 1 } else { -1 };
        Self {
            coefficients: self.coefficients.iter().map(|&(column, value)| (column, sign * value)).collect(),
            constant: sign * self.constant - i128::from(!holds),
            reasons: vec![reason],
        }
    }

    fn coefficient(&self, column: usize) -> i128 {
        self.coefficients.iter().find(|(own, _)| *own == column).map_or(0, |(_, value)| *value)
    }

    /// The least (0) or the greatest (1) value of the left side.
    fn extreme(&self, end: usize, extents: &[[Option<i128>; 2]]) -> Option<i128> {
        self.coefficients.iter().try_fold(self.constant, |sum, &(column, value)| {
            sum.checked_add(extents[column][end ^ usize::from(value < 0)]?.checked_mul(value)?)
        })
    }

    /// Adds multiples of two rows so that the column cancels, and rounds as integers allow.
    fn cancel(&self, other: &Self, column: usize) -> Option<Self> {
        let (mut sum, mut constant) = (BTreeMap::<usize, i128>::new(), 0_i128);
        for (row, times) in [(self, other.coefficient(column).abs()), (other, self.coefficient(column).abs())]
        {
            constant = constant.checked_add(row.constant.checked_mul(times)?)?;
            for &(column, value) in &row.coefficients {
                *sum.entry(column).or_default() += value * times;
            }
        }
        let divisor = sum.values().fold(0, |divisor: i128, value| divisor.gcd(value)).max(1);
        let reduced =
            sum.into_iter().filter(|(_, value)| *value != 0).map(|(column, value)| (column, value / divisor));
        let mut reasons = [&self.reasons[..], &other.reasons].concat();
        reasons.sort_unstable();
        reasons.dedup();
        let row = Self { coefficients: reduced.collect(), constant: constant.div_euclid(divisor), reasons };
        row.coefficients.iter().all(|(_, value)| value.abs() < 1 << 60).then_some(row)
    }
}

/// The reasons for some rows that cannot all hold.
fn contradiction(mut rows: Vec<Row>, extents: &[[Option<i128>; 2]], budget: &mut Budget) -> Option<Vec<Lit>> {
    loop {
        let is_impossible = |row: &&Row| row.extreme(1, extents).is_some_and(|most| most < 0);
        if let Some(row) = rows.iter().filter(is_impossible).min_by_key(|row| row.reasons.len()) {
            return Some(row.reasons.clone());
        }
        rows.retain(|row| row.extreme(0, extents).is_none_or(|least| least < 0));
        rows.sort_by(|a, b| {
            (&a.coefficients, a.constant, a.reasons.len()).cmp(&(
                &b.coefficients,
                b.constant,
                b.reasons.len(),
            ))
        });
        rows.dedup_by(|weaker, kept| weaker.coefficients == kept.coefficients);
        let mut signs = BTreeMap::<usize, [usize; 2]>::new();
        for &(column, value) in rows.iter().flat_map(|row| &row.coefficients) {
            signs.entry(column).or_default()[usize::from(value < 0)] += 1;
        }
        let (column, [above, below]) = signs.into_iter().min_by_key(|(_, [above, below])| above * below)?;
        if rows.len() + above * below > MOST_ROWS
            || !budget.spend(2 * rows.len() + 4 * (above + 1) * (below + 1))
        {
            return None;
        }
        let mut involved: Vec<Row> = rows.extract_if(.., |row| row.coefficient(column) != 0).collect();
        for (sign, end) in [1, -1].into_iter().zip(extents[column]) {
            let constant = end.and_then(|end| end.checked_mul(-sign));
            involved.extend(constant.map(|constant| Row {
                coefficients: vec![(column, sign)],
                constant,
                reasons: vec![],
            }));
        }
        let (lower, upper): (Vec<_>, Vec<_>) = involved.iter().partition(|row| row.coefficient(column) > 0);
        rows.extend(lower.iter().flat_map(|a| upper.iter().filter_map(|b| a.cancel(b, column))));
    }
}
