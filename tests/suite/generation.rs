//! Search-based test generation, against models that share no code with it.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::lesson::{Answers, Depth, Verdict};
use serde_json::{Value, json};

const NAMES: [&str; 3] = ["a", "b", "c"];
const OPERATORS: [&str; 6] = ["<", "<=", "==", "!=", ">", ">="];

enum Formula {
    Compare(usize, usize, i64),
    Not(Box<Formula>),
    Join(bool, Box<[Formula; 2]>),
}

impl Formula {
    fn random(dice: &mut Dice, depth: usize) -> Self {
        match if depth == 0 { 0 } else { dice.below(4) } {
            0 => Self::Compare(dice.below(3), dice.below(6), dice.within(-2..=2)),
            1 => Self::Not(Box::new(Self::random(dice, depth - 1))),
            choice => Self::Join(choice == 2, Box::new([0; 2].map(|_| Self::random(dice, depth - 1)))),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Compare(variable, operator, constant) => {
                format!("{} {} {constant}", NAMES[*variable], OPERATORS[*operator])
            }
            Self::Not(inner) => format!("not ({})", inner.text()),
            Self::Join(is_and, parts) => {
                format!("({} {} {})", parts[0].text(), if *is_and { "and" } else { "or" }, parts[1].text())
            }
        }
    }

    /// The distances to false and to true, from the leaves up, with no negation pushed anywhere.
    fn distances(&self, input: &[i64], k: i64, equality_k: bool) -> [i64; 2] {
        match self {
            Self::Compare(variable, operator, b) => {
                let (a, b) = (input[*variable], *b);
                let apart = (a - b).abs() + if equality_k { k } else { 0 };
                let (holds, to_false, to_true) = match OPERATORS[*operator] {
                    "<" => (a < b, b - a + k, a - b + k),
                    "<=" => (a <= b, b - a + k, a - b + k),
                    ">" => (a > b, a - b + k, b - a + k),
                    ">=" => (a >= b, a - b + k, b - a + k),
                    "==" => (a == b, k, apart),
                    _ => (a != b, apart, k),
                };
                if holds { [to_false, 0] } else { [0, to_true] }
            }
            Self::Not(inner) => {
                let [to_false, to_true] = inner.distances(input, k, equality_k);
                [to_true, to_false]
            }
            Self::Join(is_and, parts) => {
                let [x, y] = [0, 1].map(|at| parts[at].distances(input, k, equality_k));
                if *is_and { [x[0].min(y[0]), x[1] + y[1]] } else { [x[0] + y[0], x[1].min(y[1])] }
            }
        }
    }
}

fn file(keys: &str, code: &str) -> String {
    format!("kind = 'test-generation'\ncode = '''\n{code}\n'''\n{keys}\n")
}

/// The approach level and branch distance of each call.
fn scores(target: &str, code: &str, calls: &[&str]) -> Value {
    let inputs: String = calls.iter().enumerate().map(|(at, call)| format!("X{at} = '{call}'\n")).collect();
    let results = results(&file(&format!("target = '{target}'\n[inputs]\n{inputs}"), code));
    let score =
        |at| json!([results[format!("approach_level.X{at}")], results[format!("branch_distance.X{at}")]]);
    (0..calls.len()).map(score).collect()
}

#[test]
fn levels_and_distances_agree_with_a_walk_down_the_guards() {
    let mut levels_seen = std::collections::HashSet::new();
    for seed in 0..150 {
        let dice = &mut Dice::new(seed);
        let (k, equality_k) = (dice.within(1..=3), dice.chance(0.5));
        let (mut code, mut pad, mut guards, mut decisions) =
            ("def f(a, b, c):\n".to_string(), "    ".to_string(), vec![], 0);
        for _ in 0..=dice.below(4) {
            if dice.chance(0.3) {
                code += &format!("{pad}if {}:\n{pad}    unused = 1\n", Formula::random(dice, 1).text());
                decisions += 1;
            }
            let (formula, shape) = (Formula::random(dice, 2), dice.below(3));
            code += &format!("{pad}if {}:\n", formula.text());
            code +=
                &["".into(), format!("{pad}    return 0\n"), format!("{pad}    pass\n{pad}else:\n")][shape];
            pad += if shape == 1 { "" } else { "    " };
            guards.push((formula, shape == 0));
            decisions += 1;
        }
        let inputs: Vec<[i64; 3]> = (0..8).map(|_| [0; 3].map(|_| dice.within(-4..=4))).collect();
        let calls: String = inputs
            .iter()
            .enumerate()
            .map(|(at, [a, b, c])| format!("X{at} = 'f({a}, {b}, {c})'\n"))
            .collect();
        let target = format!("D{decisions} {}", guards[guards.len() - 1].1);
        let keys = format!("target = '{target}'\nk = {k}\nequality_k = {equality_k}\n[inputs]\n{calls}");
        let text = file(&keys, &format!("{code}{pad}return 1"));
        let results = results(&text);
        for (at, input) in inputs.iter().enumerate() {
            let distances = guards
                .iter()
                .map(|(formula, wanted)| formula.distances(input, k, equality_k)[usize::from(*wanted)]);
            let (level, distance) =
                (0..guards.len()).rev().zip(distances).find(|(_, d)| *d > 0).unwrap_or((0, 0));
            let got = |name: &str| results[format!("{name}.X{at}")].as_f64().unwrap();
            assert_eq!(
                (got("approach_level"), got("branch_distance")),
                (level as f64, distance as f64),
                "X{at} of\n{text}"
            );
            assert!((got("fitness") - level as f64 - distance as f64 / (distance + 1) as f64).abs() < 1e-12);
            levels_seen.insert(level);
        }
    }
    assert_eq!(levels_seen.len(), 4);
}

