//! Mutation testing, against CPython's recorded kill matrices and against brute force.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::lesson::{Answers, Depth, Verdict};
use evotutor::python::{Listing, Module};
use evotutor::testing::domain::{Domain, Interval, Sort};
use evotutor::testing::mutation::inputs::Inputs;
use evotutor::testing::mutation::killing::{self, Hunt};
use evotutor::testing::mutation::{Detail, Effect, Fate, Mutant, Operator, Original, Trial, mutants};
use evotutor::topics::variant;
use evotutor::tui::Mode;
use serde_json::json;
use std::collections::BTreeSet;

const SUBJECTS: &str = include_str!("../fixtures/mutation/subjects.toml");
const MATRICES: &str = include_str!("../fixtures/mutation/matrices.tsv");

fn original(code: &str) -> (Original, Vec<Mutant>) {
    let listing = Listing::new(code).unwrap();
    (
        Original::new(listing.text(), &Module::parse(&listing).unwrap(), 10_000),
        mutants(&listing, &Operator::ALL),
    )
}

fn trials(original: &Original, mutants: &[Mutant], calls: &[&str]) -> Vec<Trial> {
    let tests = original.baselines(calls.iter().copied()).unwrap();
    original.analyse(mutants, &tests, Detail::States, &Progress::default()).unwrap()
}

fn subjects(mut check: impl FnMut(&str, &str, &[&str])) {
    for (name, subject) in SUBJECTS.parse::<toml::Table>().unwrap() {
        let calls: Vec<&str> =
            subject["calls"].as_array().unwrap().iter().filter_map(|it| it.as_str()).collect();
        check(&name, subject["code"].as_str().unwrap(), &calls);
    }
}

/// The mutant whose whole source is `changed`.
fn rewritten(code: &str, changed: &str) -> Mutant {
    Mutant::new("", code, 0..code.len(), changed)
}

fn file(code: &str, rest: &str) -> String {
    format!("kind = 'mutation-testing'\ncode = '''\n{code}\n'''\n{rest}")
}

#[test]
fn mutants_and_their_matrices_are_those_of_cpython() {
    let mut ours = BTreeSet::new();
    subjects(|name, code, calls| {
        let (original, mutants) = original(code);
        for (mutant, trial) in mutants.iter().zip(trials(&original, &mutants, calls)) {
            let letter = |effect: &Effect| match effect {
                Effect::NotReached => 'n',
                Effect::Reached => 'r',
                Effect::Infected => 'i',
                Effect::Killed(_) => 'p',
                Effect::Unnoticed | Effect::Refused => '?',
            };
            let (source, operator) = (mutant.source(code), mutant.operator.unwrap());
            let (text, stages) =
                (source.lines().nth(mutant.line - 1).unwrap(), trial.effects.iter().map(letter));
            // The record negates decisions, but not numbers.
            if operator != Operator::Negation || mutant.text.starts_with("not") {
                let (operator, stages) = (operator.name(), String::from_iter(stages));
                ours.insert(format!("{name}\t{operator}\t{}\t{}\t{stages}", mutant.line, text.trim()));
            }
        }
    });
    let recorded: BTreeSet<String> = MATRICES.lines().map(Into::into).collect();
    let unmatched = [ours.difference(&recorded), recorded.difference(&ours)].map(Vec::from_iter);
    assert!(unmatched.iter().all(Vec::is_empty), "ours, then CPython's: {unmatched:#?}");
}

const AWKWARD: [(&str, &[&str]); 5] = [
    (
        "LIMIT = 3\ndef f(x, step=2):\n    S1: y = (x +  # more\n        step); z = 1\n    S2: if(y>LIMIT)or-x**2<z: return y\n    return z if x else -1.5",
        &["f(0)", "f(1)", "f(5, 1)"],
    ),
    ("def g(n):\n    return n * 2\nTABLE = [g(1), g(2)]\ndef f(i):\n    return TABLE[i]", &["f(0)", "f(2)"]),
    (
        "def g(n):\n    if n > 5:\n        yield n - 1\ndef f(n):\n    return sum(g(n)) + sum(k for k in range(n) if k % 2)",
        &["f(1)", "f(6)"],
    ),
    (
        "def f(n):\n    if n > 9:\n        x = 1\n    def inner():\n        return n + 1\n    return x if n < 0 else inner()",
        &["f(-1)", "f(2)", "f(10)"],
    ),
    (
        "class C:\n    def __init__(self, n):\n        self.n = n + 1\ndef f(n):\n    print(f'{n - 1}')\n    return [C(k).n for k in range(n) if k > 0]",
        &["f(0)", "f(3)"],
    ),
];

