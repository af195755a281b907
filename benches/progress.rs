//! From nothing to the home screen, with the whole catalogue and a long record of answers.

use divan::Bencher;
use evotutor::catalogue;
use evotutor::progress::{self, Answer, Outcome, Record, Store};
use evotutor::tui::{App, Background, Start, Theme};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

fn main() {
    divan::main();
}

/// Ten answers to each exercise in turn, one every ten minutes. One in seven is a named mistake.
fn answers(count: usize) -> Vec<Record<'static>> {
    let entries = catalogue::bundled();
    let answer = |index: usize| {
        let (entry, is_wrong) = (&entries[index / 10 % entries.len()], index.is_multiple_of(7));
        let feedback = "That counts a statement twice. Each counts once, however many tests run it.";
        Record::Answer(Answer {
            at: progress::now() - 600 * (count - index) as u64,
            exercise: entry.id.clone().into(),
            kind: entry.kind.clone().into(),
            question: format!("quantity_{}.P1", index % 5).into(),
            number: Some((index as u16 % 10 + 1, 10)),
            outcome: if is_wrong { Outcome::Wrong } else { Outcome::Unaided },
            mistake: is_wrong.then(|| ("counted-twice".into(), feedback.into())),
        })
    };
    (0..count).map(answer).collect()
}

#[divan::bench(args = [0, 50_000], sample_count = 30, sample_size = 1)]
fn home_screen(bencher: Bencher, count: usize) {
    let folder = tempfile::tempdir().unwrap();
    Store::in_folder(folder.path()).record(answers(count)).unwrap();
    let theme = Theme { background: Some(Background::Dark), is_ascii: false, is_projector: false };
    bencher.bench_local(|| {
        let mut app =
            App::with_store(Start::Home(catalogue::bundled()), theme, Store::in_folder(folder.path()));
        Terminal::new(TestBackend::new(200, 50)).unwrap().draw(|frame| app.draw(frame)).unwrap();
    });
}

/// It waits for the disk.
#[divan::bench(sample_count = 30, sample_size = 1)]
fn record_one_more(bencher: Bencher) {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::in_folder(folder.path());
    store.record(answers(50_000)).unwrap();
    bencher.with_inputs(|| answers(1)).bench_local_values(|one| store.record(one).unwrap());
}
