use crate::support::MATRIX;
use serde_json::{Value, json};
use std::path::Path;

/// The exit status, the output and the errors.
pub fn run(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"))
        .current_dir(folder)
        .args(arguments)
        .write_stdin(input)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn json(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&run(Path::new("/"), &[arguments, &["--format", "json"]].concat(), input).1).unwrap()
}

#[test]
fn everything_listed_solves_as_text_and_as_json() {
    let listed = json(&["list"], "");
    assert!(listed.as_array().unwrap().contains(&json!({
        "id": "exam-1-prioritise",
        "kind": "prioritisation",
        "title": "Exam 1: prioritising tests with a GA",
        "difficulty": "exam"
    })));
    for entry in listed.as_array().unwrap() {
        let id = entry["id"].as_str().unwrap();
        let (solved, (status, text, _)) =
            (json(&["solve", id, "--steps"], ""), run(Path::new("/"), &["solve", id, "--ascii"], ""));
        assert_eq!((&solved["title"], status), (&entry["title"], 0));
        assert_eq!(solved["results"], json(&["solve", id], "")["results"]);
        assert!(
            text.is_ascii() && text.contains("Results") && solved["steps"].as_array().unwrap().len() > 2,
            "{text}"
        );
    }
}

#[test]
fn the_worked_solution_reads_well() {
    insta::assert_snapshot!(run(Path::new("/"), &["solve", "exam-2-shipping-fee"], "").1);
}

#[test]
fn check_gives_its_verdict_as_the_exit_status() {
    let check = |answer| run(Path::new("/"), &["check", "leap-year", "--answer", answer], "");
    assert_eq!(check("condition_coverage.D1.year % 400 == 0=0.5").0, 0);
    assert_eq!(check("statement_coverage=0.5").0, 1);
    let (status, _, error) = check("statment_coverage=1");
    assert!(status == 2 && error.contains("did you mean `statement_coverage`"), "{error}");
}

#[test]
fn an_answer_key_is_checked_and_its_convention_named() {
    let folder = tempfile::tempdir().unwrap();
    let key = "progression.OA = [0.6, 1.0, 1, 1]\nearly_coverage.OA = 0.90\nbest_for_faults = ['OB']\n[apfd_prime]\nOA = 0.25\n";
    std::fs::write(folder.path().join("key.toml"), key).unwrap();
    let (status, text, _) = run(folder.path(), &["check", "exam-4-faults", "--answers", "key.toml"], "");
    assert_eq!(status, 1);
    insta::assert_snapshot!(text);
}

#[test]
fn files_in_other_encodings_and_beside_the_exercise() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    write("m.csv", &utf16(",S1,S2\r\n\u{1112}\u{1161}\u{11ab},1,0\r\n둘,1,1\r\n"));
    write(
        "a.toml",
        "\u{feff}kind = 'prioritisation'\r\ncoverage = 'm.csv'\r\norders.P = '한 둘'\r\n".as_bytes(),
    );
    write("inner/b.toml", b"kind = 'prioritisation'\ncoverage = '../m.csv'");
    write("c.toml", b"kind = 'decision'\ntitle = '\xc7\xd1'");
    assert!(run(folder.path(), &["solve", "a.toml"], "").1.contains("(0.5 + 1) / 2 = 0.75"));
    for (file, cause) in
        [("inner/b.toml", "in or below the exercise's folder"), ("c.toml", "UTF-8"), ("none.toml", "no file")]
    {
        let (status, _, error) = run(folder.path(), &["solve", file], "");
        assert!(status == 2 && error.contains(cause), "{error}");
    }
}

#[test]
fn new_gives_what_lint_and_solve_accept() {
    let (_, file, _) = run(Path::new("/"), &["new", "repair", "--seed", "4", "--difficulty", "hard"], "");
    assert_eq!(run(Path::new("/"), &["lint", "-"], &file).0, 0);
    assert_eq!(json(&["solve", "-"], &file)["results"]["repaired"], true);
    let (_, variant, _) = run(Path::new("/"), &["new", "--like", "exam-4-faults", "--seed", "1"], "");
    let results = json(&["solve", "-"], &variant)["results"].take();
    assert_ne!(results["best_for_coverage"], results["best_for_faults"]);
    assert_eq!(run(Path::new("/"), &["lint", "-"], "kind = 'sudoku'").0, 2);
}

#[test]
fn control_characters_never_reach_the_terminal_and_the_app_wants_one() {
    let (_, text, _) = run(Path::new("/"), &["solve", "-"], &format!("title = \"a\\u001b[2Jb\"\n{MATRIX}"));
    assert!(text.starts_with("a\u{fffd}[2Jb"));
    let (status, _, error) = run(Path::new("/"), &[], "");
    assert!(status == 2 && error.contains("needs a terminal"));
}

#[test]
fn a_comparison_does_not_depend_on_the_threads() {
    let compare = |more: &[&str]| {
        run(Path::new("/"), &[&["compare", "elitism-or-generational", "--seeds", "8"], more].concat(), "").1
    };
    let csv = compare(&["--format", "csv", "--threads", "1"]);
    assert_eq!(csv, compare(&["--format", "csv", "--threads", "5"]));
    assert_eq!(csv.lines().count(), 1 + 3 * 8);
    let third = json(&["solve", "elitism-or-generational", "--seed", "3"], "");
    assert!(csv.contains(&format!("\ngenerational,3,{}.0,", third["results"]["best_fitness"])), "{csv}");
    let report: Value = serde_json::from_str(&compare(&["--format", "json"])).unwrap();
    assert_eq!(
        (&report["baseline"], &report["comparisons"][1]["a12"]),
        (&json!("random search"), &json!(1.0))
    );
    assert!(compare(&["--ascii"]).is_ascii());
    assert_eq!(run(Path::new("/"), &["compare", "exam-1-prioritise"], "").0, 2);
}