#[test]
fn a_patched_program_agrees_with_parsing_the_whole_mutant() {
    let check = |_: &str, code: &str, calls: &[&str]| {
        let (original, mutants) = original(code);
        let whole: Vec<Mutant> = mutants.iter().map(|it| Mutant { operator: None, ..it.clone() }).collect();
        let pairs = trials(&original, &mutants, calls).into_iter().zip(trials(&original, &whole, calls));
        for (mutant, (patched, parsed)) in mutants.iter().zip(pairs) {
            let source = mutant.source(&original.code);
            assert_eq!((&patched, &patched.refusal), (&parsed, &None), "{source}");
            assert_eq!(source.lines().count(), code.lines().count(), "{source}");
        }
        // Where states are not compared, conditional expressions are patched too.
        let tests = original.baselines(calls.iter().copied()).unwrap();
        let [patched, parsed] =
            [&mutants, &whole].map(|it| original.analyse(it, &tests, Detail::Outcomes, &Progress::default()));
        assert_eq!(patched, parsed, "{code}");
    };
    subjects(check);
    AWKWARD.into_iter().for_each(|(code, calls)| check("", code, calls));
}

#[test]
fn a_negated_number_keeps_its_place_in_the_expression() {
    let code = "def f(x, s):\n    return x ** 2 - x, s + 'a'\n";
    let made = mutants(&Listing::new(code).unwrap(), &[Operator::Negation]);
    let lines: Vec<String> = made.iter().map(|it| it.source(code)[24..].replace(", s + 'a'\n", "")).collect();
    assert_eq!(lines, ["(-x) ** 2 - x", "x ** -2 - x", "x ** 2 - -x"]);
}

#[test]
fn any_changed_source_can_be_run() {
    let (original, _) = original("def f(é):\n    return é + 1\n");
    let sources = ["def f(é):\n    return 1 + é\n", "K = 2\ndef f(è):\n    return K\n", "def f(:\n"];
    let changed = sources.map(|source| rewritten(&original.code, source));
    assert_eq!(changed.each_ref().map(|mutant| mutant.source(&original.code)), sources);
    let fates: Vec<Fate> = trials(&original, &changed, &["f(1)", "f(2)"]).iter().map(Trial::fate).collect();
    assert_eq!(fates, [Fate::Survived, Fate::Killed, Fate::Undecided]);
}

#[test]
fn verdicts_on_survivors_agree_with_running_every_input() {
    let code = "def f(a, b):\n    if a > b:\n        a = a - b\n    if a * 3 == b + 17:\n        return a // 2\n    return a % 7 if a >= 0 else 0";
    let (original, mutants) = original(code);
    let mut domain = Domain::of(&original.module, "f").unwrap();
    domain.variables.iter_mut().for_each(|it| it.sort = Sort::Int(Interval { low: 0, high: 15 }));
    let calls: Vec<String> =
        domain.every_input(999).unwrap().iter().map(|input| domain.call(input)).collect();
    let truth = trials(&original, &mutants, &calls.iter().map(String::as_str).collect::<Vec<_>>());
    let inputs = Inputs::new(domain, &["a", "b"], code, &original.module, &[]);
    let hunt = Hunt {
        original: &original,
        inputs: &inputs,
        unroll: 8,
        seed: 1,
        sharers: 1,
        progress: &Progress::default(),
    };
    let verdicts = hunt.killing_inputs(&mutants.iter().collect::<Vec<_>>()).unwrap();
    for (verdict, trial) in verdicts.iter().zip(&truth) {
        match verdict {
            killing::Verdict::Killable(kill) => {
                assert!(
                    trial.effects[calls.iter().position(|it| *it == inputs.call(&kill.input)).unwrap()]
                        .kills()
                );
            }
            other => assert_eq!(
                (other, trial.fate()),
                (&killing::Verdict::Equivalent { by_solver: true }, Fate::Survived)
            ),
        }
    }
    assert!(truth.iter().any(|trial| trial.fate() == Fate::Survived));
}

