//! These need git, and pass without doing anything where it is not installed.

use crate::import_coverage::import;
use crate::support::*;
use evotutor::python::outline::{functions, have_same_tree};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const FIRST: &str = "def fee(kg):\n    if kg <= 5:\n        return 0\n    return 10\n\n\ndef tax(net):\n    return net // 10\n";
const COVERAGE: &str =
    "test,file,line\nlight,pkg/b.py,3\nlight,pkg/b.py,4\nfive,pkg/b.py,3\nfive,pkg/b.py,5\n";
const IMPORT: &str = "fonte --coverage lines.csv --failing five";

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let settings =
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"];
    let output = Command::new("git").current_dir(folder).args(settings).args(arguments).output().ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap().trim().into())
}

/// A repository, and the short ids of: the start, the bug's merge, a change elsewhere, and a reformatting.
fn project() -> Option<(TempDir, [String; 4])> {
    let folder = TempDir::new().unwrap();
    let root = folder.path();
    git(root, &["init", "-b", "main"])?;
    std::fs::create_dir(root.join("pkg")).unwrap();
    let head = || git(root, &["rev-parse", "HEAD"]).unwrap()[..7].to_string();
    let commit = |file: &str, text: &str, message: &str| {
        std::fs::write(root.join("pkg").join(file), text).unwrap();
        git(root, &["add", "-A"]);
        git(root, &["commit", "-m", message]);
        head()
    };
    let start = commit("a.py", FIRST, "Start");
    git(root, &["checkout", "-b", "side"]);
    let buggy = FIRST.replace("<=", "<");
    commit("a.py", &buggy, "Bug");
    git(root, &["checkout", "main"]);
    git(root, &["merge", "--no-ff", "-m", "Merge \"side\"", "side"]);
    let (merge, taxed) = (head(), buggy.replace("// 10", "// 5"));
    let elsewhere = commit("a.py", &taxed, "Tax");
    git(root, &["mv", "pkg/a.py", "pkg/b.py"]);
    commit("b.py", &taxed, "Rename");
    let style =
        commit("b.py", &taxed.replace("    if kg < 5:", "    'Postage.'\n    if (kg<5):  # light"), "Style");
    std::fs::write(root.join("lines.csv"), COVERAGE).unwrap();
    Some((folder, [start, merge, elsewhere, style]))
}

#[test]
fn history_follows_a_function_through_a_merge_a_rename_and_a_reformatting() {
    let Some((folder, [start, merge, elsewhere, style])) = project() else { return };
    let (text, notes) = import(folder.path(), &format!("{IMPORT} --culprit {merge}")).unwrap();
    let results = results(&text);
    assert_eq!(results["search_space"], serde_json::json!([start, merge]));
    assert_eq!(results["touched"], serde_json::json!([start, merge, style]));
    assert_eq!(
        [&merge, &start, &elsewhere].map(|id| results[format!("score.{id}")].as_f64().unwrap()),
        [1.5, 1.35, 0.0]
    );
    assert!(notes.contains(&format!("1    1.500  {merge}  Merge \"side\"")), "{notes}");
}

#[test]
fn paths_may_be_absolute_or_start_inside_the_repository() {
    let Some((folder, _)) = project() else { return };
    for (path, place) in [
        ("/ci/build/pkg/b.py", "."),
        ("b.py", "pkg"),
        ("pkg\\b.py", "."),
        ("venv/site-packages/pkg/b.py", "."),
    ] {
        std::fs::write(folder.path().join("lines.csv"), COVERAGE.replace("pkg/b.py", path)).unwrap();
        assert!(
            import(folder.path(), &format!("{IMPORT} {place}")).unwrap().1.contains("3 changed code"),
            "{path}"
        );
    }
}

