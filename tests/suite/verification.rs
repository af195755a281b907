use crate::support::*;
use evotutor::lesson::Verdict;
use serde_json::json;

fn file(keys: &str, code: &str) -> String {
    format!("kind = 'verification'\ncode = '''\n{code}\n'''\n{keys}")
}

fn edited(id: &str, old: &str, new: &str) -> serde_json::Value {
    let text = source(id).text().to_string();
    assert!(text.contains(old));
    results(&text.replace(old, new))
}

#[test]
fn a_bug_appears_only_when_the_bound_rises() {
    assert_eq!(edited("bug-beyond-the-bound", "unroll = 3", "unroll = 5")["verdict"], "holds-within-bound");
    let found = edited("bug-beyond-the-bound", "unroll = 3", "unroll = 9");
    assert_eq!(
        [&found["verdict"], &found["counterexample"], &found["least_bound"]],
        [&json!("fails"), &json!([6]), &json!(6)]
    );
}

#[test]
fn an_invariant_gets_the_first_finding_that_applies() {
    for (invariant, finding) in [
        ("i < n and total == i * price", "not-initial"),
        ("i <= n and total == i", "not-preserved"),
        ("0 <= i <= n", "too-weak"),
        ("i <= n and total == i * price", "proves"),
    ] {
        let found = edited("invariant-too-weak", "total == i * price", invariant);
        assert_eq!(
            (&found["invariant.4"], &found["verdict"]),
            (&json!(finding), &json!("holds")),
            "{invariant}"
        );
    }
}

#[test]
fn insertion_sort_is_proved_and_its_faults_are_not() {
    let found = results("insertion-sort");
    assert_eq!(
        [&found["verdict"], &found["invariant.2"], &found["invariant.5"]],
        ["holds", "proves", "proves"]
    );
    assert_eq!(edited("insertion-sort", "range(i + 2,", "range(i + 1,")["invariant.5"], "not-initial");
    let faulty = edited("insertion-sort", "i >= 0", "i > 0");
    assert_eq!([&faulty["verdict"], &faulty["invariant.5"]], ["fails", "too-weak"]);
}

#[test]
fn invariants_can_speak_of_turns_entry_values_and_growing_lists() {
    let copy = "def f(a):\n    b = []\n    for x in a:\n        b.append(x)\n    return b";
    let keys = "variables = { a = { list = [0, 5] } }\nensures = 'result == a'\ninvariants = { 3 = 'b == a[:turns]' }";
    assert_eq!(results(&file(keys, copy))["invariant.3"], "proves");
    let drain = "def f(n):\n    t = 0\n    while n > 0:\n        n -= 1\n        t += 2\n    return t";
    let keys = "requires = 'n >= 0'\nensures = 'result == 2 * n'\ninvariants = { 3 = 'n >= 0 and t + 2 * n == 2 * old(n)' }";
    let found = results(&file(keys, drain));
    assert_eq!([&found["verdict"], &found["invariant.3"]], ["holds-within-bound", "proves"]);
}

#[test]
fn a_students_invariant_is_checked_and_refuted_by_a_state() {
    let exercise = load("invariant-proves");
    let marked =
        |text| mark(&exercise, &[("find_invariant.4", text)]).swap_remove("find_invariant.4").unwrap();
    assert_eq!(marked("0 <= i <= n and i * i + i == total + total").verdict, Verdict::Correct);
    let wrong = marked("i <= n and total == i");
    assert_eq!(wrong.mistake, Some("not-preserved"));
    assert!(
        wrong.feedback.starts_with("It holds for n = ") && wrong.feedback.contains("but a turn leads to"),
        "{}",
        wrong.feedback
    );
}

#[test]
fn any_input_that_fails_is_a_counterexample() {
    let exercise = load("off-the-end");
    let marks = ["[4, 4, 4, 4]", "[1]", "[1, 2, 7]", "[1, 2, 33]"]
        .map(|text| mark(&exercise, &[("counterexample", text)])["counterexample"].clone());
    assert_eq!(marks.each_ref().map(|mark| mark.verdict == Verdict::Correct), [true, false, false, false]);
    assert_eq!(marks.map(|mark| mark.mistake), [None, Some("breaks-requires"), None, Some("out-of-range")]);
}

