//! The `semseed` kind: hand calculations, whole Python, marking and limits.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::lesson::Verdict;
use evotutor::python::fragments::Outline;
use evotutor::testing::semseed::mining::{extract, has_fix_word};
use evotutor::testing::semseed::vectors::Vectors;
use serde_json::json;

fn exercise(buggy: &str, fixed: &str, code: &str, rest: &str) -> String {
    let [buggy, fixed, code] = [buggy, fixed, code].map(toml_edit::Value::from);
    format!(
        "kind = 'semseed'\ncode = {code}\nfixes = {{ F1 = {{ buggy = {buggy}, fixed = {fixed} }} }}\n{rest}"
    )
}

fn verdict(text: &str, id: &str, answer: &str) -> (Verdict, Option<&'static str>) {
    let marks = mark(&load(text), &[(id, answer)]);
    (marks[id].verdict, marks[id].mistake)
}

#[test]
fn a_pattern_numbers_identifiers_and_literals_apart() {
    let pattern = |buggy, fixed| results(&exercise(buggy, fixed, "pass", ""))["pattern.F1"].clone();
    assert_eq!(
        pattern("row.get(key, 0) or False", "row.get(key, None) or True"),
        json!(["id1 . id2 ( id3 , lit1 ) or lit2", "id1 . id2 ( id3 , lit3 ) or lit4"])
    );
    assert_eq!(
        pattern("return -1", "return type(f'{x} y')"),
        json!(["return id1 ( lit1 )", "return - lit2"])
    );
    assert_eq!(pattern("a ≤ b  # old", "a<b"), json!(["id1 < id2", "id1 <= id2"]));
}

#[test]
fn matches_are_found_in_python_that_is_not_run() {
    let code = "\
@cache(a + b)
class Shape(Base):
    async def area(self, w=p + q):
        sizes = {k: v + k async for k, v in self.pairs()}
        label = f'{a + b}'
        match sizes:
            case [x, *_] if x + y:
                return a + b * c
        return (first +
                second), third + fourth  # two
    text = 'a + b'  # a + b
";
    let results = results(&exercise("a - b", "a + b", code, "threshold = 0"));
    assert_eq!(results["matches.F1"], json!(["L1", "L3", "L4", "L7", "L9", "L10"]));
    assert_eq!(results["seeded.F1.L4"], json!(["sizes = {k: v - k async for k, v in self.pairs()}"]));
    assert_eq!(results["seeded.F1.L9"], json!(["return (first - second), third + fourth  # two"]));
}

#[test]
fn the_leftmost_match_takes_the_spacing_of_the_buggy_side() {
    let results = results(&exercise("b-a", "a - b", "y = f(p  -  q,  r - s)", "threshold = 0"));
    assert_eq!(results["seeded.F1.L1"], json!(["y = f(q-p,  r - s)"]));
}

#[test]
fn brackets_match_where_they_group_and_words_do_not_run_together() {
    let results = results(&exercise("a + b", "(a + b)", "f(a + b)\nassert(a + b) * 2", ""));
    assert_eq!(results["matches.F1"], json!(["L2"]));
    assert_eq!(results["seeded.F1.L2"], json!(["assert a + b * 2"]));
}

#[test]
fn a_similarity_exactly_at_the_threshold_is_seeded() {
    // (0.6 + 0.8) / 2 falls short of 0.7 in floating point.
    let vectors = "[vectors]\na = [1, 0]\nb = [1, 0]\nx = [0.3, 0.4]\ny = [0.4, 0.3]";
    let at = |threshold| {
        results(&exercise("a <= b", "a < b", "x < y", &format!("threshold = {threshold}\n{vectors}")))
    };
    assert_eq!(at("0.7")["seeded.F1.L1"], json!(["x <= y"]));
    assert_eq!(at("0.70001")["seeded.F1.L1"], json!([]));
}

#[test]
fn an_unbound_token_keeps_its_kind_and_its_scope() {
    let code = "def f(x, near):\n    return x + 1\ndef g(nearer):\n    pass";
    let vectors = "[vectors]\na = [1, 0]\nx = [1, 0]\nu = [0, 1]\nnearest = [0, 2]\nnearer = [1, 9]\n\
                   near = [1, 2]\n7 = [0, 1]\nif = [0, 1]";
    let seeded = |keys: &str| {
        results(&exercise("u + 1", "a + 1", code, &format!("{keys}\n{vectors}")))["seeded.F1.L2"].take()
    };
    assert_eq!(seeded("candidates = 3"), json!(["return u + 1", "return nearest + 1", "return nearer + 1"]));
    assert_eq!(seeded("scope = 'file'"), json!(["return nearer + 1"]));
    assert_eq!(seeded("scope = 'function'\ncandidates = 5"), json!(["return near + 1"]));
    assert_eq!(seeded("scope = 'file'\nfiles = { 'f.py' = 1, 'g.py' = 3 }"), json!(["return near + 1"]));
    assert_eq!(results(&exercise("unknown + 1", "a + 1", code, vectors))["seeded.F1.L2"], json!([]));
}

