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

#[test]
fn classes_are_read_from_words_slides_and_open_intervals() {
    let exercise = load(AGE);
    for text in [
        "(-∞, 0) [0, 20) [20, 70) [70, 120] (120, ∞)",
        "(-inf, -1) [0, 19] [20, 69] [70, 120] (121, inf)",
        "[(-inf, -1), (0, 19), (20, 69), (70, 120), (121, inf)]",
        "≤\u{a0}–1; 0–19; 20–69; 70–120; ≥\u{a0}121;",
        "Below 0, 0 to under 20, at least 20 and under 70, 70 up to 120, over 120",
        "-1 or less; 0-19; 20-69; 70-120; 121 and above",
        "0 미만, 0 이상 20 미만, 20~69, 70이상 120이하, 120 초과",
        "rainfall < 0; 0 <= rainfall < 20; rainfall >= 20 and rainfall < 70; 70-120; > 120",
    ] {
        let marks = mark(&exercise, &[("classes.age", text)]);
        assert_eq!(marks["classes.age"].verdict, Verdict::Correct, "{text}");
    }
}

#[test]
fn a_dash_is_a_sign_and_thousands_can_be_marked() {
    let found = results(
        "kind = 'partition'\ninputs.x = { range = '–20 to 1,000,000', splits = '999, 1,000, 2,500' }",
    );
    assert_eq!(
        found["boundary_values.x"],
        json!([-21, -20, 998, 999, 1000, 2499, 2500, 1_000_000, 1_000_001])
    );
    let found = results("kind = 'partition'\ninputs.x = { range = '0,300', splits = '100,200' }");
    assert_eq!(found["boundary_values.x"], json!([-1, 0, 99, 100, 199, 200, 300, 301]));
}

#[test]
fn an_input_in_another_letter_case_is_still_its_parameter() {
    let code = "def meant(a, b):\n    return a >= 50\ndef f(a, b):\n    return a > 50";
    let inputs = "inputs = { B = { range = [0, 9] }, A = { range = [0, 99], splits = [50] } }";
    let found = results(&format!("kind = 'partition'\nreference = 'meant'\n{inputs}\ncode = '''\n{code}'''"));
    assert_eq!(found["finds_fault.boundary_values"], true);
}

#[test]
fn suites_that_are_too_large_to_run_are_refused() {
    let input = format!("{{ range = [0, 10000], splits = {:?} }}", Vec::from_iter((10..10_000).step_by(10)));
    let code = "def g(a, b, c): return 0\ndef f(a, b, c): return 0";
    let inputs = format!("inputs = {{ a = {input}, b = {input}, c = {input} }}");
    let file = format!("kind = 'partition'\nreference = 'g'\n{inputs}\ncode = '''\n{code}'''");
    assert!(refusal(&file).contains("more than 10000 values"));
}

#[test]
fn a_paper_does_not_list_the_boundary_values_that_it_asks_for() {
    let paper = |text: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"));
        let output =
            command.args(["export", "-", "--format", "markdown"]).write_stdin(text).output().unwrap();
        let paper = String::from_utf8(output.stdout).unwrap();
        (paper.contains("List the boundary values"), paper.contains("fare(15)"))
    };
    let text = source("off-by-one").text().to_string();
    assert_eq!(paper(&text), (true, false));
    // Without the test that fails, the answer depends on which tests there are.
    assert_eq!(paper(&text.replace("T7 = ", "# ")), (false, true));
}
