//! The reports in `tests/fixtures/import` are real output of coverage.py and pytest; see `record.sh`.

use crate::support::*;
use evotutor::base::bits::BitMatrix;
use evotutor::base::dice::Dice;
use evotutor::notation::matrix::{Matrix, packed};
use serde_json::json;
use std::path::Path;
use tempfile::TempDir;

/// A folder with a copy of the reports.
fn reports() -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/import").read_dir().unwrap().flatten()
    {
        if file.path().is_file() {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
    }
    folder
}

/// The output and the notes, or the error.
pub fn import(folder: &Path, arguments: &str) -> Result<(String, String), String> {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_evotutor"));
    let output = command.current_dir(folder).arg("import").args(arguments.split(' ')).output().unwrap();
    let [out, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok((out, notes)),
        Some(2) if out.is_empty() => Err(notes),
        status => panic!("{status:?}: {notes}"),
    }
}

fn write(folder: &TempDir, name: &str, text: &str) {
    std::fs::write(folder.path().join(name), text).unwrap();
}

#[test]
fn pytest_cov_and_junit_give_spectra() {
    let (text, _) =
        import(reports().path(), "coverage pytest-cov.json --junit junit.xml --kind localisation").unwrap();
    let results = results(&text);
    // Of 17 tests, one is skipped and one is expected to fail. Three fail, one of them in its fixture.
    assert_eq!(results["spectrum.shop/price.py:11"], json!([3, 2, 0, 10]));
    assert_eq!(results["spectrum.shop/price.py:13"], json!([2, 1, 1, 11]));
    assert_eq!(results["spectrum.shop/price.py:17"], json!([0, 0, 3, 12]));
    assert!(results.get("spectrum.shop/price.py:4").is_none(), "a `def` line runs on import, in no test");
}

#[test]
fn the_order_has_every_test_by_its_pytest_id() {
    let (order, _) = import(reports().path(), "coverage pytest-cov.json --junit junit.xml --order").unwrap();
    let ids: Vec<&str> = order.lines().map(|id| id.strip_prefix("tests/test_price.py::").unwrap()).collect();
    assert_eq!(ids.len(), 17);
    for id in [
        "test_nothing",
        "TestGuest::test_pays_all",
        "test_label[a  b]",
        "test_label[a|run]",
        "test_label[x::y.z]",
        "test_label[q\"'&<]",
    ] {
        assert!(ids.contains(&id), "{id}");
    }
}

#[test]
fn a_prioritisation_has_the_run_its_durations_and_its_failures() {
    let (text, _) = import(reports().path(), "coverage pytest-cov.json --junit junit.xml").unwrap();
    let results = results(&text);
    assert_eq!(results["early_coverage.best"], results["optimum"]);
    assert!(results["early_coverage.as_run"].as_f64() < results["optimum"].as_f64());
    assert!(results["apfdc.as_run"].is_number());
}

#[test]
fn coverage_pys_own_contexts_stand_for_whole_functions() {
    let folder = reports();
    let (order, _) =
        import(folder.path(), "coverage dynamic-context.json --junit junit.xml --order").unwrap();
    assert_eq!(order.lines().count(), 9);
    assert!(
        ["test_shipping", "TestGuest::test_pays_all"]
            .iter()
            .all(|id| order.contains(&format!("tests/test_price.py::{id}\n")))
    );
    let (text, _) =
        import(folder.path(), "coverage dynamic-context.json --junit junit.xml --kind localisation").unwrap();
    assert_eq!(results(&text)["spectrum.shop/price.py:11"], json!([2, 0, 1, 4]));
}

#[test]
fn lcov_and_csv_read_alike() {
    let folder = reports();
    let record = |counts: [u8; 2]| {
        format!("SF:a.c\r\nFN:1,f\r\nDA:1,{}\r\nDA:2,{},abc\r\nend_of_record\r\n", counts[0], counts[1])
    };
    write(&folder, "named.info", &format!("TN:one\n{}TN:two\n{}", record([12, 0]), record([1, 3])));
    std::fs::create_dir(folder.path().join("each")).unwrap();
    write(&folder, "each/one.info", &format!("TN:\n{}", record([1, 0])));
    write(&folder, "each/two.lcov", &record([1, 1]));
    write(&folder, "matrix.csv", "\u{feff}test,a.c:1,a.c:2\r\none,1,0\r\ntwo,1,1\r\n");
    write(&folder, "list.csv", "Test;File;Line\none;a.c;1\ntwo;./a.c;2\n\"two\";a.c;1\n");
    write(
        &folder,
        "titled.csv",
        "Lines,,\n,,\n,line,hits,test,file,\n0,1.0,3,one,a.c,\n1,2,1,two,a.c,\n2,1,1,two,a.c,\n",
    );
    for report in ["named.info", "each", "matrix.csv", "list.csv", "titled.csv"] {
        let results = results(
            &import(folder.path(), &format!("coverage {report} --failing two --kind localisation"))
                .unwrap()
                .0,
        );
        assert_eq!(
            [&results["spectrum.a.c:1"], &results["spectrum.a.c:2"]],
            [&json!([1, 1, 0, 0]), &json!([1, 0, 0, 1])],
            "{report}"
        );
    }
}