#[test]
fn several_unbound_tokens_give_the_product() {
    // The queries are (4.5, -3.5, -1) and (0.5, -3.5, 3), which are nearest to min and to costs.
    assert_eq!(
        results("two-unbound-tokens")["seeded.F1.L2"],
        json!(
            ["min(costs)", "min(min)", "costs(costs)", "costs(min)"]
                .map(|bug| format!("return {bug} - min(costs)"))
        )
    );
}

#[test]
fn the_nearest_tokens_are_those_that_sorting_every_cosine_gives() {
    let mut dice = Dice::new(5);
    for dimension in [1, 3, 8, 21] {
        let rows: Vec<Vec<f64>> =
            (0..41).map(|_| (0..dimension).map(|_| dice.within(-3..=3) as f64).collect()).collect();
        let mut vectors = Vectors::default();
        rows[1..].iter().enumerate().for_each(|(id, row)| vectors.add(&format!("t{id}"), row).unwrap());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a * b) as i64).sum::<i64>();
        // The signed square of the cosine, times |query|², as an exact fraction.
        let score = |id: usize| {
            let (product, square) = (dot(&rows[0], &rows[id + 1]), dot(&rows[id + 1], &rows[id + 1]));
            num_rational::Rational64::new(product * product.abs(), square.max(1))
        };
        let mut sorted: Vec<usize> = (0..40).collect();
        sorted.sort_by_key(|&id| -score(id));
        let nearest: Vec<usize> = vectors.nearest(&rows[0], 0..40, 7).into_iter().map(|(id, _)| id).collect();
        assert_eq!(nearest, sorted[..7]);
    }
}

#[test]
fn answers_are_read_however_they_are_spaced_and_separated() {
    let text = "wrong-constant";
    for pattern in ["id1*lit1 -> id1*lit2", "ID1 * LIT_1, id1 * lit2", r#"["id1 * lit1", "id1 * lit2"]"#] {
        assert_eq!(verdict(text, "pattern.F1", pattern), (Verdict::Correct, None), "{pattern}");
    }
    assert_eq!(
        verdict(text, "pattern.F1", "id1 * lit2 -> id1 * lit1"),
        (Verdict::Wrong, Some("sides-swapped"))
    );
    assert_eq!(verdict(text, "matches.F1", "2, l3").0, Verdict::Correct);
    for lines in [
        "hours=days*12; hours=days*7",
        "hours = days * 12, hours = days * 7",
        "hours = days * 12\nhours = days * 7",
    ] {
        assert_eq!(verdict(text, "seeded.F1.L2", lines).0, Verdict::Correct, "{lines}");
    }
    assert_eq!(verdict(text, "seeded.F1.L2", "hours = days * 7; hours = days * 12").0, Verdict::Wrong);
    assert_eq!(verdict(text, "seeded.F1.L2", "days * 12; days * 7").0, Verdict::Unreadable);
    let commented = exercise("a <= b", "a < b", "x = 1; y = a < b  # why", "");
    assert_eq!(verdict(&commented, "seeded.F1.L1", "x=1; y = a<=b").0, Verdict::Correct);
}

#[test]
fn either_of_two_tied_tokens_is_right() {
    let text =
        exercise("u + 1", "a + 1", "a + 1", "[vectors]\na = [1, 0]\nu = [0, 1]\nv = [0, 3]\nw = [1, 3]");
    assert_eq!(results(&text)["seeded.F1.L1"], json!(["u + 1"]));
    assert_eq!(verdict(&text, "seeded.F1.L1", "v + 1").0, Verdict::Correct);
    assert_eq!(verdict(&text, "nearest.F1.L1.id2", "v").0, Verdict::Correct);
    assert_eq!(verdict(&text, "seeded.F1.L1", "w + 1").0, Verdict::Wrong);
}