#[test]
fn in_a_loop_the_closest_visit_counts() {
    let code = "def f(xs):\n    for x in xs:\n        if x < 0:\n            continue\n        if x == \
                20:\n            return 1";
    let calls = ["f([4, 26, 2])", "f([-7, -2, -5])", "f([])", "f([-1, 50])", "f([3, 20, 4])"];
    assert_eq!(scores("D3 true", code, &calls), json!([[0, 6], [1, 3], [2, 1], [0, 30], [0, 0]]));
}

#[test]
fn every_link_of_a_chain_counts_even_where_they_look_alike() {
    let calls = ["f(5, 5, 5)", "f(6, 5, 4)", "f(0, 0, 1)"];
    let scored = |test: &str, calls| {
        scores("D1 true", &format!("def f(a, b, c):\n    if {test}:\n        return 1"), calls)
    };
    assert_eq!(scored("a < b < c", &calls), json!([[0, 2], [0, 4], [0, 1]]));
    assert_eq!(scored("a < b and b < c", &calls), json!([[0, 2], [0, 4], [0, 1]]));
    assert_eq!(scored("a < b < c or c > 9 or a < b < c", &calls), json!([[0, 2], [0, 4], [0, 1]]));
}

#[test]
fn a_loop_before_the_target_is_no_guard_but_a_return_in_it_is() {
    let code = "def f(xs, n):\n    if n > 0:\n        for x in xs:\n            if x > 9:\n                \
                return 0\n        if n == 5:\n            return 1";
    assert_eq!(
        scores("D4 true", code, &["f([], -1)", "f([1, 12], 5)", "f([1], 8)"]),
        json!([[2, 2], [1, 4], [0, 3]])
    );
}

#[test]
fn guards_reach_through_calls_and_conditional_expressions() {
    let code = "def sign(x):\n    return 1 if x > 0 else -1 if x == -7 else 0\ndef f(a, b):\n    if a == \
                3:\n        return sign(b)";
    assert_eq!(scores("D2 true", code, &["f(0, 0)", "f(3, 4)", "f(3, -2)"]), json!([[2, 3], [1, 5], [0, 5]]));
}

#[test]
fn what_cannot_be_measured_costs_k_or_is_infinite() {
    let code = "def f(xs, d):\n    q = 1 // d\n    if len(xs) > 1 and xs[1] == 0.3 and 0 < d < 3:\n        \
                return 1";
    let calls = ["f([], 1)", "f([0, 0.1], 1)", "f([0, 0.3], 5)", "f([0, \"x\"], 1)", "f([], 0)"];
    assert_eq!(scores("D1 true", code, &calls), json!([[0, 3], [0, 0.2], [0, 3], [0, 1], [0, "inf"]]));
}

/// AVM as nested loops, on a function to minimise.
fn alternate(start: [i64; 2], (low, high): (i64, i64), fitness: impl Fn([i64; 2]) -> i64) -> Vec<[i64; 2]> {
    let (mut trace, mut here, mut failures) = (vec![start], start, 0);
    let mut improves = |here: &mut [i64; 2], variable: usize, step: i64| {
        let mut next = *here;
        next[variable] += step;
        let is_tried = fitness(*here) > 0 && (low..=high).contains(&next[variable]);
        trace.extend(is_tried.then_some(next));
        (is_tried && fitness(next) < fitness(*here)).then(|| *here = next).is_some()
    };
    for variable in [0, 1].into_iter().cycle() {
        while let Some(direction) = [-1, 1].into_iter().find(|&step| improves(&mut here, variable, step)) {
            let mut step = 2 * direction;
            while improves(&mut here, variable, step) {
                step *= 2;
            }
            failures = 0;
        }
        failures += 1;
        if failures == 2 {
            break;
        }
    }
    trace
}

