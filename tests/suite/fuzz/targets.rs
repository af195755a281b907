//! What the fuzzer runs. Any text may be refused, but none may cause a panic.

use evotutor::base::{ratio, work::Progress};
use evotutor::catalogue;
use evotutor::export::text;
use evotutor::lesson::{Answers, Depth, FreeChoices};
use evotutor::notation::matrix::Matrix;
use evotutor::notation::number::{self, Comma};
use evotutor::notation::source::Source;
use evotutor::python::Program;
use evotutor::testing::{logic, semseed::vectors::Vectors, suite};
use evotutor::topics::{Exercise, TOPICS, form};
use evotutor::workflows::{import, papers::class};
use std::sync::LazyLock;

pub type Target = fn(&str);

pub const ALL: &[(&str, Target)] = &[
    ("exercise", exercise),
    ("answer", answer),
    ("form", form),
    ("python", python),
    ("values", values),
    ("reports", reports),
];

fn load(text: &str) -> Option<Exercise> {
    let loaded = Exercise::load(Source::new("fuzzed", text), &Progress::default());
    loaded.inspect_err(|error| assert!(error.to_string().contains("help"))).ok()
}

/// A whole file, worked and printed.
fn exercise(text: &str) {
    if let Some(exercise) = load(text) {
        assert!(!text::solution(&exercise.lesson(Depth::Steps, &Answers::new())).is_empty());
    }
}

/// The id of a bundled exercise, and then lines of `result: answer`.
fn answer(text: &str) {
    static BUNDLED: LazyLock<Vec<(String, Exercise)>> = LazyLock::new(|| {
        let loaded = |entry: catalogue::Entry| (entry.id, load(entry.source.text()).unwrap());
        catalogue::bundled().into_iter().map(loaded).collect()
    });
    let mut lines = text.lines();
    let name = lines.next();
    let Some((_, exercise)) = BUNDLED.iter().find(|(id, _)| Some(id.as_str()) == name) else { return };
    let answers: Answers =
        lines.filter_map(|line| line.split_once(": ")).map(|(id, text)| (id.into(), text.into())).collect();
    assert!(exercise.mark(&answers, FreeChoices::Awaited).len() <= answers.len());
}

/// A kind, and then what is pasted into each field of its form, with form feeds between them.
fn form(text: &str) {
    let mut fields = text.split('\u{c}');
    let kind = fields.next();
    let Some(topic) = TOPICS.iter().find(|topic| Some(topic.kind) == kind) else { return };
    if let Ok(file) = form::to_file(topic, &fields.map(String::from).collect::<Vec<_>>()) {
        exercise(&file);
    }
}

/// A program, whose last line is a call.
fn python(text: &str) {
    let (code, call) = text.rsplit_once('\n').unwrap_or(("def f(): pass", text));
    let Ok(module) = suite::parse(code) else { return };
    let Ok(call) = module.expression(call) else { return };
    let outcome = || Program::new(&module).run(&call, 20_000, None).map(|run| run.outcome.to_string());
    assert_eq!(outcome(), outcome());
}

/// A number, a matrix or a decision. What is read must read the same once it has been written.
fn values(text: &str) {
    if let Ok(numeral) = number::read(text, Comma::Thousands) {
        let again = number::read(&ratio::exact(&numeral.value), Comma::Decimal);
        assert!(again.is_err() || again.unwrap().value == numeral.value);
    }
    let _ = (number::read_list(text, 3), logic::parse(text));
    if let Ok(matrix) = Matrix::from_file("fuzzed", text, "S") {
        let is_plain =
            |name: &str| name.len() > 1 && name.starts_with(['S', 'T']) && name[1..].parse::<u8>().is_ok();
        if matrix.rows.iter().chain(matrix.columns.iter()).all(is_plain) {
            assert_eq!(Matrix::from_file("written", &matrix.to_block(), "S").unwrap().cells, matrix.cells);
        }
    }
}

/// What other programs write: coverage, test results, word vectors and class lists.
fn reports(text: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let paths = [file.path().to_path_buf()];
    let _ = (import::coverage::read(&paths, true, &|_| {}), import::junit::read(&paths));
    let _ = (Vectors::read_vec(text, |_| true), class::read(&Source::new("class", text)));
}
