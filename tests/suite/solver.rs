//! The solver against trying every value.

use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::testing::solver::{Answer, Bitwise, Bounds, Budget, Relation, Term, Terms};
use num_integer::Integer;

/// A term, and its value at every point of a grid.
type Tabled = (Term, Vec<i128>);

type Holds = fn(&i128, &i128) -> bool;

struct Maker {
    dice: Dice,
    terms: Terms,
    unknowns: Vec<Tabled>,
}

fn zipped(a: &Tabled, b: &Tabled, apply: impl Fn(i128, i128) -> i128) -> Vec<i128> {
    a.1.iter().zip(&b.1).map(|(&a, &b)| apply(a, b)).collect()
}

impl Maker {
    fn number(&mut self, depth: usize) -> Tabled {
        if depth == 0 || self.dice.chance(0.25) {
            let value = self.dice.within(-9..=9);
            let constant = (self.terms.constant(value), vec![value.into(); self.unknowns[0].1.len()]);
            return if self.dice.chance(0.35) { constant } else { self.dice.pick(&self.unknowns).clone() };
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 1));
        let terms = &mut self.terms;
        match self.dice.below(13) {
            0..3 => (terms.add(a.0, b.0), zipped(&a, &b, |a, b| a + b)),
            3..5 => (terms.subtract(a.0, b.0), zipped(&a, &b, |a, b| a - b)),
            5 => (terms.multiply(a.0, b.0), zipped(&a, &b, |a, b| a * b)),
            6 => (
                terms.divide(a.0, b.0).0,
                zipped(&a, &b, |a, b| if b == 0 { 0 } else { Integer::div_floor(&a, &b) }),
            ),
            7 => (terms.divide(a.0, b.0).1, zipped(&a, &b, |a, b| if b == 0 { a } else { a.mod_floor(&b) })),
            8 => (terms.bitwise(Bitwise::And, a.0, b.0), zipped(&a, &b, |a, b| a & b)),
            9 => (terms.bitwise(Bitwise::Xor, a.0, b.0), zipped(&a, &b, |a, b| a ^ b)),
            10 => (terms.bitwise(Bitwise::Or, a.0, b.0), zipped(&a, &b, |a, b| a | b)),
            _ => {
                let condition = self.truth(0);
                let values =
                    condition.1.iter().enumerate().map(|(at, &holds)| [&b, &a][holds as usize].1[at]);
                (self.terms.choose(condition.0, a.0, b.0), values.collect())
            }
        }
    }

    fn truth(&mut self, depth: usize) -> Tabled {
        if depth == 0 {
            let size = self.dice.below(5) / 2;
            let (a, b) = (self.number(size), self.number(size.max(1)));
            let relations: [(_, Holds); 6] = [
                (Relation::Less, i128::lt),
                (Relation::AtMost, i128::le),
                (Relation::Equal, i128::eq),
                (Relation::Unequal, i128::ne),
                (Relation::AtLeast, i128::ge),
                (Relation::Greater, i128::gt),
            ];
            let (relation, holds) = *self.dice.pick(&relations);
            return (self.terms.compare(a.0, relation, b.0), zipped(&a, &b, |a, b| holds(&a, &b).into()));
        }
        let (a, b) = (self.truth(depth - 1), self.truth(depth - 1));
        match self.dice.below(8) {
            0 => (self.terms.or(a.0, b.0), zipped(&a, &b, |a, b| a | b)),
            1 => (self.terms.differ(a.0, b.0), zipped(&a, &b, |a, b| a ^ b)),
            2 => (self.terms.unless(a.0, b.0), zipped(&a, &b, |a, b| a & !b & 1)),
            _ => (self.terms.and(a.0, b.0), zipped(&a, &b, |a, b| a & b)),
        }
    }
}

#[test]
fn random_formulas_agree_with_trying_every_value() {
    const SIDE: i128 = 30;
    let mut satisfiable = 0;
    for seed in 0..600 {
        let mut maker = Maker { dice: Dice::new(seed), terms: Terms::default(), unknowns: vec![] };
        let lows = [0; 2].map(|_| i128::from(maker.dice.within(-35..=5)));
        for (low, stride) in lows.into_iter().zip([1, SIDE]) {
            let unknown = maker.terms.number("x", Bounds::new(low, low + SIDE - 1));
            maker
                .unknowns
                .push((unknown, (0..SIDE * SIDE).map(|point| low + point / stride % SIDE).collect()));
        }
        let (formula, table) = maker.truth(2);
        match maker.terms.solve(formula, &mut Budget::whole(&Progress::default())) {
            Answer::Satisfiable(mut model) => {
                let [x, y] = [0, 1].map(|at| {
                    i128::try_from(model.value(&maker.terms, maker.unknowns[at].0)).unwrap() - lows[at]
                });
                assert_eq!(table[(x + y * SIDE) as usize], 1, "seed {seed}");
                satisfiable += 1;
            }
            Answer::Unsatisfiable => assert!(!table.contains(&1), "seed {seed}"),
            Answer::Unknown => panic!("seed {seed} is undecided"),
        }
    }
    assert!((150..450).contains(&satisfiable), "{satisfiable}");
}

/// Whether a prime near 2^61 has factors below 2^31.
fn factoring(terms: &mut Terms) -> Term {
    let [x, y] = ["x", "y"].map(|name| terms.number(name, Bounds::new(2, i32::MAX)));
    let product = terms.multiply(x, y);
    terms.compare_with(product, Relation::Equal, (1_i64 << 61) - 1)
}

#[test]
fn a_spent_or_cancelled_budget_gives_unknown() {
    let (mut terms, progress) = (Terms::default(), Progress::default());
    let formula = factoring(&mut terms);
    assert!(matches!(terms.solve(formula, &mut Budget::part(100, &progress)), Answer::Unknown));
    std::thread::scope(|scope| {
        let solving = scope.spawn(|| terms.solve(formula, &mut Budget::whole(&progress)));
        while progress.done() == 0.0 {
            std::thread::yield_now();
        }
        progress.cancel();
        assert!(matches!(solving.join().unwrap(), Answer::Unknown));
    });
}