#[test]
fn avm_agrees_with_its_textbook_loops() {
    let mut endings = std::collections::HashSet::new();
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        let ([x, y], [p, q]) =
            ([0; 2].map(|_| dice.within(-90..=90)), [0; 2].map(|_| dice.within(-120..=120)));
        let code = format!("def f(x, y):\n    if x > {p} and 2 * y - x == {q}:\n        return 1");
        let keys =
            format!("target = 'D1 true'\nstart = [{x}, {y}]\nvariables = {{ x = [-90, 90], y = [-90, 90] }}");
        let fitness = |[x, y]: [i64; 2]| (p - x + 1).max(0) + (2 * y - x - q).abs();
        let (results, trace) = (results(&file(&keys, &code)), alternate([x, y], (-90, 90), fitness));
        let is_found = fitness(trace[trace.len() - 1]) == 0;
        assert_eq!(
            [&results["trace"], &results["evaluations"], &results["found"]],
            [&json!(trace), &json!(trace.len()), &json!(is_found)]
        );
        assert_eq!(results["point.5"], json!(trace.get(4)));
        endings.insert(is_found);
    }
    assert_eq!(endings.len(), 2);
}

#[test]
fn avm_finds_a_slope_that_normalising_rounds_away() {
    for normalise in ["ratio", "exponential"] {
        let keys = format!("target = 'D1 true'\nstart = [-2000000000]\nnormalise = '{normalise}'");
        assert_eq!(
            results(&file(&keys, "def f(x):\n    if x == 1234567890:\n        return 1"))["input"],
            json!([1234567890])
        );
    }
}

#[test]
fn every_algorithm_searches_lists_and_booleans_too() {
    let code = "def f(xs, on):\n    if xs is not None and on and len(xs) == 2 and xs[1] > 6:\n        \
                return 1";
    for algorithm in [
        "'avm', restarts = 50",
        "'hill-climbing', restarts = 50",
        "'ga'",
        "'annealing'",
        "'random'",
        "'adaptive-random'",
    ] {
        let variables = "variables = { xs = { list = [0, 9], optional = true }, on = 'bool' }";
        let results = results(&file(
            &format!("target = 'D1 true'\n{variables}\nalgorithm = {{ type = {algorithm} }}"),
            code,
        ));
        let input = &results["input"];
        assert!(
            input[1] == true && input[0][1].as_i64() > Some(6) && input[0][2].is_null(),
            "{algorithm}: {input}"
        );
    }
}

#[test]
fn a_wrong_move_is_named_and_followed_through() {
    let marks = mark(&load("avm-move-by-move"), &[("point.4", "5"), ("point.5", "9")]);
    assert_eq!(marks["point.4"].mistake, Some("step-not-doubled"));
    assert_eq!(marks["point.5"].verdict, Verdict::FollowThrough);
    let marks = mark(&load("approach-level"), &[("branch_distance.A", "3"), ("fitness.A", "2.75")]);
    assert_eq!(marks["branch_distance.A"].mistake, Some("k-left-out"));
    assert_eq!(marks["fitness.A"].verdict, Verdict::FollowThrough);
}

#[test]
fn inputs_and_suites_are_checked_by_running_them() {
    let verdict = |exercise: &str, id: &str, text: &str| mark(&load(exercise), &[(id, text)])[id].verdict;
    assert_eq!(verdict("fuzzing-for-a-crash", "input", "pace(13, 13)"), Verdict::Correct);
    assert_eq!(verdict("fuzzing-for-a-crash", "input", "3, 3"), Verdict::Wrong);
    assert_eq!(verdict("fuzzing-for-a-crash", "input", "30, 30"), Verdict::Wrong);
    assert_eq!(verdict("suite-for-every-branch", "suite", "-1, 0; 70, 210; 70, 0; 5, 5"), Verdict::Correct);
    assert_eq!(verdict("suite-for-every-branch", "suite", "-1, 0; 70, 0; 5, 5"), Verdict::Wrong);
}