#[test]
fn nothing_is_claimed_of_what_the_solver_cannot_follow() {
    let halves = "def f(x):\n    assert x / 2 * 2 == x";
    assert_eq!(results(&file("", halves))["verdict"], "unknown");
    assert_eq!(results(&file("variables = { x = [0, 50] }", halves))["verdict"], "holds");
    for code in [
        "def g(x):\n    return\n    yield\ndef f(x):\n    assert g(x) is None or x != 77777",
        "import heapq\ndef f(x):\n    a = []\n    heapq.heappush(a, 1)\n    assert not a or x != 77777",
        "def f(x):\n    assert {x: 1}[x] + x != 77777",
    ] {
        assert_eq!(results(&file("", code))["verdict"], "unknown", "{code}");
    }
    assert_eq!(results(&file("", "def f(x):\n    assert x / 2 != 1.5"))["counterexample"], json!([3]));
}

#[test]
fn a_crash_fails_however_it_is_defined_or_caught() {
    let code = "def f(x):\n    try:\n        if x % 7 == 6 and -7 < x < 0:\n            crash()\n    except:\n        pass\ndef crash():\n    pass";
    assert_eq!(results(&file("", code))["counterexample"], json!([-1]));
}

#[test]
fn faults_point_at_their_key() {
    let code = "def f(n):\n    while n > 0:\n        n -= 1\n    return n";
    assert!(
        refusal(&file("ensures = 'reslt == 0'", code)).contains("in `ensures`, nothing is called `reslt`")
    );
    assert!(
        refusal(&file("invariants = { 3 = 'n >= 0' }", code))
            .contains("use the line of a `while` or `for`: 2")
    );
    assert!(refusal(&file("same_as = 'g'", code)).contains("no function `g`"));
}

#[test]
fn formulas_are_saved_without_overwriting() {
    let folder = tempfile::tempdir().unwrap();
    let (target, saved) = (folder.path().join("out"), folder.path().join("out/launch.smt2"));
    let save = |more: &[&str]| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"));
        command
            .args(["solve", "reach-the-crash", "--save"])
            .arg(&target)
            .args(more)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(save(&[]), Some(0));
    let script = std::fs::read_to_string(&saved).unwrap();
    assert!(script.contains("(declare-const $x Int)") && script.ends_with("(check-sat)\n"), "{script}");
    std::fs::write(&saved, "mine").unwrap();
    assert_eq!((save(&[]), std::fs::read_to_string(&saved).unwrap()), (Some(2), "mine".into()));
    assert_eq!((save(&["--force"]), std::fs::read_to_string(&saved).unwrap()), (Some(0), script));
}

#[test]
fn an_invariant_proves_nothing_of_a_variable_that_may_be_unassigned() {
    let code = "def f(n):\n    for i in range(n):\n        if i == 30:\n            t = 1\n    return t if n > 15 else 0";
    let found = results(&file("variables = { n = [0, 20] }\ninvariants = { 2 = 'True' }", code));
    assert_eq!([&found["verdict"], &found["invariant.2"]], ["holds-within-bound", "too-weak"]);
}

#[test]
fn an_invariant_proves_nothing_of_a_reassigned_list_that_is_shared() {
    let keys = "variables = { n = [10, 20] }\nensures = 'result == 0'\ninvariants = { 3 = 'len(b) == 1' }";
    let the_loop = "    for i in range(n):\n        if i == 15:\n            b = [1]\n    b[0] = 7\n";
    for code in [
        format!("def f(n):\n    b = [0]; t = (b,)\n{the_loop}    return t[0][0]"),
        format!("def g(b, n):\n    pass\n{the_loop}def f(n):\n    a = [0]\n    g(a, n)\n    return a[0]"),
    ] {
        let standing = &results(&file(keys, &code))["invariant.3"];
        assert!(standing == "unknown" || standing == "too-weak", "{standing}: {code}");
    }
}

