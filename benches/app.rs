//! From a key press to its frame, at 200×50, for every bundled exercise.

use crossterm::event::{Event, KeyCode};
use divan::Bencher;
use evotutor::catalogue;
use evotutor::tui::{App, Background, Mode, Start, Theme};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

fn main() {
    divan::main();
}

struct Desk(App, Terminal<TestBackend>);

impl Desk {
    fn open(mode: Mode, id: &str) -> Self {
        let start = Start::Open(mode, vec![catalogue::find(id.as_ref()).unwrap()]);
        let app = App::new(start, Theme { background: Some(Background::Dark), is_ascii: false });
        let mut desk = Self(app, Terminal::new(TestBackend::new(200, 50)).unwrap());
        desk.press(KeyCode::Null);
        desk
    }

    fn press(&mut self, key: KeyCode) {
        self.0.handle(vec![Event::Key(key.into())]);
        self.0.settle();
        self.1.draw(|frame| self.0.draw(frame)).unwrap();
    }
}

fn exercises() -> Vec<String> {
    catalogue::bundled().into_iter().map(|entry| entry.id).collect()
}

/// Through the lesson and into its animation, if it has one.
#[divan::bench(args = exercises(), sample_count = 200, sample_size = 1)]
fn step(bencher: Bencher, id: &str) {
    let mut desk = Desk::open(Mode::Present, id);
    bencher.bench_local(|| desk.press(KeyCode::Right));
}

/// Each answer differs from the last, so each is marked and the lesson is made again.
#[divan::bench(args = exercises(), sample_count = 50, sample_size = 1)]
fn mark(bencher: Bencher, id: &str) {
    let typed = || {
        let mut desk = Desk::open(Mode::Check, id);
        [KeyCode::Char('2'), KeyCode::Down, KeyCode::Char('1')].into_iter().for_each(|key| desk.press(key));
        desk
    };
    bencher.with_inputs(typed).bench_local_refs(|desk| desk.press(KeyCode::Enter));
}

/// Any edit is patched into the file, loaded and worked in the same way.
#[divan::bench(args = exercises(), sample_count = 50, sample_size = 1)]
fn edit(bencher: Bencher, id: &str) {
    let typed = || {
        let mut desk = Desk::open(Mode::Present, id);
        [KeyCode::Right, KeyCode::F(9), KeyCode::Enter].into_iter().for_each(|key| desk.press(key));
        desk
    };
    bencher.with_inputs(typed).bench_local_refs(|desk| desk.press(KeyCode::F(9)));
}