#[test]
fn a_suite_covers_what_the_coverage_kind_says_and_is_saved_for_pytest() {
    let (exercise, made) = (load("suite-for-every-branch"), results("suite-for-every-branch"));
    let files = exercise.lesson(Depth::Steps, &Answers::new()).attachments;
    assert_eq!([&files[0].name, &files[1].name], ["test_ticket.py", "code_of_ticket.py"]);
    let mut tests = String::new();
    for (at, input) in made["suite"].as_array().unwrap().iter().enumerate() {
        let call = format!("ticket({}, {})", input[0], input[1]);
        assert!(files[0].text.contains(&call));
        tests += &format!("T{at} = '{call}'\n");
    }
    let measured = results(&format!("kind = 'coverage'\ncode = '''\n{}'''\n[tests]\n{tests}", files[1].text));
    assert_eq!([&made["branch_coverage"], &measured["branch_coverage"]], [0.875; 2]);
    assert!(files[0].text.contains("with pytest.raises(ValueError):"));
}

#[test]
fn the_chances_of_random_testing_are_exact() {
    let results = results("fuzzing-for-a-crash");
    assert_eq!([&results["hit_rate"], &results["expected_tests"]], [10.0 / 400.0, 40.0]);
    assert!((results["hit_chance"].as_f64().unwrap() - (1.0 - 0.975_f64.powi(100))).abs() < 1e-12);
}

#[test]
fn adaptive_random_search_takes_the_most_remote_candidate() {
    use evotutor::search::problem::{Range, Space};
    let (space, dice) = (Space::Ranges(vec![Range { size: 30, strides: vec![1] }; 2]), &mut Dice::new(3));
    let (mut tried, mut points) = (evotutor::search::adaptive::Tried::default(), vec![space.random(dice)]);
    for _ in 0..60 {
        tried.add(&points[points.len() - 1]);
        let mut candidates = vec![];
        let chosen = tried.farthest(6, &space, dice, Some(&mut candidates));
        let gap = |a: &Vec<u32>, b: &Vec<u32>| a[0].abs_diff(b[0]).pow(2) + a[1].abs_diff(b[1]).pow(2);
        let remotest =
            candidates.iter().rev().max_by_key(|it| points.iter().map(|point| gap(it, point)).min());
        assert_eq!(Some(&chosen), remotest);
        points.push(chosen);
    }
}

#[test]
fn avm_and_adaptive_random_search_serve_the_search_kind_too() {
    let search = |problem: &str, keys: &str| {
        format!("kind = 'search'\nproblem = {{ {problem} }}\nalgorithm = {{ {keys} }}")
    };
    let bowl = "type = 'function', function = '-(x - 37) ** 2', variables = { x = [0, 99] }";
    assert_eq!(results(&search(bowl, "type = 'avm'"))["stop_reason"], "stuck");
    for keys in ["type = 'avm'", "type = 'adaptive-random', evaluations = 200"] {
        assert_eq!(results(&search(bowl, keys))["best"], json!([37]));
    }
    assert!(
        refusal(&search("type = 'queens', size = 5", "type = 'avm'"))
            .contains("needs genes that are numbers")
    );
}

#[test]
fn bad_files_are_told_why() {
    for (keys, cause) in [
        ("target = 'D4 true'", "is not a branch"),
        ("target = 'D1'", "is not a branch"),
        ("inputs = { A = 'f(1)' }", "scored against one branch"),
        ("tests = { A = 'f(1)' }", "tests"),
        ("k = 0", "`k` is 0"),
        ("start = [9]\nvariables = { x = [0, 5] }", "x is 9"),
        ("variables = { x = [0, 9000000000] }", "too many values"),
        ("algorithm = { type = 'adaptive-random', evaluations = 1000000 }", "can try at most"),
        ("algorithm = { type = 'ga', evaluations = 3 }", "too small"),
    ] {
        let refusal = refusal(&file(keys, "def f(x):\n    if x > 1:\n        return 1"));
        assert!(refusal.contains(cause), "{keys}: {refusal}");
    }
}

#[test]
fn no_call_is_made_once_a_search_has_spent_its_steps() {
    let file = "kind = 'test-generation'\ntarget = 'crash'\nvariables = { n = [0, 1000] }\n\
                code = \'\'\'\ndef f(n):\n    while n >= 0:\n        n = n + 1\n\'\'\'";
    let progress = evotutor::base::work::Progress::default();
    let exercise = evotutor::topics::Exercise::load(source(file), &progress).unwrap();
    let loaded = progress.spent();
    exercise.lesson(evotutor::lesson::Depth::Steps, &Default::default());
    // Drawing the landscape would otherwise run a hundred endless calls.
    assert!(progress.spent() - loaded < 20_000_000, "{}", progress.spent() - loaded);
}
