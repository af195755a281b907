//! Files as people write them, and what they are told when one cannot be read.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::topics::lint::lint;
use serde_json::json;

#[test]
fn a_matrix_reads_the_same_however_it_is_pasted() {
    let solve = |matrix: &str| {
        results(&format!(
            "kind = 'prioritisation'\ncoverage = '''\n{matrix}'''\norders = {{ P = 't2 → t3 → t1' }}"
        ))
    };
    let clean = solve("   S1 S2 S3\nT1 1 1 0\nT2 0 1 0\nT3 0 0 1\n");
    assert_eq!(clean["covered.P.2"], json!(["S2", "S3"]));
    for matrix in [
        "test,S1,S2,S3\nT1,1,1,0\nT2,0,1,0\nT3,0,0,1\n",
        "Coverage matrix;;;;\n;;;;\n;S1;S2;S3;\nT1;TRUE;TRUE;FALSE;\n\nT2;false;1,0;0,0;\nT3;0.0;0;1.0;\n",
        "\tS1\tS2\tS3\nT1\t✓\t✓\t\nT2\t\t✓\t\nT3\t\t\t✓\n",
        "S1\tS2\tS3\nT1\tx\tx\nT2\t\tx\nT3\t\t\tx\n",
        "| | S1 | S2 | S3 |\n|---|:-:|---|---|\n| T1 | X | X | |\n| T2 | | X | |\n| T3 | | | X |\n",
        "Our tests and what each of them covers\n  S1 S2 S3\nT1 O O X\nT2 X O X\nT3 X X O\n",
        "\"test\",\"S1\",\"S2\",\"S3\"\n\"T1\",\"1\",\"1\",\"0\"\n\"T2\",0,1,0\n\"T3\",0,0,1\n",
        "T1\u{a0}● ● ○\nT2 ○ ● ○\nT3 ○ ○ ●\n",
        "1 1 0\n0 1 0\n0 0 1\n",
        "Coverage, week 3\ntest,S1,S2,S3\nT1,1,1,0\nT2,0,1,0\nT3,0,0,1\n",
        "Table 1\n   S1 S2 S3\nT1 1 1 0\nT2 0 1 0\nT3 0 0 1\n",
        "Table 1: coverage\nT1: “S1”, ‘S2’.\nT2: S2\u{200b}\nT3: S3.\n",
        "What each test covers\nT1: S1, S2\nT2: S2\nT3: S3\n",
        "```csv\n,S1,S2,S3\nT1,１,１,０\nT2,0,1,0\nT3,0,0,1\n```\n",
        "test,S1,S2,S3\nT1,1e0,1.00E+00,0.00E+00\nT2,0e0,1.000e+00,0\nT3,0,0,1\n",
        "• T1: {S1, S2}\n• T2: {S2}\n• T3: {S3}\n",
    ] {
        assert_eq!(solve(matrix), clean, "{matrix}");
    }
}

#[test]
fn a_message_has_the_file_the_line_the_cause_and_the_remedy() {
    let code =
        "kind = 'repair'\ntests = { T = 'f(1) -> 2' }\ncode = '''\ndef f(a):\n    return a + a + 1\n'''\n";
    let ga = "kind = 'search'\nproblem = { type = 'password', secret = '123' }\n[algorithm]\ntype = 'ga'\n";
    for (file, line, words) in [
        ("kind = 'decison'".into(), 1, "did you mean `decision`"),
        ("kind = 'decision'\ndecision = 'a and b'\n[tets]\nT = 'TF'".into(), 3, "did you mean `tests`"),
        ("kind = 'decision'\ndecision = 'a and (b or'".into(), 2, "never closed"),
        ("kind = 'decision'\ndecision = 'a b'".into(), 2, "no operator between"),
        ("kind = 'decision'\ndecision = 'a or b'\ntests.T = 'TFT'".into(), 3, "each of a and b"),
        ("kind = 'decision'\ndecision = “a".into(), 2, "curly quotes"),
        (MATRIX.replace("0  0  1  1  0", "0  0  1  1"), 6, "row T3 has 4 cells"),
        (MATRIX.replace("T1  1  1", "T1  1  2"), 4, "the cell `2` under S2"),
        (format!("{MATRIX}orders.P = 'T1 T2 T2 T4'"), 9, "repeats T2 and leaves out T3"),
        (format!("{MATRIX}orders.P = 'S1 S2 S3 S4 S5'"), 9, "tests are its rows"),
        (
            format!(
                "{MATRIX}orders.P = 'T1 T2 T3 T4'\noffspring.O = {{ operator = 'one-point', parents = ['P', 'P'] }}"
            ),
            10,
            "use order, pmx or cycle",
        ),
        (
            format!(
                "{MATRIX}orders.P = 'T1 T2 T3 T4'\noffspring.O = {{ operator = 'swap', parent = ['P'] }}"
            ),
            10,
            "did you mean `parents`",
        ),
        (format!("{MATRIX}ask = ['optimun']"), 9, "did you mean `optimum`"),
        (
            "kind = 'replacement'\nparents.A = 1\n[offspring]\nB = 2\nelites = 1".into(),
            5,
            "slipped under [offspring]",
        ),
        ("kind = 'replacement'\nparents.A = 'high'\noffspring.B = 2".into(), 2, "not a number"),
        (format!("{code}genes = [{{ line = 2, replace = '+', with = ['-'] }}]"), 7, "occurrence"),
        (format!("{code}genes = [{{ line = 1, replace = '1', with = ['2'] }}]"), 7, "did you mean line 2"),
        (code.replace("a + a", "a && a") + "genes = []", 5, "`&&` as `and`"),
        (code.replace("f(1)", "g(1)") + "genes = []", 2, "nothing is called `g`"),
        (format!("{ga}mutation = {{ rate = 1.5 }}"), 5, "from 0 to 1"),
        (format!("{ga}crossover = 'pmx'"), 5, "only on permutations"),
    ] as [(String, usize, &str); 21]
    {
        let message = refusal(&file);
        assert!(
            message.contains(&format!("test.toml:{line}:"))
                && message.contains(words)
                && message.contains("help: "),
            "{message}"
        );
    }
}

