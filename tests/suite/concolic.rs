use crate::support::*;
use evotutor::lesson::{Answers, Depth, Verdict};
use serde_json::json;

fn file(keys: &str, code: &str) -> String {
    format!("kind = 'concolic'\n{keys}\ncode = '''\n{code}\n'''")
}

fn verdicts(exercise: &str, answers: &[(&str, &str)]) -> Vec<(Verdict, Option<&'static str>)> {
    let marks = mark(&load(exercise), answers);
    answers.iter().map(|(id, _)| (marks[*id].verdict, marks[*id].mistake)).collect()
}

const RIGHT: (Verdict, Option<&str>) = (Verdict::Correct, None);

#[test]
fn a_decision_is_one_clause_or_several() {
    let (whole, split) = (results("concolic-three-runs"), results("concolic-by-condition"));
    assert_eq!((&whole["path_count"], &split["path_count"]), (&json!(3), &json!(5)));
    assert_eq!(whole["path_condition.2"], "not (x == 1 and x < y) and x == 2 and x > y");
    assert_eq!(whole["inputs"], json!([[0, 0], [2, 0], [1, 2]]));
    assert_eq!(
        verdicts("concolic-three-runs", &[("path_count", "5")]),
        [(Verdict::Wrong, Some("other-convention"))]
    );
}

#[test]
fn the_shape_of_a_list_is_solved_for() {
    let found = results("concolic-list");
    assert_eq!(found["inputs"], json!([[null], [[]], [[0]], [[42]]]));
    assert_eq!(found["outcomes"], json!(["'fine'", "'no sensor'", "raises ValueError"]));
    assert_eq!(verdicts("concolic-list", &[("inputs", "None; []; [7, 42]; [42, 1]")]), [RIGHT]);
    assert_eq!(
        verdicts("concolic-list", &[("inputs", "None; []; [7]; [8]")]),
        [(Verdict::Wrong, Some("same-path"))]
    );
}

#[test]
fn any_equivalent_path_condition_is_right() {
    for text in [
        "x = 2 ∧ y < 2",
        "!(x != 2) && y <= 1",
        "y < x == 2",
        "x\u{a0}=\u{a0}2 AND NOT(y ≥ 2);",
        "x² = 4 ∧ –x < 0 ∧ y < 2 ∧ true",
        "sort_of(x, y) == 1",
    ] {
        assert_eq!(verdicts("concolic-three-runs", &[("path_condition.2", text)]), [RIGHT], "{text}");
    }
    let marks = mark(
        &load("concolic-needle"),
        &[("path_condition.1", "check != salt"), ("path_condition.2", "salt == 3*pin + 7")],
    );
    assert_eq!(marks["path_condition.1"].verdict, Verdict::Unreadable);
    assert!(marks["path_condition.2"].feedback.contains("your formula is true, and it should be false"));
}

#[test]
fn later_rounds_go_on_from_a_students_own_input() {
    let own = [
        ("input.2", "pin = 2000, salt = 6007"),
        ("path_condition.2", "salt == 3*pin + 7 and pin > 1000"),
        ("input.3", "1, 10"),
    ];
    assert_eq!(verdicts("concolic-needle", &own), [RIGHT; 3]);
    let slip = [("input.2", "5, 5"), ("path_condition.2", "salt != 3*pin + 7")];
    assert_eq!(
        verdicts("concolic-needle", &slip),
        [(Verdict::Wrong, Some("same-path")), (Verdict::FollowThrough, None)]
    );
}

#[test]
fn what_cuts_the_search_short_is_told() {
    let told = |id: &str| {
        evotutor::export::text::solution(&load(id).lesson(Depth::Steps, &Answers::new())).replace('\n', " ")
    };
    for (id, paths, reason) in [("concolic-floats", 2, "a float"), ("concolic-loop", 3, "beyond the bound")] {
        assert_eq!((&results(id)["complete"], &results(id)["path_count"]), (&json!(false), &json!(paths)));
        assert!(told(id).contains(reason));
    }
    let worded = file(
        "",
        "def f(x):\n    print('x is', x)\n    if x < 0:\n        raise ValueError(f'{x} is bad')\n    return 'a' + str(x)",
    );
    assert_eq!(results(&worded)["complete"], true);
}

#[test]
fn faults_point_at_their_key() {
    let code = "def f(x):\n    return x";
    assert!(refusal(&file("variables = { y = [0, 1] }", code)).contains("has no parameter `y`"));
    assert!(refusal(&file("variables = { x = [3, 1] }", code)).contains("put the lower bound first"));
    assert!(
        refusal(&file("variables = { x = [1, 3] }\nstart = [0]", code))
            .contains("x is 0, but must be from 1 to 3")
    );
    assert!(refusal(&file("unroll = 5000", code)).contains("from 0 to 1000"));
}

#[test]
fn a_formula_that_cannot_be_decided_is_not_called_wrong() {
    for text in ["x / 2 == 1 and y < 2", "x == 2, y < 2"] {
        assert_eq!(
            verdicts("concolic-three-runs", &[("path_condition.2", text)]),
            [(Verdict::Unreadable, None)]
        );
    }
}

#[test]
fn outcomes_are_read_as_people_type_them() {
    for text in ["‘fine’, “no sensor”, ValueError;", "Fine, no sensor, Raises valueerror"] {
        assert_eq!(verdicts("concolic-list", &[("outcomes", text)]), [RIGHT], "{text}");
    }
    assert_eq!(
        verdicts("concolic-list", &[("outcomes", "'Fine', 'no sensor', ValueError")])[0].0,
        Verdict::Wrong
    );
}

#[test]
fn every_path_of_a_long_table_of_rules_is_found() {
    let rule = |at: usize| format!("    if x == {at} and y > {}:\n        return {at}\n", at % 7);
    let rules: String = (0..150).map(rule).collect();
    let found = results(&file(
        "",
        &format!("def f(x, y):\n{rules}    if x == 3 and y > 9:\n        return -2\n    return -1"),
    ));
    assert_eq!((&found["path_count"], &found["complete"]), (&json!(151), &json!(true)));
    assert_eq!(found["outcomes"].as_array().unwrap().len(), 151);
}

#[test]
fn a_paper_that_names_the_last_round_does_not_ask_for_the_count() {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"));
    let output = command.args(["export", "concolic-three-runs", "--format", "markdown"]).output().unwrap();
    let paper = String::from_utf8(output.stdout).unwrap();
    assert!(paper.contains("round 3") && !paper.contains("How many feasible paths"), "{paper}");
}
