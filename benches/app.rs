//! From a key press to its frame, at 200×50, for every bundled exercise.

use crossterm::event::{Event, KeyCode};
use divan::Bencher;
use evotutor::catalogue;
use evotutor::notation::source::Source;
use evotutor::tui::{App, Background, Mode, Start, Theme};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

fn main() {
    divan::main();
}

struct Desk(App, Terminal<TestBackend>);

impl Desk {
    fn open(mode: Mode, id: &str) -> Self {
        Self::start(mode, catalogue::find(id.as_ref()).unwrap())
    }

    fn start(mode: Mode, source: Source) -> Self {
        let start = Start::Open(mode, vec![source]);
        let app = App::new(
            start,
            Theme { background: Some(Background::Dark), is_ascii: false, is_projector: false },
        );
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

/// A jump to some generation of a run of 100,000.
#[divan::bench(sample_count = 100, sample_size = 1)]
fn seek(bencher: Bencher) {
    let text = catalogue::find("ga-prioritisation".as_ref())
        .unwrap()
        .text()
        .lines()
        .filter(|line| !line.starts_with("generations") && !line.starts_with("target"))
        .collect::<Vec<_>>()
        .join("\n");
    let source = Source::new("long", &text.replace("[algorithm]", "[algorithm]\ngenerations = 100000"));
    let (mut desk, mut generation) = (Desk::start(Mode::Present, source), 1);
    [KeyCode::End, KeyCode::Left].into_iter().for_each(|key| desk.press(key));
    bencher.bench_local(|| {
        generation = generation * 7919 % 99_991;
        let digits: Vec<KeyCode> = generation.to_string().chars().map(KeyCode::Char).collect();
        desk.0.handle(
            [KeyCode::Char('g')].into_iter().chain(digits).map(|key| Event::Key(key.into())).collect(),
        );
        desk.press(KeyCode::Enter);
    });
}
