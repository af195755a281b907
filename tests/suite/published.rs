//! Figures that others have worked out.

use crate::support::results;
use serde_json::{Value, json};

#[track_caller]
fn check(exercise: &str, expected: Value) {
    let results = results(exercise);
    for (id, value) in expected.as_object().unwrap() {
        assert_eq!(&results[id], value, "{id}");
    }
}

#[test]
fn exam_problem_1() {
    check(
        "exam-1-prioritise",
        json!({
            "progression.P1": [0.4, 0.6, 0.8, 1], "early_coverage.P1": 0.7, "progression.P2": [0.6, 0.8, 1, 1], "early_coverage.P2": 0.85,
            "order.O1": ["T1", "T4", "T3", "T2"], "early_coverage.O1": 0.8, "order.O2": ["T4", "T2", "T3", "T1"], "early_coverage.O2": 0.9,
            "next.pool": ["P2", "O2"], "next_mean.pool": 0.875, "next.generational": ["O1", "O2"], "next_mean.generational": 0.85,
            "next_mean.elitism": 0.875, "next_mean.gradual": 0.875,
        }),
    );
    let two = "kind = 'replacement'\nparents = { P1 = 0.7, P2 = 0.85 }\noffspring = { O1 = 0.8, O2 = 0.9 }\nelites = 2\nreplace = 2";
    check(two, json!({ "next_mean.elitism": 0.775, "next_mean.gradual": 0.85 }));
}

#[test]
fn exam_problem_2() {
    check(
        "exam-2-shipping-fee",
        json!({
            "fitness.C1": 0.5, "failing.C1": ["T2", "T3"], "fitness.C2": 1, "failing.C2": [], "search_space": 6, "plausible": [["<="]], "repaired": true,
        }),
    );
}

#[test]
fn exam_problem_3() {
    check(
        "exam-3-coverage",
        json!({
            "executed.T1": ["S3", "S5", "S7"], "executed.T2": ["S2", "S6", "S7"], "statement_coverage": 1, "branch_coverage.D1": 1, "branch_coverage.D2": 1,
            "condition_coverage.D1.a": 0.5, "condition_coverage.D1.b": 1, "condition_coverage.D2.c": 1,
            "mcdc_shown.D1": ["b"], "mcdc_adequate.D1": false, "tests_to_add.D1": ["FT"],
        }),
    );
}

#[test]
fn exam_problem_4() {
    check(
        "exam-4-faults",
        json!({
            "early_coverage.OA": 0.85, "early_coverage.OB": 0.75, "fault_progression.OA": [0, 0, 0.5, 1], "apfd_prime.OA": 0.375, "apfd_prime.OB": 0.875,
            "apfd.OA": 0.25, "apfd.OB": 0.75, "best_for_coverage": ["OA"], "best_for_faults": ["OB"],
        }),
    );
}

/// Rothermel, Untch, Chu and Harrold, Prioritizing Test Cases for Regression Testing (2001).
#[test]
fn apfd_of_five_tests_and_ten_faults() {
    let file = "kind = 'prioritisation'
        faults = { A = 'F1 F5', B = 'F1 F5 F6 F7', C = 'F1 F2 F3 F4 F5 F6 F7', D = 'F5', E = 'F8 F9 F10' }
        orders = { X = 'A B C D E', Y = 'E D C B A', Z = 'C E B A D' }";
    check(
        file,
        json!({ "apfd.X": 0.5, "apfd.Y": 0.64, "apfd.Z": 0.84, "greedy_additional": ["C", "E", "B", "A", "D"] }),
    );
}

/// Ammann and Offutt, Introduction to Software Testing: the active clause pairs of a and (b or c).
#[test]
fn restricted_and_correlated_pairs() {
    let file = "kind = 'decision'\ndecision = 'a and (b or c)'\n";
    check(file, json!({ "pairs.a": [["TTT", "FTT"], ["TTF", "FTF"], ["TFT", "FFT"]], "minimum_tests": 4 }));
    assert_eq!(results(&format!("{file}mcdc = 'masking'"))["pairs.a"].as_array().unwrap().len(), 9);
}

/// LLVM's test of llvm-cov, mcdc-general: these six tests cover all four conditions.
#[test]
fn short_circuit_as_in_clang() {
    let file = "kind = 'decision'\ndecision = '(a && b) || (c && d)'\nmcdc = 'short-circuit'
        tests = { T1 = 'FFFF', T2 = 'TFFF', T3 = 'FFTF', T4 = 'TFTF', T5 = 'TFTT', T6 = 'TTFF' }";
    check(file, json!({ "mcdc_adequate": true, "pairs.a": [["TT--", "F-TF"], ["TT--", "F-F-"]] }));
}

/// Eiben and Smith, Introduction to Evolutionary Computing: their worked crossovers.
#[test]
fn permutation_crossovers() {
    let rows: String = (1..=9).map(|test| format!("{test} = 'S{test}'\n")).collect();
    let file = format!(
        "kind = 'prioritisation'\n[coverage]\n{rows}[orders]\nA = '123456789'\nB = '937826514'\n[offspring]
        wrap = {{ operator = 'order', parents = ['A', 'B'], cuts = [3, 7], fill = 'wrap' }}
        left = {{ operator = 'order', parents = ['A', 'B'], cuts = [3, 7] }}
        pmx = {{ operator = 'pmx', parents = ['A', 'B'], cuts = [3, 7] }}
        cycle = {{ operator = 'cycle', parents = ['A', 'B'] }}
        both = [{{ operator = 'cycle', parents = ['A', 'B'] }}, {{ operator = 'inversion', cuts = [0, 3] }}]"
    );
    let genes = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
    check(
        &file,
        json!({
            "order.wrap": genes("382456719"), "order.left": genes("938456721"), "order.pmx": genes("932456718"),
            "order.cycle": genes("137426589"), "order.both": genes("731426589"),
        }),
    );
}

#[test]
fn the_password_lecture_is_replayed_exactly() {
    let genes = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
    check(
        "ga-password",
        json!({
            "parent_fitness.1": 2, "crossed": genes("193514"), "mutated": genes("893514"), "child_fitness": 5, "best": genes("893714"), "stop_reason": "target",
        }),
    );
}