#[test]
fn the_solver_finds_what_the_search_misses() {
    let input = &results("needle-for-the-solver")["killing_input.M2"];
    assert_eq!(37 * input[0].as_i64().unwrap() + 91 * input[1].as_i64().unwrap(), 5000);
}

#[test]
fn runaway_mutants_end_with_a_clear_outcome() {
    let (original, _) = original("def f(n):\n    return n\n");
    let bodies = ["return f(n)", "return [0] * 10**10", "return 2**10**9", "while True: n += 1"];
    let changed = bodies.map(|body| rewritten(&original.code, &format!("def f(n):\n    {body}\n")));
    let effects: Vec<Effect> =
        trials(&original, &changed, &["f(1)"]).into_iter().flat_map(|it| it.effects).collect();
    let outcomes = ["raises RecursionError", "raises MemoryError", "raises MemoryError", "timeout"];
    assert_eq!(effects, outcomes.map(|outcome| Effect::Killed(outcome.into())));
}

#[test]
fn a_slower_mutant_is_no_timeout_even_near_max_steps() {
    let code = "def f(n):\n    for i in range(n):\n        pass\n    return 1";
    let found = results(&file(code, "max_steps = 30\ntests.T1 = 'f(10)'\nmutants.M1 = 'line 2: n -> 5 * n'"));
    assert_eq!((&found["survivors"], &found["pie.M1.T1"]), (&json!(["M1"]), &json!("infected")));
}

#[test]
fn a_mutant_that_cannot_be_run_is_neither_killed_nor_a_survivor() {
    let rest = "tests.T1 = 'f(4)'\nmutants = { M1 = 'line 2: (n) -> (-n)', M2 = 'line 2: 0.5 -> 2' }";
    let text = file("def f(n):\n    return (n) ** 0.5", rest);
    let found = results(&text);
    assert_eq!(
        (&found["mutant_count"], &found["survivors"], &found["score"]),
        (&json!(2), &json!([]), &json!(1))
    );
    assert!(found.get("killed_by.M1").is_none() && found.get("pie.M1.T1").is_none());
    assert!(load(&text).lesson(Depth::Results, &Answers::new()).omissions[0].contains("run on M1"));
}

#[test]
fn a_typed_input_is_run_and_told_how_far_it_got() {
    let code = "def f(x):\n    if x > 0:\n        y = x * 2\n        return y > 5\n    return False";
    let exercise = load(&file(
        code,
        "tests.T1 = 'f(1)'\nmutants.M1 = 'line 3: 2 -> x'\nvariables.x = [-9, 9]\nmutants.M2 = 'line 3: * -> +'",
    ));
    let marks = ["-1", "f(2)", "x = 1", "[50]", "3"]
        .map(|text| mark(&exercise, &[("killing_input.M2", text)])[0].clone());
    let named =
        [Some("not-reached"), Some("not-infected"), Some("not-propagated"), Some("out-of-range"), None];
    assert_eq!(marks.each_ref().map(|mark| mark.mistake), named);
    assert_eq!(marks[4].feedback, "Correct. The original returns True, but M2 returns False.");
}

#[test]
fn killing_inputs_take_the_sort_of_the_tests_arguments() {
    let text = file(
        "def f(word, memo=None):\n    return len(word) > 3",
        "tests.T1 = \"f('hello')\"\nmutants.M1 = 'line 2: > -> >='",
    );
    assert_eq!(results(&text)["killing_input.M1"][0].as_str().unwrap().len(), 3);
    for typed in ["'a,b'", "[\"abc\"]", "f(word='abc')"] {
        assert_eq!(
            mark(&load(&text), &[("killing_input.M1", typed)])[0].verdict,
            Verdict::Correct,
            "{typed}"
        );
    }
    let text =
        file("def f(a):\n    return max(a)", "tests.T1 = 'f([5, 1])'\nmutants.M1 = 'line 2: max(a) -> a[0]'");
    assert!(results(&text)["killing_input.M1"][0].is_array());
}