#[test]
fn a_report_may_be_utf_16_with_any_line_ends() {
    let folder = reports();
    write(&folder, "named.info", "TN:one\nSF:가격.c\nDA:1,1\nDA:2,0\nend_of_record\n");
    for report in ["pytest-cov.json", "named.info"] {
        let text = std::fs::read_to_string(folder.path().join(report)).unwrap().replace('\n', "\r");
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(folder.path().join("saved"), bytes).unwrap();
        let [plain, saved] = [report, "saved"].map(|name| import(folder.path(), &format!("coverage {name}")));
        assert_eq!(saved.unwrap(), plain.unwrap());
    }
}

#[test]
fn bad_reports_are_refused_with_their_cause() {
    let folder = reports();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    write(&folder, "cut.json", &read("pytest-cov.json")[..2000]);
    write(&folder, "cut.xml", &read("junit.xml")[..500]);
    write(&folder, "cut.info", "TN:a\nSF:a.c\nDA:1,1\nDA:2");
    write(&folder, "other.xml", &read("junit.xml").replace("test_price", "test_cost"));
    write(&folder, "other.json", "{\"name\": 1}");
    write(&folder, "turned.csv", "line,one,two\na.c:1,1,0\na.c:2,1,1\n");
    write(&folder, "misses.csv", "Lines\ntest,file,line,hits\none,a.c,1,2\none,a.c,2,0\n");
    write(&folder, "words.csv", "test,file,line\none,a.c,N/A\n");
    std::fs::write(folder.path().join("latin.info"), b"TN:a\nSF:caf\xe9.c\nDA:1,1\nend_of_record\n").unwrap();
    for (arguments, cause) in [
        ("turned.csv --order", "transpose it"),
        ("misses.csv", "line 4: `hits` is 0"),
        ("words.csv", "line 2: `N/A` is not a line number"),
        ("latin.info", "the encoding of latin.info"),
        ("contexts-not-shown.json", "without `--show-contexts`"),
        ("contexts-not-recorded.json", "without `--cov-context=test`"),
        ("whole-run.lcov", "no per-test coverage"),
        ("cut.json", "cut.json is truncated"),
        ("cut.info", "cut.info is truncated"),
        ("pytest-cov.json --junit cut.xml", "cut.xml is truncated"),
        ("pytest-cov.json --junit other.xml", "names do not match"),
        ("other.json", "not a JSON report of coverage.py"),
        ("junit.xml", "goes after `--junit`"),
        ("pytest-cov.json --kind localisation", "no test fails"),
        ("pytest-cov.json --failing test_membr", "no test `test_membr`"),
        ("missing.json", "cannot read missing.json"),
    ] {
        let error = import(folder.path(), &format!("coverage {arguments}")).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let folder = reports();
    let kept = || std::fs::read_to_string(folder.path().join("mine.toml")).unwrap() == "mine";
    write(&folder, "mine.toml", "mine");
    assert!(
        import(folder.path(), "coverage pytest-cov.json -o mine.toml").unwrap_err().contains("--force")
            && kept()
    );
    assert!(import(folder.path(), "coverage whole-run.lcov -o mine.toml --force").is_err() && kept());
    assert!(import(folder.path(), "coverage pytest-cov.json -o mine.toml --force").is_ok() && !kept());
}

#[test]
fn long_rows_read_back_in_every_form() {
    let mut dice = Dice::new(3);
    for (columns, density) in [(128, 0.5), (333, 0.5), (1001, 0.01), (130, 0.99)] {
        let cells = BitMatrix::from_fn(3, columns, |_, _| dice.chance(density));
        let mut unpacked = BitMatrix::new(3, columns);
        (0..3).for_each(|row| packed::read(&packed::write(&cells, row), &mut unpacked, row).unwrap());
        assert_eq!(unpacked, cells);
        for (gap, miss) in [(",", "0"), (",", ""), (", ", "0"), ("  ", "0"), ("\t", ""), (" | ", "0")] {
            let line = |first: String, cell: &dyn Fn(usize) -> String| {
                std::iter::once(first).chain((0..columns).map(cell)).collect::<Vec<_>>().join(gap) + "\n"
            };
            let row = |row: usize| {
                line(format!("T1{row}"), &|column| if cells.get(row, column) { "1" } else { miss }.into())
            };
            let text =
                line("test".into(), &|column| format!("S{column}")) + &(0..3).map(row).collect::<String>();
            assert_eq!(Matrix::from_file("m.csv", &text, "S").unwrap().cells, cells, "{gap:?}");
            let spoiled = text.trim_end_matches('\n').to_string() + "10";
            assert!(
                Matrix::from_file("m.csv", &spoiled, "S").unwrap_err().cause.contains("row T12 has the cell")
            );
        }
    }
    let packed = |row: &str| {
        format!(
            "kind = 'prioritisation'\nstatements = 'a b c d e f'\ncoverage = {{ T1 = '{row}' }}\norders = {{ P = 'T1' }}"
        )
    };
    for row in ["positions: 1-3 6", "hex: e4"] {
        assert_eq!(results(&packed(row))["covered.P.1"], json!(["a", "b", "c", "f"]));
    }
    assert!(
        refusal(&packed("positions: 7")).contains("`7`")
            && refusal(&packed("hex: e5")).contains("hexadecimal")
    );
}
