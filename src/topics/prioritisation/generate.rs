//! Making up problems in which the order matters.

use super::curve::Curve;
use super::summary::leaders;
use super::{Prioritisation, Target};
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::notation::names::Names;
use crate::topics::shared::{are_distinct, matrices};
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let (tests, statements) = difficulty.pick((4, 4), (4, 5), (5, 8));
    let (tests, statements) = (Names::numbered("T", tests), Names::numbered("S", statements));
    let coverage = matrices::random(&tests, &statements, 0.48, dice).to_block();
    let mut file = format!(
        "\n# A row for each test, and 1 where it covers the statement.\ncoverage = \
         \"\"\"\n{coverage}\"\"\"\n"
    );
    let breeds = difficulty != Difficulty::Easy && style.is_multiple_of(2);
    if difficulty != Difficulty::Easy && !breeds {
        let faults =
            matrices::random(&tests, &Names::numbered("F", difficulty.pick(0, 2, 4)), 0.3, dice).to_block();
        file += &format!(
            "\n# Which test finds which fault. Optional: costs and severities.\nfaults = \
             \"\"\"\n{faults}\"\"\"\n"
        );
    }
    let mut order = || join(tests.pick(&dice.permutation(tests.len())), " ");
    file += &format!("\n[orders]\nP1 = \"{}\"\nP2 = \"{}\"\n", order(), order());
    if breeds {
        let mut swap = |parent: &str| {
            let positions = join(dice.distinct(tests.len(), 2).iter().map(|at| at + 1), ", ");
            format!("{{ operator = \"swap\", parents = [\"{parent}\"], positions = [{positions}] }}")
        };
        let (first, second) = (swap("P1"), swap("P2"));
        let (operator, cut) = (*dice.pick(&["order", "pmx"]), 1 + dice.below(2));
        let crossover = format!(
            "{{ operator = \"{operator}\", parents = [\"P1\", \"P2\"], cuts = [{cut}, {}] }}",
            cut + 2
        );
        let first = if difficulty == Difficulty::Hard || dice.chance(0.5) { crossover } else { first };
        file += &format!(
            "\n# An offspring is an order, or an operator with its parents and its random \
             choices.\n[offspring]\nO1 = {first}\nO2 = {second}\n"
        );
    }
    file
}

/// Tests differ and overlap, no two orders tie, and the aims or the policies disagree.
pub fn is_instructive(problem: &Prioritisation) -> bool {
    let work = |target: &Target| -> Vec<Curve> {
        problem
            .orders
            .iter()
            .enumerate()
            .map(|(index, order)| Curve::new(target, "", index, &order.tests))
            .collect()
    };
    let curves: Vec<Vec<Curve>> = problem.targets.iter().map(work).collect();
    let (cells, tests) = (&problem.targets[0].matrix.cells, 0..problem.tests.len());
    let is_partial = |test: usize| {
        (usize::from(!problem.targets[0].is_faults())..cells.columns()).contains(&cells.count(test))
    };
    let overlap = tests.clone().map(|test| cells.count(test)).sum::<usize>() > cells.columns() + 1;
    let no_ties = curves.iter().all(|curves| are_distinct(curves.iter().map(|curve| &curve.mean)));
    let aims_differ = curves.len() < 2
        || problem.orders.len() < 2
        || leaders(&curves[0], Ord::max) != leaders(&curves[1], Ord::max);
    let pool = problem.pool(curves[0].iter().map(|curve| curve.mean.clone()).collect());
    let policies_differ =
        problem.orders.len() == problem.parents || problem.policies.distinct_outcomes(&pool) > 1;
    let strategies_differ =
        !problem.orders.is_empty() || problem.strategies.total != problem.strategies.additional;
    let rows_differ = are_distinct(tests.clone().map(|test| cells.row(test)));
    tests.clone().all(is_partial)
        && rows_differ
        && overlap
        && no_ties
        && aims_differ
        && policies_differ
        && strategies_differ
}

pub fn vary(problem: &Prioritisation, dice: &mut Dice) -> Vec<Edit> {
    let mut edits: Vec<Edit> = problem
        .targets
        .iter()
        .map(|target| Edit::set(key![target.terms.key], matrices::like(&target.matrix, dice).to_block()))
        .collect();
    // Offspring must still resemble their parents, so in a family only the matrices change.
    if problem.orders.len() == problem.parents {
        let order = |name: &str| {
            Edit::set(
                key!["orders", name],
                edit::sequence(problem.tests.pick(&dice.permutation(problem.tests.len()))),
            )
        };
        edits.extend(problem.names.iter().map(order));
    }
    edits
}