#[test]
fn decisions_bind_as_documented() {
    let solve = |decision: &str| results(&format!("kind = 'decision'\ndecision = '{decision}'"));
    assert_eq!(solve("!a && b ⊕ c ∨ d")["true_rows"], solve("(((not a) and b) xor c) or d")["true_rows"]);
    let conditions =
        solve("(x + y) > 0 and not (f(a, b) != 1 or z not in s) and (x+y)>0 or p is not None")["conditions"]
            .take();
    assert_eq!(conditions, json!(["(x + y) > 0", "f(a, b) != 1", "z not in s", "p is not None"]));
}

#[test]
fn lint_catches_latex_and_a_value_that_does_not_exist() {
    let file = "kind = 'decision'\ndecision = 'a or b'\nstatement = \"2 \\times n, \\\\theta,\\nand {pairs.c} in {a, b}\"";
    let errors: Vec<String> =
        lint(&source(file), &Progress::default()).iter().map(ToString::to_string).collect();
    assert!(
        errors.len() == 2 && errors[0].contains("`\\times`") && errors[1].contains("{pairs.c}"),
        "{errors:#?}"
    );
}

#[test]
fn non_breaking_spaces_are_plain_outside_strings() {
    let pasted = "a~=~'~' # it's~\n~b~= \"\\\"~\"\nc =~'''~'~''''\nd~= 1".replace('~', "\u{a0}");
    let source = evotutor::notation::source::Source::new("pasted", &pasted);
    let plain = "a = '~' # it's~\n b = \"\\\"~\"\nc = '''~'~''''\nd = 1";
    assert_eq!(source.text().replace('\u{a0}', "~"), plain);
}

#[test]
fn one_number_for_a_list_is_unreadable() {
    let exercise = load(&format!("{MATRIX}orders.P = 'T1 T2 T3 T4'"));
    let marks = mark(&exercise, &[("progression.P", "0.38")]);
    assert_eq!(marks["progression.P"].verdict, evotutor::lesson::Verdict::Unreadable);
    assert!(marks["progression.P"].feedback.contains("Give 4 shares"));
}

#[test]
fn toml_from_a_slide_reads_like_typed_toml() {
    let typed = "kind = \"coverage\"\ncode = \"\"\"\ndef f(s, n):\n    return s * n\n\"\"\"\n\
                 title = 'It’s here'\ntests = { T1 = \"f('a', 2) -> 'aa'\", T2 = \"f('“,”', 1)\" }";
    let slide = "kind\u{3000}= “coverage”\ncode = “””\ndef f(s, n):\n    return s * n\n“””\n\
                 title = ‘It’s here’\ntests = { T1 = “f('a', 2) -> 'aa'”, T2 = “f('“,”', 1)” }";
    assert_eq!(source(slide).text().trim(), source(typed).text().trim());
    assert_eq!(results(slide)["passes.T1"], json!(true));
    assert!(refusal("kind = “decision\ndecision = “a”").contains("curly quotes"));
    let numbers = |minus| format!("kind = 'replacement'\nparents.P = {minus}3\noffspring.O = '{minus}1'");
    assert_eq!(results(&numbers("–")), results(&numbers("-")));
}

