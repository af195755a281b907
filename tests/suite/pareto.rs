//! Fronts and crowding against their definitions, and how a student's own values are carried.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::{Ratio, whole};
use evotutor::lesson::Verdict;
use evotutor::search::{Goal, pareto};

const POINTS: &str = "kind = 'pareto'\nsurvivors = 3\n\
    points = { A = [0, 10], B = [1, 6], C = [4, 5], D = [10, 0], E = [5, 7], F = [12, 12] }";

/// Small values, so that ties and equal points are common.
fn problems() -> impl Iterator<Item = (Vec<Vec<i64>>, Vec<Goal>)> {
    (0..500).map(|seed| {
        let dice = &mut Dice::new(seed);
        let goals: Vec<Goal> = (0..2 + dice.below(3)).map(|_| *dice.pick(&[Goal::Min, Goal::Max])).collect();
        let size = 1 + dice.below(20);
        ((0..size).map(|_| goals.iter().map(|_| dice.within(-2..=3)).collect()).collect(), goals)
    })
}

#[test]
fn fronts_are_what_peeling_gives() {
    for (points, goals) in problems() {
        let cost = |point: usize, at: usize| points[point][at] * if goals[at] == Goal::Min { 1 } else { -1 };
        let beats = |a: usize, b: usize| {
            points[a] != points[b] && (0..goals.len()).all(|at| cost(a, at) <= cost(b, at))
        };
        let (mut left, mut fronts): (Vec<usize>, Vec<Vec<usize>>) = ((0..points.len()).collect(), vec![]);
        while !left.is_empty() {
            let (rest, front) =
                left.iter().partition(|&&point| left.iter().any(|&other| beats(other, point)));
            fronts.push(front);
            left = rest;
        }
        assert_eq!(pareto::fronts(&points, &goals), fronts, "{points:?} {goals:?}");
    }
}

#[test]
fn crowding_is_the_sum_of_the_gaps_between_nearest_neighbours() {
    for (points, goals) in problems() {
        let exact: Vec<Vec<Ratio>> =
            points.iter().map(|point| point.iter().copied().map(whole).collect()).collect();
        for front in pareto::fronts(&points, &goals) {
            let share = |point: usize, at: usize| {
                let (keys, own) =
                    (front.iter().map(|&other| (points[other][at], other)), (points[point][at], point));
                let gap = keys.clone().filter(|key| *key > own).min()?.0
                    - keys.clone().filter(|key| *key < own).max()?.0;
                Some(whole(gap) / whole((keys.clone().max()?.0 - keys.min()?.0).max(1)))
            };
            let sums: Vec<Option<Ratio>> =
                front.iter().map(|&point| (0..goals.len()).map(|at| share(point, at)).sum()).collect();
            assert_eq!(pareto::crowding(&exact, &front, goals.len()), sums, "{points:?} {front:?}");
        }
    }
}

#[test]
fn a_slip_in_a_front_is_followed_through() {
    let answers = [("front.1", "A B D"), ("front.2", "C"), ("crowding.B", "2"), ("survivors", "A B D")];
    let verdicts: Vec<Verdict> = mark(&load(POINTS), &answers).values().map(|mark| mark.verdict).collect();
    assert_eq!(
        verdicts,
        [Verdict::Wrong, Verdict::FollowThrough, Verdict::FollowThrough, Verdict::FollowThrough]
    );
}

#[test]
fn any_tie_break_among_the_survivors_is_right() {
    let exercise = load(&POINTS.replace("survivors = 3", "survivors = 1"));
    let verdicts =
        ["A", "D", "C"].map(|answer| mark(&exercise, &[("survivors", answer)])["survivors"].verdict);
    assert_eq!(verdicts, [Verdict::Correct, Verdict::Correct, Verdict::Wrong]);
}

#[test]
fn points_and_keys_that_disagree_are_refused() {
    for (old, new, cause) in [
        ("[4, 5]", "[4, 5, 6]", "C has 3 objectives"),
        ("[4, 5]", "[4, 'x']", "is not a number"),
        ("survivors = 3", "survivors = 7", "7 cannot survive"),
        ("survivors = 3", "goals = ['min']", "`goals` has 1 item"),
        ("survivors = 3", "goals = ['min', 'most']", "unknown goal `most`"),
    ] {
        assert!(refusal(&POINTS.replace(old, new)).contains(cause), "{cause}");
    }
}

#[test]
fn points_and_goals_are_read_as_people_write_them() {
    let file = |goals: &str, b: &str| {
        format!(
            "kind = 'pareto'\ngoals = {goals}\npoints = {{ A = [0, 0], B = {b}, C = [4, 5], D = [2, 1] }}"
        )
    };
    let clean = results(&file("['min', 'max']", "[1.5, 2.5]"));
    for (goals, b) in [("'Min, MAX'", "'1,5 2,5'"), ("['minimise', 'Maximize']", "'(1,5; 2,5)'")] {
        assert_eq!(results(&file(goals, b)), clean, "{goals} {b}");
    }
}

#[test]
fn a_tie_is_accepted_among_many_points() {
    let others: String = (10..80).map(|n| format!(", P{n} = [{n}, {n}]")).collect();
    let file =
        format!("kind = 'pareto'\npoints = {{ A = [1, 5], B = [2, 3], C = [2, 3], D = [5, 1]{others} }}");
    assert_eq!(mark(&load(&file), &[("crowding.B", "1.25")])["crowding.B"].verdict, Verdict::Correct);
}
