//! What the `prioritisation` kind reads, refuses and follows through.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::words::join;
use evotutor::lesson::{Answers, Depth, Route, Verdict};
use serde_json::json;

/// T2 and T4 find nothing, and so show only in the order.
fn faults(order: &str) -> String {
    format!("kind = 'prioritisation'\nfaults = {{ T1 = 'F1', T3 = 'F1 F2' }}\norders = {{ P = '{order}' }}")
}

/// Test k covers statement k alone.
fn diagonal(tests: usize, orders: usize) -> String {
    let rows = join((0..tests).map(|test| format!("T{test} = 'S{test}'")), "\n");
    let dice = &mut Dice::new(1);
    let mut order = || join(dice.permutation(tests).iter().map(|test| format!("T{test}")), " ");
    let orders = join((0..orders).map(|number| format!("P{number} = '{}'", order())), "\n");
    format!("kind = 'prioritisation'\n[coverage]\n{rows}\n[orders]\n{orders}")
}

#[test]
fn a_test_that_finds_nothing_is_read_from_an_order_in_any_notation() {
    for order in [
        "T2 T3 T1 T4",
        "T2-T3-T1-T4",
        "T2 – T3 – T1 – T4",
        "T2>T3>T1>T4",
        "T2 > T3 > T1 > T4",
        "⟨T2, T3, T1, T4⟩",
        "T2, t3, T1 and T4.",
    ] {
        // 1 − (2 + 2)/(4·2) + 1/8
        assert_eq!(results(&faults(order))["apfd.P"], 0.625, "{order}");
    }
}

#[test]
fn apfd_follows_from_a_slip_in_tf() {
    let file = faults("T2 T3 T1 T4");
    assert_eq!(results(&file)["fault_positions.P"], json!([2, 2]));
    let exercise = load(&file);
    let marks = mark(&exercise, &[("fault_positions.P", "3, 3"), ("apfd.P", "1 - 6/8 + 1/8")]);
    assert_eq!((marks[0].mistake, marks[1].verdict), (Some("test-number"), Verdict::FollowThrough));
    assert_eq!(
        mark(&exercise, &[("fault_positions.P", "2 2"), ("apfd.P", "0.2")])[1].verdict,
        Verdict::Wrong
    );
}

#[test]
fn a_mistake_is_named_in_a_long_suite() {
    let marks =
        mark(&load(&diagonal(250, 1)), &[("progression.P0.100", "1/250"), ("early_coverage.P0", "1/250")]);
    assert_eq!((marks[0].mistake, marks[1].mistake), (Some("not-cumulative"), Some("not-cumulative")));
}

#[test]
fn many_orders_are_summarised_and_too_many_refused() {
    let steps =
        |orders| Route::new(&load(&diagonal(10, orders)).lesson(Depth::Steps, &Answers::new())).stops.len();
    assert_eq!(steps(30) - steps(20), 2 * 10, "a later order has its progression and its mean");
    assert!(refusal(&diagonal(3, 201)).contains("at most 200 orders"));
    assert!(refusal(&diagonal(251, 200)).contains("251 tests and 200 orders"));
}