#[test]
fn later_answers_follow_from_a_slip() {
    let verdicts = |id: &str, answers: &[(&str, &str)]| -> Vec<Verdict> {
        mark(&load(id), answers).values().map(|mark| mark.verdict).collect()
    };
    let slip_then = |followers| [vec![Verdict::Wrong], vec![Verdict::FollowThrough; followers]].concat();
    let too_similar =
        [("similarity.F1.L3", "0.9"), ("accepted.F1", "L2 L3"), ("seeded.F1.L3", "return fare <= funds")];
    assert_eq!(verdicts("believable-places", &too_similar), slip_then(2));
    let astray = [
        ("query.F1.L2.id3", "4, 0, -2"),
        ("nearest.F1.L2.id3", "right"),
        ("seeded.F1.L2", "x = right + pad"),
    ];
    assert_eq!(verdicts("token-by-analogy", &astray), slip_then(2));
    assert_eq!(
        verdicts("fix-to-pattern", &[("pattern.F1", "id1 * id2 -> id1 + id2"), ("matches.F1", "L3")]),
        slip_then(1)
    );
}

#[test]
fn a_vec_file_reads_with_or_without_its_counts() {
    for text in ["3 2\n</s> 0.5 1 \nx -1e-2 2 \n'a b' 3 4 \n", "</s> 0.5 1\nx\t-0.01\t2\n\n'a b' 3 4"] {
        let vectors = Vectors::read_vec(text, |_| true).unwrap();
        assert_eq!((vectors.of("x"), vectors.of("'a b'")), (Some(&[-0.01, 2.0][..]), Some(&[3.0, 4.0][..])));
    }
    let cause = |text| Vectors::read_vec(text, |_| true).unwrap_err().cause;
    assert!(cause("3 2\nx 1 2\n").contains("promises 3 vectors, and it has 1"));
    assert!(cause("2 2\nx 1 2\ny 1").contains("line 3"));
    assert!(cause("x 1 2\ny 1 2 3").contains("line 2"));
    assert!(cause("x 1 nan").contains("NaN"));
}

#[test]
fn bad_input_is_refused_at_its_line() {
    let plain = |rest| exercise("a <= b", "a < b", "x < y", rest);
    let cases = [
        (exercise("if a <= b:", "if a < b:", "x", ""), "`a < b`, not `if a < b:`", ":3:"),
        (exercise("a; b", "a", "x", ""), "not one expression or simple statement", ":3:"),
        (exercise("a<b", "a < b", "x", ""), "two sides of F1 are the same", ":3:"),
        (exercise("a <= b", "a < b", "x = 1\ny = = 2", ""), "on line 2 of the code", ":4:"),
        (plain("threshold = 20"), "between -1 and 1", ":4:"),
        (plain("candidates = 0"), "from 1 to 100", ":4:"),
        (plain("[vectors]\na = [1, 2]\nb = [1]"), "`b` has length 1", ":6:"),
        (plain("[vectors]\n0.5 = [1, 2]"), "write \"0.5\" in quotes", ":5:"),
        (plain("vectors = 'absent.vec'"), "cannot read absent.vec", ":4:"),
    ];
    for (text, words, line) in cases {
        let refusal = refusal(&text);
        assert!(refusal.contains(words) && refusal.contains(line), "{refusal}");
    }
}

#[test]
fn deep_or_explosive_input_gives_a_result_or_a_refusal() {
    let long_sum = format!("x = a{}", " + b".repeat(20_000));
    assert_eq!(results(&exercise("a - b", "a + b", &long_sum, ""))["bug_count"], 1);
    assert!(refusal(&exercise("a - b", "a + b", &"(".repeat(100_000), "")).contains("50000 operators"));
    let vectors: String = "abcdefghij".chars().map(|name| format!("{name} = [1]\n")).collect();
    let product =
        exercise("[b, c, d, e, f, g, h, i]", "[a]", "[a]", &format!("candidates = 9\n[vectors]\n{vectors}"));
    assert!(refusal(&product).contains("lower `candidates`"));
}

#[test]
fn a_large_exercise_has_every_result_and_asks_for_a_few() {
    let code: String = (0..500).map(|line| format!("x{line} = a < b{line}\n")).collect();
    let text = exercise("a <= b", "a < b", &code, "");
    assert_eq!(results(&text)["seeded.F1.L500"], json!(["x499 = a <= b499"]));
    let lesson = |text: &str| load(text).lesson(evotutor::lesson::Depth::Steps, &Default::default());
    assert!(lesson(&text).asked().count() < 8);
    let named = lesson(&format!("{text}ask = ['seeded.F1.L250']"));
    assert_eq!(named.results["seeded.F1.L250"].question.hints.len(), 3);
    let quoted = lesson(&format!("{text}statement = 'It becomes {{seeded.F1.L123}}.'"));
    assert!(quoted.results.contains_key("seeded.F1.L123") && quoted.results.len() < 20);
    assert_eq!(quoted.results["bug_count"].value.to_string(), "500");
}

