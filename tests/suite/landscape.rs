//! Landscapes, against brute force and exact arithmetic.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::lesson::Verdict;
use serde_json::{Value, json};

fn file(function: &str, variables: &str) -> String {
    format!("kind = 'landscape'\nfunction = '{function}'\nvariables = {{ {variables} }}\n")
}

fn shape(function: &str, variables: &str) -> [Value; 3] {
    let found = results(&file(function, variables));
    ["global_optima", "local_optima", "plateau_points"].map(|id| found[id].clone())
}

#[test]
fn a_landscape_is_surveyed_as_by_brute_force() {
    let mut dice = Dice::new(8);
    for _ in 0..40 {
        let heights: Vec<Vec<i64>> = (0..4).map(|_| (0..5).map(|_| dice.within(0..=2)).collect()).collect();
        let found = results(&format!(
            "kind = 'landscape'\nfunction = '{heights:?}[x][y]'\nvariables = {{ x = [0, 3], y = [0, 4] }}\nstart = [1, 2]"
        ));
        let height =
            |[x, y]: [i64; 2]| heights.get(usize::try_from(x).ok()?)?.get(usize::try_from(y).ok()?).copied();
        let around = |[x, y]: [i64; 2]| {
            [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
                .into_iter()
                .filter(|&point| height(point).is_some())
        };
        let all = || (0..4).flat_map(|x| (0..5).map(move |y| [x, y]));
        let is_flat = |&point: &[i64; 2]| around(point).all(|other| height(other) == height(point));
        let peaks: Vec<_> = all()
            .filter(|point| !is_flat(point) && around(*point).all(|other| height(other) <= height(*point)))
            .collect();
        let first: Vec<_> = std::iter::successors(Some([1, 2]), |&point| {
            around(point).find(|&other| height(other) > height(point))
        })
        .collect();
        assert_eq!(
            [&found["local_optima"], &found["plateau_points"], &found["path.first"]],
            [&json!(peaks), &json!(all().filter(is_flat).count()), &json!(first)]
        );
    }
}

#[test]
fn points_are_read_as_people_write_them() {
    let exercise = load(
        "kind = 'landscape'\nfunction = 'x - y'\nvariables = { x = [0, 1], y = [-1, 0] }\nstart = [0, 0]",
    );
    for text in
        ["(0,0) (1,0) (1,-1)", "[[0, 0], [1, 0], [1, -1]]", "(0, 0) -> (1, 0) → (1, −1)", "0,0; 1,0; 1,-1"]
    {
        assert_eq!(
            mark(&exercise, &[("path.first", text)])["path.first"].verdict,
            Verdict::Correct,
            "{text}"
        );
    }
}

#[test]
fn rounding_makes_no_slopes() {
    for (rounded, exact) in [
        ("0.1 * x + 0.1 * (9 - x)", "0 * x"),
        ("-abs(0.1 * x + 0.1 * y - 0.6)", "-abs(x + y - 6)"),
        ("min(0.1 * x + 0.2 * y, 0.3)", "min(x + 2 * y, 3)"),
        ("-abs(0.1 * x - 0.3 * y)", "-abs(x - 3 * y)"),
        ("sin(pi * x)", "0 * x"),
        ("-sin(pi * x / 2) ** 2", "-(x % 2)"),
        ("max(0, sin(pi * x / 3))", "[0, 1, 1, 0, 0, 0][x % 6]"),
    ] {
        let square = "x = [0, 9], y = [0, 9]";
        assert_eq!(shape(rounded, square), shape(exact, square), "{rounded}");
    }
    assert_eq!(results(&file("[0.1 + 0.2, 0.3][x]", "x = [0, 1]"))["best_fitness"], 0.3);
}

#[test]
fn a_faint_slope_is_still_a_slope() {
    for faint in ["exp(-x * x)", "-1e-15 * x", "10 ** 15 - x", "2.0 ** (-9 * x)", "1 - x / 1e10"] {
        assert_eq!(shape(faint, "x = [0, 20]"), shape("-x", "x = [0, 20]"), "{faint}");
    }
}

#[test]
fn a_function_can_be_pasted_from_a_slide() {
    assert_eq!(
        results(&file("3×x − x²\u{a0}+ (x ≥ 4)·cos(π·x)", "x = '(−2, 6)'")),
        results(&file("3*x - x**2 + (x >= 4)*cos(pi*x)", "x = [-2, 6]"))
    );
    for slip in ["x^4", "2^x", "(x - 3) ^ 2"] {
        assert!(refusal(&file(slip, "x = [0, 3]")).contains("not a power"), "{slip}");
    }
    assert_eq!(results(&file("x ^ (2)", "x = [0, 3]"))["global_optima"], json!([[1]]));
}

#[test]
fn orders_are_neighbours_by_one_swap() {
    let found = results("kind = 'landscape'\n[problem]\ntype = 'queens'\nsize = 6");
    let attacks = |rows: &[usize]| {
        (0..6).flat_map(|a| (0..a).filter(move |&b| rows[a].abs_diff(rows[b]) == a - b)).count()
    };
    let orders = (0..6_usize.pow(6))
        .map(|number| (0..6).map(|at| number / 6_usize.pow(at) % 6).collect::<Vec<_>>())
        .filter(|rows| (0..6).all(|row| rows.contains(&row)));
    let is_a_peak = |rows: &Vec<usize>| {
        let swapped = |(a, b): (usize, usize)| {
            let mut rows = rows.clone();
            rows.swap(a, b);
            attacks(&rows)
        };
        let around = || (0..6).flat_map(|a| (0..a).map(move |b| (a, b))).map(swapped);
        around().min() >= Some(attacks(rows)) && around().max() > Some(attacks(rows))
    };
    assert_eq!(found["local_optima"].as_array().unwrap().len(), orders.filter(is_a_peak).count());
}

#[test]
fn a_result_with_too_many_points_is_left_out() {
    let found = results(&file("0", "x = [0, 100000]"));
    assert_eq!((found.get("global_optima"), &found["plateau_points"]), (None, &json!(100_001)));
}