#[test]
fn choices_are_read_in_any_letter_case() {
    let decision = |variant| format!("kind = 'Decision'\ndecision = 'a and (b or c)'\nmcdc = '{variant}'");
    assert_eq!(results(&decision("Unique Cause")), results(&decision("unique-cause")));
    assert!(refusal(&decision("uniq-cause")).contains("did you mean `unique-cause`?"));
    let goal = |goal| format!("kind = 'replacement'\ngoal = '{goal}'\nparents.P = 3\noffspring.O = 1");
    assert_eq!(results(&goal("MIN"))["next.pool"], json!(["O"]));
}

#[test]
fn a_matrix_with_its_tests_in_the_columns_is_refused() {
    let file = |matrix| format!("kind = 'prioritisation'\ncoverage = {matrix}");
    for matrix in [
        "'''\n   T1 T2\nS1 1 0\nS2 1 1'''",
        "'''\nline,test_a,test_b\n3,1,0\n4,1,1'''",
        "{ S1 = ['TC1'], S2 = ['TC1', 'TC2'] }",
    ] {
        assert!(refusal(&file(matrix)).contains("in the columns"), "{matrix}");
    }
    for matrix in
        ["{ A = ['T1'], B = ['T2'] }\nstatements = 'T1 T2'", "{ a = ['test_a.py:1'], b = ['test_a.py:2'] }"]
    {
        assert_eq!(results(&file(matrix))["optimum"], json!(0.75), "{matrix}");
    }
}

#[test]
fn a_dash_or_none_is_an_empty_set() {
    let apfd =
        |faults| results(&format!("kind = 'prioritisation'\nfaults = {faults}\norders.P = 'T3 T2 T1'"));
    let clean = apfd("{ T1 = 'F1', T2 = [], T3 = [] }");
    assert_eq!(clean["apfd.P"], json!(1.0 / 6.0));
    for faults in ["{ T1 = 'F1', T2 = '-', T3 = 'None' }", "'''\nT1: F1\nT2: –\nT3: 없음'''"] {
        assert_eq!(apfd(faults), clean, "{faults}");
    }
}

#[test]
fn a_file_with_too_many_values_or_parts_is_refused() {
    assert!(refusal(&format!("kind = 'pareto'\npoints.A = [{}]", "1,".repeat(3_000_001))).contains("values"));
    assert!(
        refusal(&format!("kind = 'quiz'\n{}", "[[parts]]\nprompt = 'Why?'\n".repeat(2001)))
            .contains("2000 parts")
    );
}

#[test]
fn a_matrix_that_could_mean_two_things_is_refused() {
    for (matrix, cause) in [
        ("{ T1 = [1, 0, 1], T2 = [0, 1, 1] }", "a row of cells"),
        ("'''\n,S1,S2\nT1,1,0\nT2,0,1\nTotal,1,1'''", "seems to be a total"),
        ("'''\n,S1,S2\nT1,1,O\nT2,0,1'''", "the letter O"),
        ("'''\nsmoke S1\nT1: S1\nT2: S2'''", "row"),
    ] {
        let message = refusal(&format!("kind = 'prioritisation'\ncoverage = {matrix}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn slips_of_the_hand_change_no_result() {
    let code = |gap, arrow| {
        format!(
            "kind = 'coverage'\ncode = '''{gap}\ndef f(x):\n    return x\n'''\ntests.T = 'f(1) {arrow} 1'"
        )
    };
    let graph = |edges| format!("kind = 'graph'\nedges = '{edges}'");
    let cross =
        |parents| format!("kind = 'variation'\noperator = 'one-point'\ncuts = [1]\nparents = {parents}");
    for (typed, clean) in [
        (code(" ", "–>"), code("", "->")),
        (graph("n1-n2 N2-n3 n1-n3"), graph("n1-n2 n2-n3 n1-n3")),
        (cross("['“1100”', '0011']"), cross("['1100', '0011']")),
        (cross("['1,5; 2,5', '3; 4,5']"), cross("[['1,5', '2,5'], ['3', '4,5']]")),
        (
            format!("ask = [' True_Rows']\n{}", "kind = 'decision'\ndecision = 'a'"),
            "kind = 'decision'\ndecision = 'a'".into(),
        ),
    ] {
        assert_eq!(results(&typed), results(&clean), "{typed}");
    }
    assert!(refusal("kind = 'selection'\nshare = 0,8").contains("with a point"));
}