#[test]
fn the_score_follows_through_from_a_slip_in_the_matrix() {
    let marks = mark(&load("kill-matrix"), &[("killed_by.M2", "T2"), ("survivors", "none"), ("score", "1")]);
    let verdicts: Vec<Verdict> = marks.values().map(|mark| mark.verdict).collect();
    assert_eq!(verdicts, [Verdict::Wrong, Verdict::FollowThrough, Verdict::FollowThrough]);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    for (rest, cause) in [
        ("mutants.M1 = 'line 2: + -> + +)'", "in M1, on line 2, this is not valid Python"),
        ("mutants.M1 = 'line 2: - -> +'", "line 2 of the code has no `-`"),
        ("mutants.M1 = 'line 2: x -> 0'", "`occurrence`, from 1 to 2"),
        ("mutants.M1 = 'line 2: + -> +'", "changes nothing"),
        ("mutants.M1 = 'line 2: + -> -'\nequivalent = ['M1']", "M1 is not equivalent, as T1 kills it"),
        ("equivalent = ['M99']", "there is no mutant `M99`"),
        ("operators = ['RRO']", "there is no operator `RRO`"),
        ("tests.T2 = 'map(f, [1])'", "T2 returns an iterator"),
        ("variables.y = [0, 1]", "no parameter `y`"),
    ] {
        let error = refusal(&file("def f(x):\n    return x + x", &format!("tests.T1 = 'f(1)'\n{rest}")));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_survivor_is_hunted_through_the_function_that_holds_it() {
    let code = "def g(x):\n    return x > 3\ndef h(x):\n    return x * 2\ndef e(x):\n    return h(x)\ndef f(a, b):\n    return a + b";
    let rest = "tests = { A = 'g(9)', B = 'e(2)', C = 'f(1, 1)' }\n\
                mutants = { M1 = 'line 2: > -> >=', M2 = 'line 4: * -> +' }";
    assert_eq!(results(&file(code, rest))["killing_input.M1"], json!([3]));
    // Only `e` can kill M2, so that `f` cannot is no proof.
    Desk::open(Mode::Present, &file(code, rest)).until("Right", "M2 stays open").hides("is equivalent");
}

#[test]
fn generators_that_look_alike_prove_no_equivalence() {
    let code = "def f(n):\n    for i in range(n):\n        if i > 3:\n            yield i";
    let rest = "tests.T1 = 'list(f(2))'\nmutants.M1 = 'line 3: > -> >='\nvariables.n = [0, 9]";
    Desk::open(Mode::Present, &file(code, rest)).until("Right", "M1 stays open").hides("is equivalent");
}

#[test]
fn an_endless_mutant_is_killed_by_each_of_thousands_of_tests() {
    let (original, _) = original("def f(n):\n    return n\n");
    let original = Original::new(&original.code, &original.module, 10_000_000);
    let endless = rewritten(&original.code, "def f(n):\n    while n % 4:\n        pass\n    return n\n");
    let calls: Vec<String> = (0..4400).map(|number| format!("f({number})")).collect();
    let trial = &trials(&original, &[endless], &calls.iter().map(String::as_str).collect::<Vec<_>>())[0];
    assert_eq!(trial.tests_where(Effect::kills), Vec::from_iter((0..4400).filter(|number| number % 4 > 0)));
}

#[test]
fn a_variant_keeps_its_tests_within_the_variables() {
    let rest =
        "tests = { A = 'f(20)', B = 'f(23)' }\nvariables.x = [20, 24]\nmutants.M1 = 'line 2: 21 -> 22'";
    let exercise = load(&file("def f(x):\n    return x > 21 or x == 5", rest));
    for seed in 0..5 {
        let varied = variant::vary(&exercise, seed, &Progress::default()).unwrap();
        let table: toml::Table = varied.source.text().parse().unwrap();
        for call in table["tests"].as_table().unwrap().values() {
            assert!((20..=24).any(|x| call.as_str() == Some(&format!("f({x})"))), "{call}");
        }
    }
}

#[test]
fn a_mutant_may_be_pasted_from_a_slide() {
    let solve = |mutant: &str| {
        results(&file("def f(x):\n    return x ≤ 3", &format!("tests.T1 = 'f(3)'\nmutants.M1 = {mutant}")))
    };
    for mutant in
        ["'Line\u{a0}2:\u{a0}≤\u{a0}→\u{a0}≠'", "'2행: <= -> !='", "{ line = 2, replace = '≤', with = '≠' }"]
    {
        assert_eq!(solve(mutant), solve("'line 2: <= -> !='"), "{mutant}");
    }
}
