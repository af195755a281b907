//! Seeded comparisons with brute force.

use evotutor::base::bits::BitMatrix;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::{self, share};
use evotutor::base::work::Progress;
use evotutor::search::ga::{Ga, Rated, Settings};
use evotutor::search::problem::{Problem, Space};
use evotutor::search::problems::Prioritisation;
use evotutor::search::replacement::{Policy, Replacement};
use evotutor::search::run::{Budget, Run};
use evotutor::search::selection::{Method, Selection};
use evotutor::search::variation::{Fill, Operator, Variation};
use evotutor::testing::logic::{Case, Decision, Formula, Variant, Vector, complete_suite};
use evotutor::testing::prioritisation::{FirstHits, greedy_additional, optimal_order};
use std::collections::BTreeSet;
use std::sync::Arc;

pub fn formula(conditions: usize, leaves: usize, dice: &mut Dice) -> Formula {
    fn grow(leaves: &[usize], dice: &mut Dice) -> Formula {
        let formula = match leaves {
            [only] => Formula::Condition(*only),
            _ => {
                let (left, right) = leaves.split_at(1 + dice.below(leaves.len() - 1));
                let operands = vec![grow(left, dice), grow(right, dice)];
                [Formula::And, Formula::And, Formula::Or, Formula::Or, Formula::Xor][dice.below(5)](operands)
            }
        };
        if dice.chance(0.2) { Formula::Not(Box::new(formula)) } else { formula }
    }
    let mut leaves: Vec<usize> =
        (0..leaves).map(|leaf| if leaf < conditions { leaf } else { dice.below(conditions) }).collect();
    dice.shuffle(&mut leaves);
    grow(&leaves, dice)
}

/// The outcome, writing each condition that is reached into `seen`.
fn evaluate(formula: &Formula, row: &[bool], seen: &mut [Option<bool>]) -> bool {
    match formula {
        Formula::Condition(at) => *seen[*at].insert(row[*at]),
        Formula::Not(inner) => !evaluate(inner, row, seen),
        Formula::And(sides) => evaluate(&sides[0], row, seen) && evaluate(&sides[1], row, seen),
        Formula::Or(sides) => evaluate(&sides[0], row, seen) || evaluate(&sides[1], row, seen),
        Formula::Xor(sides) => evaluate(&sides[0], row, seen) != evaluate(&sides[1], row, seen),
    }
}

/// Every pair for a condition, straight from the definitions.
fn pairs_by_definition(
    formula: &Formula,
    conditions: usize,
    variant: Variant,
    at: usize,
) -> BTreeSet<[String; 2]> {
    let run = |row: &[bool]| {
        let mut seen = vec![None; conditions];
        let outcome = evaluate(formula, row, &mut seen);
        (
            outcome,
            if variant == Variant::ShortCircuit { seen } else { row.iter().copied().map(Some).collect() },
        )
    };
    let decides = |row: &[bool]| {
        run(row).0
            != run(&row.iter().enumerate().map(|(other, &value)| value ^ (other == at)).collect::<Vec<_>>()).0
    };
    let write = |seen: &[Option<bool>]| {
        seen.iter().map(|value| value.map_or('-', |value| if value { 'T' } else { 'F' })).collect::<String>()
    };
    let rows: Vec<Vec<bool>> =
        (0..1 << conditions).map(|bits| (0..conditions).map(|bit| bits >> bit & 1 == 1).collect()).collect();
    let mut pairs = BTreeSet::new();
    for (a, b) in rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b))) {
        let ((first, one), (second, other)) = (run(a), run(b));
        let others_agree =
            (0..conditions).all(|i| i == at || one[i].zip(other[i]).is_none_or(|(x, y)| x == y));
        if one[at] == Some(true)
            && other[at] == Some(false)
            && first != second
            && if variant == Variant::Masking { decides(a) && decides(b) } else { others_agree }
        {
            pairs.insert([write(&one), write(&other)]);
        }
    }
    pairs
}

