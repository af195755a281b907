//! `evotutor import semseed`, on repositories made here. Without git there is nothing to test but its message.

use crate::support::results;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::json;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

const SHAPES: &str = "\
class Box:
    code = '''it's \"\"\" \\\\n'''
    def holds(self, col, width):
        return col <= width
    def edge(self, height, width, pad):
        return height + pad
";
const PLACES: &str = "\u{feff}def place(row, left, top, pad):\r\n    x = left + pad\r\n    return row < top";

struct Project(TempDir);

impl Project {
    /// Two fixes, among commits that each fail one filter.
    fn new() -> Option<Self> {
        Command::new("git").arg("--version").output().ok()?;
        let project = Self(TempDir::new().unwrap());
        project.git("init -q -b main");
        std::fs::create_dir(project.0.path().join("tests")).unwrap();
        let files = [
            ("shapes.py", SHAPES),
            ("places.py", PLACES),
            ("tests/a.py", "n = 1\nm = 1\n"),
            ("old.py", "print 1"),
        ];
        files.iter().for_each(|(name, text)| project.write(name, text));
        project.write("notes.txt", "k = 1");
        project.commit("Fix nothing yet", &[]);
        project.commit("Fix an off-by-one", &[("shapes.py", "col <= width", "col < width")]);
        project.commit("Tidy", &[("tests/a.py", "n = 1", "n = 2")]);
        project
            .commit("Fix two lines", &[("tests/a.py", "n = 2", "n = 3"), ("tests/a.py", "m = 1", "m = 3")]);
        project.commit("Fix two files", &[("tests/a.py", "n = 3", "n = 4"), ("notes.txt", "1", "2")]);
        project.commit("Fix the notes", &[("notes.txt", "2", "3")]);
        project.commit("Fix a comment", &[("tests/a.py", "n = 4", "n = 4  # four")]);
        project.git("checkout -q -b side");
        project.commit("Use the width\n\nCloses an issue.", &[("shapes.py", "height + pad", "width + pad")]);
        project.git("checkout -q main");
        project.git("merge -q --no-ff -m Bugfix side");
        Some(project)
    }

    fn git(&self, arguments: &str) {
        self.run(&arguments.split(' ').collect::<Vec<_>>());
    }

    fn run(&self, arguments: &[&str]) {
        let settings =
            ["user.name=test", "user.email=test@example.org", "commit.gpgSign=false", "core.autocrlf=false"];
        let mut git = Command::new("git");
        git.current_dir(self.0.path())
            .args(settings.iter().flat_map(|setting| ["-c", setting]))
            .args(arguments);
        assert!(git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").status().unwrap().success());
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn commit(&self, message: &str, edits: &[(&str, &str, &str)]) {
        for (name, old, new) in edits {
            self.write(name, &std::fs::read_to_string(self.0.path().join(name)).unwrap().replace(old, new));
        }
        self.git("add -A");
        self.run(&["commit", "-q", "-m", message]);
    }
}

fn import(folder: &Path, arguments: &[&str]) -> Output {
    cargo_bin_cmd!("evotutor")
        .current_dir(folder)
        .args(["import", "semseed"])
        .args(arguments)
        .output()
        .unwrap()
}

fn texts(output: &Output) -> [&str; 2] {
    [&output.stdout, &output.stderr].map(|bytes| str::from_utf8(bytes).unwrap())
}

#[test]
fn one_line_fixes_are_mined_and_seeded_with_given_vectors() {
    let Some(project) = Project::new() else { return };
    let vectors = "8 3\nwidth 4 0 3\nheight 0 4 3\nleft 4 0 0\ntop 0 4 0\npad 2 2 1\nrow 2 1 0\ncode 1 1 1\nunused 1 0 0\n";
    project.write("tokens.vec", vectors);
    let output = import(project.0.path(), &["--vectors", "tokens.vec"]);
    let [exercise, notes] = texts(&output);
    assert!(
        notes.contains(
            "9 in all, 7 with one parent, 6 with a fix word in the message, 4 changing one Python file and no \
             other, 3 changing one line, 2 changing one expression"
        ) && notes.contains("Left out old.py: on line 1"),
        "{notes}"
    );
    let file: toml::Table = exercise.parse().unwrap();
    assert_eq!(file["files"].to_string(), r#"{ "places.py" = 1, "shapes.py" = 4 }"#);
    assert!(
        file["code"].as_str().unwrap().contains(SHAPES.lines().nth(1).unwrap())
            && !exercise.contains("unused")
    );
    let results = results(exercise);
    assert_eq!(results["pattern.F1"], json!(["id1 + id2", "id3 + id2"]));
    assert_eq!(results["seeded.F1.L2"], json!(["x = top + pad"]));
    assert_eq!(results["matches.F2"], json!(["L3", "L7"]));
    assert_eq!(results["seeded.F2.L7"], json!(["return col <= width"]));
}

#[test]
fn training_is_repeatable_and_gives_every_token_a_vector() {
    let Some(project) = Project::new() else { return };
    let [first, second] = [0; 2].map(|_| import(project.0.path(), &["--target", "./places.py"]));
    assert_eq!(texts(&first), texts(&second));
    let file: toml::Table = texts(&first)[0].parse().unwrap();
    let mut tokens: Vec<&String> = file["vectors"].as_table().unwrap().keys().collect();
    tokens.sort();
    assert_eq!(tokens, ["col", "height", "left", "pad", "place", "row", "top", "width", "x"]);
    assert_eq!(results(texts(&first)[0])["matches.F1"], json!(["L2"]));
}

#[test]
fn bad_input_names_its_cause() {
    let Some(project) = Project::new() else { return };
    project.write("short.vec", "5 2\nrow 1 2\n");
    project.write("english.vec", "the 1 2\n");
    let cases: [(&[&str], &str); 5] = [
        (&["--vectors", "short.vec"], "short.vec: it is cut short"),
        (&["--vectors", "english.vec"], "no token of the code"),
        (&["--target", "shape.py"], "did you mean `shapes.py`?"),
        (&["--min-count", "2"], "no pattern occurs 2 times"),
        (&["-o", "shapes.py"], "--force"),
    ];
    for (arguments, words) in cases {
        let output = import(project.0.path(), arguments);
        assert!(output.status.code() == Some(2) && texts(&output)[1].contains(words), "{output:?}");
    }
    project.git("checkout -q main~7");
    assert!(texts(&import(project.0.path(), &[]))[1].contains("no commit is a one-line fix"));
}

#[test]
fn a_missing_git_is_named() {
    let folder = TempDir::new().unwrap();
    let output = cargo_bin_cmd!("evotutor")
        .args(["import", "semseed"])
        .arg(folder.path())
        .env("PATH", folder.path())
        .output();
    assert!(texts(&output.unwrap())[1].contains("git is not on the PATH"));
}
