//! The real terminal: taking it over, waiting for something to happen, and always giving it back.

use super::{App, Appearance, Start};
use crate::base::work::Progress;
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use crate::progress::Store;
use crate::topics::Exercise;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Windows hands over a paste key by key, with short gaps.
const BURST_GAP: Duration = Duration::from_millis(if cfg!(windows) { 3 } else { 0 });

enum Wake {
    Input(Vec<Event>),
    FileChanged,
    DataChanged,
    Stop,
}

/// Gives the terminal back when it is dropped.
struct Takeover;

pub fn run(start: Start, appearance: &Appearance, mut store: Store) -> Result<(), InputError> {
    if !io::stdout().is_terminal() {
        let sources = match start {
            Start::Open(_, sources) => sources,
            Start::Lecture { playlist, .. } => playlist.into_iter().map(|entry| entry.source).collect(),
            _ => vec![],
        };
        sources.into_iter().try_for_each(|source| Exercise::load(source, &Progress::default()).map(drop))?;
        return Err(Fault::new(
            "the app needs a terminal",
            "run it in one, or use `evotutor solve` and `evotutor check --answer`",
        )
        .into());
    }
    let (sender, receiver) = mpsc::channel();
    let broken = |error: io::Error| {
        Fault::new(
            format!("the terminal cannot be used: {error}"),
            "try another terminal, or use `evotutor solve`",
        )
    };
    #[cfg(unix)]
    listen_for_signals(sender.clone()).map_err(broken)?;
    // Progress is read while the terminal is asked for its colours. The app reports any fault in it.
    let theme = std::thread::scope(|scope| {
        scope.spawn(|| store.refresh());
        appearance.detect()
    });
    let mut app = App::with_store(start, theme, store);
    let served = match app.has_quit() {
        true => Ok(()),
        false => Takeover::new().and_then(|_takeover| serve(&mut app, &sender, &receiver)),
    };
    // A terminal that has gone away must not take the last answers with it.
    app.finish().and(served.map_err(|error| broken(error).into()))
}

fn serve(app: &mut App, sender: &Sender<Wake>, receiver: &mpsc::Receiver<Wake>) -> io::Result<()> {
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
    read_input(sender.clone());
    let mut watched: Option<(Source, Option<RecommendedWatcher>)> = None;
    while !app.has_quit() {
        if app.open_source() != watched.as_ref().map(|(source, _)| source) {
            watched = app.open_source().map(|source| (source.clone(), watch(source, sender.clone())));
        }
        terminal.draw(|frame| app.draw(frame))?;
        let wake = match app.next_wake() {
            Some(due) => receiver.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => receiver.recv().map_err(|_| RecvTimeoutError::Disconnected),
        };
        match wake {
            Ok(Wake::Input(events)) => app.handle(events),
            Ok(Wake::FileChanged) => app.file_changed(),
            Ok(Wake::DataChanged) => app.data_changed(),
            Ok(Wake::Stop) | Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {}
        }
        app.tick(Instant::now());
    }
    Ok(())
}

fn read_input(sender: Sender<Wake>) {
    let burst = || -> io::Result<Vec<Event>> {
        let mut events = vec![event::read()?];
        while event::poll(BURST_GAP)? {
            events.push(event::read()?);
        }
        // The pointer merely moving changes nothing, and must not cause a frame.
        events.retain(|event| !matches!(event, Event::Mouse(mouse) if matches!(mouse.kind, event::MouseEventKind::Moved | event::MouseEventKind::Drag(_))));
        Ok(events)
    };
    std::thread::spawn(move || {
        while let Ok(events) = burst() {
            if !events.is_empty() && sender.send(Wake::Input(events)).is_err() {
                return;
            }
        }
        let _ = sender.send(Wake::Stop);
    });
}

/// Watches the exercise's file and those that it names. Editors often save by renaming a new file
/// over the old one, so it is their folders that are watched.
fn watch(source: &Source, sender: Sender<Wake>) -> Option<RecommendedWatcher> {
    let own = source.path()?.canonicalize().ok()?;
    let values = Document::parse(source.text()).ok()?.flatten().into_iter().map(|(_, value, _)| value);
    let named = values.filter(|value| value.contains('.') && !value.contains('\n'));
    let named = named.filter_map(|name| source.folder().join(name.trim()).canonicalize().ok());
    let files: Vec<PathBuf> = named.filter(|path| path.is_file()).chain([own.clone()]).collect();
    let folders: HashSet<PathBuf> =
        files.iter().filter_map(|file| file.parent().map(Path::to_path_buf)).collect();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let changed = event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        for path in changed.filter(|path| files.iter().any(|file| file.file_name() == path.file_name())) {
            let _ = sender.send(if path.file_name() == own.file_name() {
                Wake::FileChanged
            } else {
                Wake::DataChanged
            });
        }
    })
    .ok()?;
    folders
        .iter()
        .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
        .ok()
        .map(|()| watcher)
}

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Wake>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || signals.forever().try_for_each(|_| sender.send(Wake::Stop)).is_ok());
    Ok(())
}

impl Takeover {
    fn new() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            drop(Self);
            report(panic);
        }));
        let takeover = Self;
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // An old Windows console has no bracketed paste. Its pastes are known by their speed.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        // Each is tried whatever becomes of the others.
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}