#[test]
fn mcdc_pairs_and_smallest_suites_agree_with_brute_force() {
    for seed in 0..450 {
        let mut dice = Dice::new(seed);
        let (conditions, variant) = (1 + dice.below(4), Variant::ALL[seed as usize % 3]);
        let decision =
            Decision::new(formula(conditions, conditions + dice.below(3), &mut dice), conditions, variant);
        let expected: Vec<_> = (0..conditions)
            .map(|at| pairs_by_definition(&decision.formula, conditions, variant, at))
            .collect();
        for (at, expected) in expected.iter().enumerate() {
            let found: BTreeSet<_> = decision
                .pairs(at, usize::MAX)
                .iter()
                .map(|pair| pair.map(|vector| vector.write(conditions)))
                .collect();
            assert_eq!(&found, expected, "seed {seed}");
        }
        let table = decision.table();
        let row_of = |text: &String| {
            1_u32 << table.iter().position(|row| row.vector.write(conditions) == *text).unwrap()
        };
        let masks: Vec<Vec<u32>> =
            expected.iter().map(|pairs| pairs.iter().map(|[a, b]| row_of(a) | row_of(b)).collect()).collect();
        let is_complete = |rows: u32| {
            masks.iter().all(|pairs| pairs.is_empty() || pairs.iter().any(|pair| rows & pair == *pair))
        };
        let rows_of =
            |cases: &[Case]| cases.iter().fold(0, |rows, case| rows | row_of(&case.vector.write(conditions)));
        let given: Vec<Case> = (0..dice.below(4)).map(|_| *dice.pick(table)).collect();
        let added = complete_suite(&decision, &given).unwrap();
        let fewest = (0..1_u32 << table.len())
            .filter(|rows| is_complete(rows | rows_of(&given)))
            .map(u32::count_ones)
            .min();
        assert!(is_complete(rows_of(&added) | rows_of(&given)), "seed {seed}");
        assert_eq!(Some(added.len() as u32), fewest, "seed {seed}");
    }
}

#[test]
fn suites_of_eight_conditions_show_every_condition() {
    for seed in 0..90 {
        let mut dice = Dice::new(seed);
        let decision = Decision::new(
            formula(8, 8 + dice.below(2) * dice.below(6), &mut dice),
            8,
            Variant::ALL[seed as usize % 3],
        );
        let given: Vec<Case> = (0..dice.below(2) * dice.below(6))
            .filter_map(|_| decision.case(Vector { known: 255, values: dice.below(256) as u32 }))
            .collect();
        let suite = [given.clone(), complete_suite(&decision, &given).unwrap()].concat();
        assert_eq!(
            decision.shown(&suite),
            (0..8).filter(|&at| !decision.pairs(at, 1).is_empty()).collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

fn matrix(rows: usize, columns: usize, dice: &mut Dice) -> BitMatrix {
    let density = dice.unit() * dice.unit();
    BitMatrix::from_fn(rows, columns, |_, _| dice.chance(density))
}

/// The columns covered after each test, summed.
fn area(matrix: &BitMatrix, order: &[usize]) -> usize {
    (0..matrix.columns())
        .filter_map(|column| order.iter().position(|&test| matrix.get(test, column)))
        .map(|first| order.len() - first)
        .sum()
}

fn permutations(length: usize) -> Vec<Vec<usize>> {
    (0..length).fold(vec![vec![]], |shorter, item| {
        shorter
            .iter()
            .flat_map(|order| (0..=item).map(move |at| [&order[..at], &[item], &order[at..]].concat()))
            .collect()
    })
}

#[test]
fn the_optimum_is_the_best_of_all_orders() {
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let matrix = matrix(1 + dice.below(6), 1 + dice.below(12), &mut dice);
        let best = permutations(matrix.rows()).iter().map(|order| area(&matrix, order)).max();
        assert_eq!(Some(area(&matrix, &optimal_order(&matrix).unwrap())), best, "seed {seed}");
    }
}

#[test]
fn fast_fitness_and_apfd_agree_with_counting() {
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let matrix = matrix(1 + dice.below(70), 1 + dice.below(1200), &mut dice);
        let (order, cells) = (dice.permutation(matrix.rows()), matrix.rows() * matrix.columns());
        let genome: Vec<u32> = order.iter().map(|&test| test as u32).collect();
        assert_eq!(
            Prioritisation::new(&matrix).fitness(&genome),
            Ok(area(&matrix, &order) as f64 / cells as f64),
            "seed {seed}"
        );
        let hits = FirstHits::new(&matrix, &order);
        assert_eq!(hits.apfd(), share(area(&matrix, &order), cells) - share(hits.found(), 2 * cells));
        assert_eq!(
            hits.apfdc(&vec![ratio::whole(3); matrix.rows()], &vec![ratio::whole(2); matrix.columns()]),
            hits.apfd()
        );
    }
}

#[test]
fn lazy_greedy_agrees_with_recounting() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let matrix = matrix(1 + dice.below(12), 1 + dice.below(20), &mut dice);
        let (mut left, mut covered, mut order): (Vec<usize>, BTreeSet<usize>, _) =
            ((0..matrix.rows()).collect(), BTreeSet::new(), vec![]);
        while !left.is_empty() {
            let gain = |test: usize, covered: &BTreeSet<usize>| {
                matrix.hits(test).filter(|column| !covered.contains(column)).count()
            };
            if left.iter().all(|&test| gain(test, &covered) == 0) {
                covered.clear();
            }
            let best = *left.iter().rev().max_by_key(|&&test| gain(test, &covered)).unwrap();
            covered.extend(matrix.hits(best));
            left.retain(|&test| test != best);
            order.push(best);
        }
        assert_eq!(greedy_additional(&matrix), order, "seed {seed}");
    }
}

