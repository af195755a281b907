//! Classes and boundaries against enumeration, and which suite finds which fault.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::lesson::Verdict;
use evotutor::testing::partition::{boundary_values, classes, set_of};
use serde_json::json;

const AGE: &str = "kind = 'partition'\ninputs.age = { range = [0, 120], splits = [20, 70] }\n";

#[test]
fn a_boundary_value_is_one_whose_neighbour_is_treated_differently() {
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let (low, high) = (dice.within(-9..=0), dice.within(0..=9));
        let splits = set_of((0..dice.below(5)).map(|_| dice.within(low..=high)));
        let treatment =
            |value: i64| (value < low, value > high, splits.iter().filter(|&&split| split <= value).count());
        let on_a_border =
            (-20..20).filter(|&value| [value - 1, value + 1].map(treatment) != [treatment(value); 2]);
        let classes = classes([low, high], &splits);
        assert_eq!(boundary_values(&classes), on_a_border.collect::<Vec<_>>());
        assert!((-20..20).all(|value| classes.iter().filter(|class| class.holds(value)).count() == 1));
        assert!(classes.iter().all(|class| class.holds(class.representative())));
    }
}

#[test]
fn classes_are_read_as_people_write_them() {
    let exercise = load(AGE);
    for text in [
        "<0, 0-19, 20-69, 70-120, >120",
        "≤ -1; 0..19; 20~69; 70 to 120; 121+",
        "(-∞, -1] [0, 20) [20, 70) [70, 120] [121, ∞)",
        "age < 0; 0 <= age < 20; 20 ≤ age ≤ 69; 70 - 120; age >= 121",
        r#"[["-inf", -1], [0, 19], [20, 69], [70, 120], [121, "inf"]]"#,
    ] {
        assert_eq!(
            mark(&exercise, &[("classes.age", text)])["classes.age"].verdict,
            Verdict::Correct,
            "{text}"
        );
    }
}

#[test]
fn a_border_in_the_wrong_place_is_named_and_followed_through() {
    let marks = mark(
        &load(AGE),
        &[
            ("classes.age", "<0; 0-20; 21-70; 71-120; >120"),
            ("boundary_values.age", "-1 0 20 21 70 71 120 121"),
        ],
    );
    assert_eq!(
        (marks["classes.age"].mistake, marks["boundary_values.age"].verdict),
        (Some("other-convention"), Verdict::FollowThrough)
    );
}

#[test]
fn each_fault_is_found_first_by_the_suite_that_it_takes() {
    let finds = |id: &str| {
        let found = results(id);
        ["representatives", "boundary_values", "three_value_boundaries"]
            .map(|suite| found[format!("finds_fault.{suite}")].clone())
    };
    assert_eq!(finds("off-by-one"), [json!(false), json!(true), json!(true)]);
    assert_eq!(finds("three-values"), [json!(false), json!(false), json!(true)]);
}

#[test]
fn bad_inputs_are_refused_with_the_reason() {
    for (input, reason) in [
        ("range = [9, 0]", "no proper range"),
        ("range = [0, 9], splits = [10]", "outside the range"),
        ("range = [0, 1.5]", "whole numbers"),
    ] {
        assert!(
            refusal(&format!("kind = 'partition'\ninputs.x = {{ {input} }}")).contains(reason),
            "{input}"
        );
    }
}