#[cfg(unix)]
#[test]
fn importing_starts_no_configured_program_and_changes_nothing() {
    use std::os::unix::fs::PermissionsExt;
    fn snapshot(path: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        match path.read_dir() {
            Ok(items) => items.flatten().flat_map(|item| snapshot(&item.path())).collect(),
            Err(_) => vec![(path.into(), std::fs::read(path).unwrap())],
        }
    }
    let Some((folder, _)) = project() else { return };
    let (root, plain) = (folder.path(), import(folder.path(), IMPORT));
    let program = root.join("program.sh");
    std::fs::write(&program, format!("#!/bin/sh\ntouch '{}'\n", root.join("ran").display())).unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(root.join(".gitattributes"), "*.py diff=own filter=own\n").unwrap();
    for key in [
        "diff.external",
        "diff.own.command",
        "diff.own.textconv",
        "filter.own.clean",
        "filter.own.smudge",
        "core.fsmonitor",
        "core.pager",
        "gpg.program",
    ] {
        git(root, &["config", key, program.to_str().unwrap()]);
    }
    for (key, value) in [
        ("log.showSignature", "true"),
        ("color.ui", "always"),
        ("log.follow", "true"),
        ("format.pretty", "fuller"),
    ] {
        git(root, &["config", key, value]);
    }
    let before = snapshot(root);
    assert_eq!(import(root, IMPORT).unwrap(), plain.unwrap());
    assert!(snapshot(root) == before);
}

#[test]
fn a_repository_that_cannot_serve_is_refused_with_its_cause() {
    let Some((folder, _)) = project() else { return };
    let root = folder.path();
    let refuses = |arguments: &str, cause: &str| {
        let error = import(root, &format!("{IMPORT} {arguments}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    };
    git(root, &["clone", "--no-local", "--depth", "1", ".", "shallow"]);
    refuses("shallow", "shallow clone");
    refuses("--culprit side", "not among the first parents");
    refuses("--culprit nothing", "no commit `nothing`");
    let mut without_git = Command::new(env!("CARGO_BIN_EXE_evotutor"));
    let output = without_git
        .current_dir(root)
        .env("PATH", root)
        .arg("import")
        .args(IMPORT.split(' '))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("git is not on the PATH"));
    for (from, to, cause) in
        [("pkg/b.py", "other/c.py", "file names do not match"), (",5", ",50", "from another commit")]
    {
        std::fs::write(root.join("lines.csv"), COVERAGE.replace(from, to)).unwrap();
        refuses(".", cause);
    }
    std::fs::write(root.join("pkg/b.py"), FIRST).unwrap();
    refuses(".", "uncommitted changes");
    std::fs::write(root.join("pkg/b.py"), b"# caf\xe9\n").unwrap();
    git(root, &["commit", "-am", "Latin-1"]);
    refuses(".", "the encoding of pkg/b.py");
}

#[test]
fn functions_are_found_in_any_python() {
    let code = "class A:\n    @cached\n    async def f(\n        self,\n    ):\n        match self:\n            case 1:\n                def g(): return 1\n";
    let spans: Vec<_> =
        functions(code).unwrap().into_iter().map(|span| (span.lines, span.body_line)).collect();
    assert_eq!(spans, [(2..=8, 6), (8..=8, 8)]);
    assert_eq!(functions("print 'python 2'"), None);
}

#[test]
fn only_style_leaves_a_tree_the_same() {
    assert!(have_same_tree("x = f('a' 'b', (1), 0x10,)  # so", "'''Doc.'''\nx = f(\n  \"ab\", 1, 16)\n"));
    for (one, other) in [
        ("x = 1", "x = True"),
        ("x = 1", "x = 1.0"),
        ("x = 'a'", "x = b'a'"),
        ("x = (a + b) * c", "x = a + b * c"),
        ("x = f'{a=}'", "x = f'{a = }'"),
        ("if a:\n  b\n  c", "if a:\n  b\nc"),
        ("x = (", "x = ("),
    ] {
        assert!(!have_same_tree(one, other), "{one}");
    }
    let deep = format!("x = {}1", "1+".repeat(20_000));
    assert!(have_same_tree(&deep, &format!("{deep} # deep")));
}