#[test]
fn a_fix_is_the_smallest_expression_or_statement_around_the_change() {
    let fix = |before: &str, after: &str| {
        let pattern = extract(&Outline::parse(before).unwrap(), &Outline::parse(after).unwrap())?;
        Some(format!("{} => {}", pattern.buggy.text(), pattern.fixed.text()))
    };
    let cases = [
        ("if ok and i <= n: pass", "if ok and i < n: pass", Some("i <= n => i < n")),
        ("y = f(height + 1, z)", "y = f(width + 1, z)", Some("height + 1 => width + 1")),
        ("y = f(a + 1)", "y = f(a)", Some("f(a + 1) => f(a)")),
        ("y = f(a, a)", "y = f(a, a, a)", Some("f(a, a) => f(a, a, a)")),
        ("y = a + b * c", "y = (a + b) * c", Some("a + b * c => (a + b) * c")),
        ("for x in y: total = x", "for x in y: total += x", Some("total = x => total += x")),
        ("for x in y: break", "for x in y: continue", Some("break => continue")),
        ("y = 1  # teh", "y = 1  # the", None),
        ("'Teh module.'", "'The module.'", None),
        ("def f(a): pass", "def f(a, b): pass", None),
    ];
    for (before, after, expected) in cases {
        assert_eq!(fix(before, after).as_deref(), expected, "{before}");
    }
    assert!(
        ["Fixes #12", "Hotfix", "Avoid a KeyError", "Tidy\n\nThis was incorrect."]
            .into_iter()
            .all(has_fix_word)
    );
    assert!(!["Add a prefix", "Debugging aids", "Share a fixture"].into_iter().any(has_fix_word));
}

#[test]
fn seeded_bugs_run_as_mutants_beside_classical_ones() {
    // T3 lies on the boundary. Only T2 tells left from top, and it returns None either way.
    let results = results("seeded-bugs-as-mutants");
    assert_eq!(results["seeded.F2.L2"], json!(["end = top + size"]));
    assert_eq!(results["killed_by.F1.L3.1"], json!(["T3"]));
    assert_eq!((&results["survivors"], &results["score"]), (&json!(["F2.L2.1"]), &json!(0.5)));
    Desk::open(evotutor::tui::Mode::Present, "seeded-bugs-as-mutants")
        .until("Right", "F1.L3.1 returns (0, 3)");
    assert!(results["classical_score"].as_f64().unwrap() > 0.8);
    assert_eq!(verdict("seeded-bugs-as-mutants", "survivors", "f2.l2.1").0, Verdict::Correct);
}

#[test]
fn labelled_code_runs_and_an_invalid_bug_is_not_counted() {
    let code = "def f(a, b):\n    S1: a, b = b, 0\n    S2: return a, b";
    let results = results(&exercise("a + b", "a, b", code, "tests = { T1 = 'f(1, 2)' }"));
    assert_eq!(results["seeded.F1.L2"], json!(["a + b = b, 0"]));
    assert_eq!(results["killed_by.F1.L3.1"], json!(["T1"]));
    assert_eq!((&results["survivors"], &results["score"]), (&json!([]), &json!(1)));
}

#[test]
fn answers_may_be_pasted_from_a_slide_or_from_the_lesson() {
    let text = exercise("a <= u", "a < b", "x = a < b", "[vectors]\na = [1, 0]\nb = [1, 1]\nu = [0, 1]");
    for (id, answer) in [
        ("pattern.F1", "id1 < id2 ⟶ id1 ≤ id3"),
        ("pattern.F1", "`id1 < id2` –> `id1 <= id3`"),
        ("nearest.F1.L1.id3", "“u”"),
        ("nearest.F1.L1.id3", "[u]"),
        ("seeded.F1.L1", "“x = a ≤ u”"),
    ] {
        assert_eq!(verdict(&text, id, answer).0, Verdict::Correct, "{answer}");
    }
}

#[test]
fn a_vector_as_text_may_have_decimal_commas() {
    for vector in ["0,6 0,8", "0,6; 0,8", "(0.6, 0.8)", "3,4", "3, 4,"] {
        let text = exercise("a + 1", "a", "x", &format!("[vectors]\na = [1, 0]\nx = '{vector}'"));
        assert_eq!(results(&text)["similarity.F1.L1"], 0.6, "{vector}");
    }
}
