use crate::support::*;
use evotutor::export::text;
use evotutor::lesson::{Answers, Depth, Route};

fn covering(body: &str, calls: impl IntoIterator<Item = i64>, more: &str) -> String {
    let tests: String = (1..).zip(calls).map(|(number, x)| format!("T{number} = 'f({x})'\n")).collect();
    format!("kind = 'coverage'\n{more}\ncode = '''\ndef f(x):\n{body}    return x\n'''\n[tests]\n{tests}")
}

fn ladder(decisions: usize) -> String {
    (0..decisions).map(|rung| format!("    if x > {rung} and x != 7:\n        y = {rung}\n")).collect()
}

fn solution(file: &str) -> String {
    text::solution(&load(file).lesson(Depth::Steps, &Answers::new()))
}

#[test]
fn more_tests_and_decisions_are_counted_but_add_no_steps() {
    let steps = |size: usize| {
        let exercise = load(&covering(&ladder(size), 0..size as i64, ""));
        Route::new(&exercise.lesson(Depth::Steps, &Answers::new())).stops.len()
    };
    assert_eq!(steps(45), steps(60));
    // No x is over the last rung, so that one branch is missed.
    assert_eq!(results(&covering(&ladder(50), 0..50, ""))["branch_coverage"], 0.99);
}

#[test]
fn a_late_decision_that_is_asked_for_is_shown_among_the_lines_round_it() {
    let solution = solution(&covering(&ladder(200), [0, 500], "ask = ['branch_coverage.D180']"));
    let (problem, step) = solution.split_once("Branches of D180").unwrap();
    assert!(problem.contains("… 102 more lines"));
    assert!(step.contains("… 349 more lines") && step.contains("360      if x > 179"), "{step}");
    assert!(step.contains("… 32 more lines"));
}

#[test]
fn truth_tables_stop_at_their_budget_and_coverage_goes_on() {
    let wide =
        |width: usize| (0..width).map(|value| format!("x == {value}")).collect::<Vec<_>>().join(" or ");
    let body: String = [16, 16, 2].map(|width| format!("    if {}: pass\n", wide(width))).concat();
    let results = results(&covering(&body, [1, 99], ""));
    assert!(results["pairs.D2.x == 1"].is_array() && results["pairs.D3.x == 1"].is_null());
    assert_eq!(results["mcdc_shown.D3"], serde_json::json!(["x == 1"]));
}

#[test]
fn dead_code_is_not_said_to_be_covered_by_its_branches() {
    let body = "    if x:\n        return 1\n        x = 2\n";
    assert!(solution(&covering(body, [0, 1], "")).contains("usually implies"));
}

#[test]
fn tracing_stops_when_its_steps_are_spent() {
    use evotutor::testing::suite::{Runner, Test, Trouble};
    let test = Test { name: "T".into(), written: evotutor::notation::call::WrittenTest::read("f()", "") };
    let (runner, mut started) = (Runner::new(1, &Default::default()), 0);
    let outcome = runner.trace_each(&vec![test; 501], 120_000_000, |_| {
        started += 1;
        runner.charge(10_000_000);
        Ok(())
    });
    assert_eq!((outcome, started), (Err(Trouble::OverBudget), 12));
}