#[test]
fn operators_keep_permutations() {
    for seed in 0..600 {
        let mut dice = Dice::new(seed);
        let space = Space::Permutation(1 + dice.below(12));
        let (first, second) = (space.random(&mut dice), space.random(&mut dice));
        for &operator in Operator::ALL.iter().filter(|operator| operator.fits(&space)) {
            let mut variation = Variation { fill: *dice.pick(Fill::ALL), ..Variation::new(operator) };
            variation.draw(&first, &second, &space, &mut dice);
            let mut child = variation.child([&first, &second], 0);
            if matches!(operator, Operator::Order | Operator::Pmx) {
                assert_eq!(
                    child[variation.cuts[0]..variation.cuts[1]],
                    first[variation.cuts[0]..variation.cuts[1]]
                );
            }
            child.sort_unstable();
            assert!(child.into_iter().eq(0..space.genes() as u32), "{variation:?}");
        }
    }
}

#[test]
fn a_run_replays_any_generation_and_keeps_its_budget() {
    for (seed, (&method, &policy)) in
        Method::ALL.iter().cycle().zip(Policy::ALL.iter().cycle().take(12)).enumerate()
    {
        let mut dice = Dice::new(seed as u64);
        let problem = Arc::new(Prioritisation::new(&BitMatrix::from_fn(9, 30, |_, _| dice.chance(0.15))));
        let selection = Selection {
            method,
            pressure: 1.5,
            base: None,
            size: 2,
            with_replacement: true,
            top: 0.2,
            share: 0.8,
        };
        let rated = |operator, rate| Rated { variation: Variation::new(operator), rate };
        let settings = Settings {
            population: 7,
            selection,
            crossover: rated(Operator::Pmx, 0.8),
            mutation: rated(Operator::Insert, 0.5),
            replacement: Replacement { policy, elites: 2, replace: 3 },
        };
        let budget = Budget { evaluations: Some(5000), ..Budget::default() };
        let run = Run::new(
            Ga {
                settings: evotutor::search::run::Schedule(vec![(0, settings)]),
                is_pareto: false,
                initial: vec![],
                script: vec![],
            },
            problem.clone(),
            budget,
            3,
            &Progress::default(),
        )
        .unwrap();
        assert!((4993..=5000).contains(&run.history.ledger.evaluations));
        assert!(policy == Policy::Generational || run.history.rounds.is_sorted_by_key(|round| round.best));
        for round in [0, 1, 513, run.last_round()] {
            let (log, _) = run.replay(round, None);
            let best = log
                .survivors
                .iter()
                .map(|&survivor| problem.fitness(&log.pool[survivor].genome).unwrap())
                .fold(0.0, f64::max);
            assert_eq!((log.survivors.len(), best), (7, run.history.rounds[round].best));
        }
    }
}

/// A change here changes every seeded exercise. The figures are xoshiro256++ seeded by SplitMix64.
#[test]
fn the_dice_never_change() {
    let mut state = 1_u64;
    let mut words = [0_u64; 4].map(|_| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    });
    let mut dice = Dice::new(1);
    for _ in 0..100 {
        let [a, b, c, d] = words;
        let next = a.wrapping_add(d).rotate_left(23).wrapping_add(a);
        words = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        assert_eq!(dice.below(1000) as u128, (u128::from(next) * 1000) >> 64);
    }
}

#[test]
fn shares_and_sums_agree_with_plain_fractions() {
    use evotutor::base::ratio::{Ratio, share, sum};
    let dice = &mut evotutor::base::dice::Dice::new(1);
    for length in 0..40 {
        let mut fraction = |_| {
            let (part, total) = (dice.below(60), 1 + dice.below(60));
            let plain = Ratio::new(part.into(), total.into());
            assert_eq!(share(part, total).to_string(), plain.to_string());
            if dice.chance(0.3) { -plain } else { plain }
        };
        let fractions: Vec<Ratio> = (0..length).map(&mut fraction).collect();
        assert_eq!(sum(&fractions).to_string(), fractions.iter().sum::<Ratio>().to_string());
    }
}
