use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth, FreeChoices, Mark};
use evotutor::notation::source::Source;
use evotutor::progress::Store;
use evotutor::topics::Exercise;
use evotutor::tui::{App, Background, Mode, Start, Theme};
use indexmap::IndexMap;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use unicode_width::UnicodeWidthStr;

pub const DARK: Theme = Theme { background: Some(Background::Dark), is_ascii: false, is_projector: false };

pub const MATRIX: &str = "kind = 'prioritisation'\ncoverage = '''\n    S1 S2 S3 S4 S5\nT1  1  1  0  0  0\nT2  0  1  1  0  0\nT3  0  0  1  1  0\nT4  1  0  0  1  1\n'''\n";

/// A bundled id, or the text of a file.
pub fn source(text: &str) -> Source {
    if text.contains('=') { Source::new("test.toml", text) } else { catalogue::find(text.as_ref()).unwrap() }
}

pub fn load(text: &str) -> Exercise {
    Exercise::load(source(text), &Progress::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn refusal(text: &str) -> String {
    Exercise::load(source(text), &Progress::default()).err().expect("the file was accepted").to_string()
}

pub fn results(text: &str) -> serde_json::Value {
    let lesson = load(text).lesson(Depth::Results, &Answers::new());
    serde_json::to_value(evotutor::export::json::solution(&lesson, false)).unwrap()["results"].take()
}

pub fn mark(exercise: &Exercise, answers: &[(&str, &str)]) -> IndexMap<String, Mark> {
    exercise.mark(
        &answers.iter().map(|(id, text)| (id.to_string(), text.to_string())).collect(),
        FreeChoices::Awaited,
    )
}

/// The app on a terminal in memory.
pub struct Desk {
    pub app: App,
    pub terminal: Terminal<TestBackend>,
}

impl Desk {
    pub fn start(start: Start, theme: Theme, width: u16, height: u16) -> Self {
        Self::of(App::new(start, theme), width, height)
    }

    /// With its progress kept in this folder. Every other desk keeps it in memory.
    pub fn keeping(folder: &std::path::Path, start: Start) -> Self {
        Self::of(App::with_store(start, DARK, Store::in_folder(folder)), 80, 24)
    }

    fn of(app: App, width: u16, height: u16) -> Self {
        let mut desk = Self { app, terminal: Terminal::new(TestBackend::new(width, height)).unwrap() };
        desk.send(vec![]);
        desk
    }

    pub fn open(mode: Mode, text: &str) -> Self {
        Self::start(Start::Open(mode, vec![source(text)]), DARK, 80, 24)
    }

    pub fn home() -> Self {
        Self::start(Start::Home(catalogue::bundled()), DARK, 80, 24)
    }

    pub fn send(&mut self, events: Vec<Event>) -> &mut Self {
        self.app.handle(events);
        self.app.settle();
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
        self
    }

    /// Unlike a real terminal, the one in memory keeps what a wide character was drawn over.
    pub fn redraw(&mut self) -> &mut Self {
        self.terminal.clear().unwrap();
        self.send(vec![])
    }

    /// Keys by name, with spaces between them. `Right*3` repeats one.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for written in keys.split_whitespace() {
            let (name, times) =
                written.split_once('*').map_or((written, 1), |(name, times)| (name, times.parse().unwrap()));
            for _ in 0..times {
                self.send(vec![Event::Key(key(name))]);
            }
        }
        self
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.send(text.chars().map(|character| Event::Key(KeyCode::Char(character).into())).collect())
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(vec![Event::Paste(text.into())])
    }

    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.write(text).press("Enter")
    }

    /// Presses a key until the screen shows the text.
    pub fn until(&mut self, keys: &str, text: &str) -> &mut Self {
        for _ in 0..400 {
            if self.words().contains(text) {
                return self;
            }
            self.press(keys);
        }
        self.shows(text)
    }

    pub fn text(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let (mut line, mut at) = (String::new(), 0);
            while let Some(cell) = cells.get(at) {
                line += cell.symbol();
                at += cell.symbol().width().max(1);
            }
            line.trim_end().to_string() + "\n"
        };
        buffer.content.chunks(buffer.area.width.max(1).into()).map(line).collect()
    }

    /// The screen's words, whatever lines they were wrapped over.
    pub fn words(&self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.words().contains(text), "no {text:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.words().contains(text), "{text:?} is in\n{}", self.text());
        self
    }
}

pub fn key(name: &str) -> KeyEvent {
    match name {
        "Enter" => KeyCode::Enter.into(),
        "Esc" => KeyCode::Esc.into(),
        "Tab" => KeyCode::Tab.into(),
        "BackTab" => KeyCode::BackTab.into(),
        "Space" => KeyCode::Char(' ').into(),
        "Backspace" => KeyCode::Backspace.into(),
        "Left" => KeyCode::Left.into(),
        "Right" => KeyCode::Right.into(),
        "Up" => KeyCode::Up.into(),
        "Down" => KeyCode::Down.into(),
        "Home" => KeyCode::Home.into(),
        "End" => KeyCode::End.into(),
        "PgUp" => KeyCode::PageUp.into(),
        "PgDn" => KeyCode::PageDown.into(),
        _ if name.starts_with("Ctrl-") => {
            KeyEvent::new(KeyCode::Char(name.chars().last().unwrap()), KeyModifiers::CONTROL)
        }
        _ if name.starts_with("Shift-") => KeyEvent::new(key(&name[6..]).code, KeyModifiers::SHIFT),
        _ if name.len() == 1 => KeyCode::Char(name.chars().next().unwrap()).into(),
        _ => KeyCode::F(name[1..].parse().unwrap()).into(),
    }
}

pub fn practising(text: &str) -> Start {
    Start::Open(Mode::Practise, vec![source(text)])
}

pub fn at_home() -> Start {
    Start::Home(catalogue::bundled())
}

/// The progress that is on disk in a folder.
pub fn stored(folder: &std::path::Path) -> Store {
    let mut store = Store::in_folder(folder);
    store.refresh().unwrap();
    store
}