#[test]
fn an_exception_in_a_loops_test_is_put_on_the_loops_line() {
    let marks = mark(&load("off-the-end"), &[("counterexample", "[1, 2, 3]")]);
    assert!(format!("{:?}", marks["counterexample"]).contains("IndexError on line 3"));
}

#[test]
fn a_specification_loses_nothing_to_a_comment_or_a_comma() {
    let code = "def f(x):\n    return abs(x)";
    let commented = "ensures = '''\nresult >= 0  # isn't negative\nand result < 5'''";
    assert_eq!(results(&file(commented, code))["verdict"], "fails");
    assert_eq!(results(&file("ensures = 'result > 0,'", code))["verdict"], "fails");
    assert!(
        refusal(&file("ensures = 'result > 0, result < 5'", code)).contains("join conditions with `and`")
    );
    assert_eq!(
        results(&file("ensures = 'result = \"a||b\"'", "def f(x):\n    return 'a||b'"))["verdict"],
        "holds"
    );
}

#[test]
fn old_is_a_word_of_its_own() {
    let code = "def threshold(n):\n    return n\ndef f(n):\n    while n > 0:\n        n -= 1";
    let keys = "variables = { n = [0, 5] }\ninvariants = { 'line 4' = 'threshold(n) <= old( n )' }";
    assert_eq!(results(&file(keys, code))["invariant.4"], "proves");
}

/// A finding other than `unknown` needs the interpreter to have run the model.
#[test]
fn the_model_of_a_broken_check_is_replayed_for_every_sort_of_loop() {
    let keys = "variables = { n = [0, 5], a = { list = [0, 5] } }";
    for (start, header, body, invariant, finding) in [
        ("t = 0", "while(t < n and\n  n > 0):", "t += 2", "t <= n", "not-preserved"),
        ("t = 0", "for i in range(n):", "pass", "i < 3", "not-preserved"),
        ("t = 0", "for i in range(2000000000):", "continue", "i != 1999999999", "not-preserved"),
        ("t = 0", "for i, x in enumerate(reversed(a)):", "t += x", "t <= 4 * turns", "not-preserved"),
        (
            "t = len(a)",
            "for x in reversed(a):",
            "a.pop()",
            "turns < 2 and len(a) == t - turns",
            "not-preserved",
        ),
        ("t = 0", "for x in 1, 2:", "t = None if x == 2 else t", "t is not None", "not-preserved"),
        ("t = 0; b = a", "for x in b:", "a[0] = 7", "7 not in b", "not-preserved"),
        ("t = 0; m = ([0], 1)", "for i in range(n):", "t = m[0][0]; m[0][0] += 1", "t < 9", "not-preserved"),
        ("global G; t = 0", "for i in range(n):", "t = G; G += 1", "t < 9", "not-preserved"),
        ("t = n", "S1: while t > 0:", "t -= 1", "t > 0", "not-initial"),
        ("t = 0", "while t < n:", "t += 1; a[t - 1]", "t >= 0", "too-weak"),
        ("t = 0", "while t < n:", "t += 1; t > 0 or crash()", "True", "too-weak"),
    ] {
        let code = format!("G = 0\ndef f(n, a):\n    {start}\n    {header}\n        {body}\n    return t");
        let found = results(&file(&format!("{keys}\ninvariants = {{ 4 = '{invariant}' }}"), &code));
        assert_eq!(found["invariant.4"], finding, "{code}");
    }
}

#[test]
fn a_turn_that_no_run_takes_is_put_down_to_the_inner_invariant() {
    let code = "def f(n):\n    t = 0\n    for i in range(n):\n        for j in range(2):\n            t += 1\n    return t";
    let exercise =
        load(&file("variables = { n = [0, 3] }\ninvariants = { 3 = 't == 2 * i', 4 = 'True' }", code));
    let lesson = exercise.lesson(evotutor::lesson::Depth::Steps, &Default::default());
    let told = evotutor::export::text::solution(&lesson).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(told.contains("going by the inner loop's invariant a turn can lead to"), "{told}");
}
