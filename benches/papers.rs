//! Setting papers for 500 students, and grading them, from the files read to the files written.

use divan::Bencher;
use evotutor::export::csv;
use evotutor::notation::source::Source;
use evotutor::workflows::papers::record::Record;
use std::path::Path;
use std::process::Command;

const STUDENTS: usize = 500;
/// The four problems of the course's exam: 60 marks, in about 50 tasks.
const EXAM: [&str; 4] = ["exam-1-prioritise", "exam-2-shipping-fee", "exam-3-coverage", "exam-4-faults"];

fn main() {
    divan::main();
}

fn office() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let paper: String = EXAM.iter().map(|id| format!("[[questions]]\nexercise = '{id}'\n")).collect();
    let class: String =
        (0..STUDENTS).map(|number| format!("{},학생 {number}\n", 20_270_000 + number)).collect();
    std::fs::write(folder.path().join("paper.toml"), paper).unwrap();
    std::fs::write(folder.path().join("class.csv"), format!("id,name\n{class}")).unwrap();
    folder
}

fn run(folder: &Path, command: &str) {
    let mut evotutor = Command::new(env!("CARGO_BIN_EXE_evotutor"));
    assert!(evotutor.current_dir(folder).args(command.split(' ')).output().unwrap().status.success());
}

#[divan::bench(args = ["html", "latex"], sample_count = 3, sample_size = 1)]
fn set(bencher: Bencher, format: &str) {
    let command = format!("papers paper.toml --class class.csv -o set --format {format}");
    bencher.with_inputs(office).bench_local_refs(|office| run(office.path(), &command));
}

/// Every third answer is a neighbour's, so that each script is worked again for follow-through.
#[divan::bench(sample_count = 3, sample_size = 1)]
fn grade(bencher: Bencher) {
    let office = office();
    run(office.path(), "papers paper.toml --class class.csv -o set");
    let record = Record::read(&Source::read(&office.path().join("set/set.json")).unwrap()).unwrap();
    let header = ["id".into()].into_iter().chain(record.tasks().map(|task| task.name.clone())).collect();
    let rows = record.papers.iter().zip(record.papers.iter().cycle().skip(1)).map(|(own, next)| {
        let keys = record.keys(own).zip(record.keys(next)).enumerate();
        let answers = keys.map(|(task, (own, next))| if task % 3 == 0 { next } else { own }.answer.clone());
        [own.student.id.clone()].into_iter().chain(answers).collect()
    });
    std::fs::write(office.path().join("answers.csv"), csv::sheet([header].into_iter().chain(rows))).unwrap();
    bencher.bench_local(|| run(office.path(), "grade set answers.csv -o marks --force"));
}
