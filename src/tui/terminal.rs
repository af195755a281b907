//! The real terminal: taking it over, waiting for something to happen, and always giving it back.

use super::watch::{Changed, watch};
use super::{App, Appearance, Start};
use crate::base::work::Progress;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use crate::progress::Store;
use crate::topics::Exercise;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use notify::RecommendedWatcher;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Windows hands over a paste key by key, with short gaps.
const BURST_GAP: Duration = Duration::from_millis(if cfg!(windows) { 3 } else { 0 });

enum Wake {
    Input(Vec<Event>),
    Changed(Changed),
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
    #[cfg(unix)]
    listen_for_hang_up(sender.clone());
    let mut watched: Option<(Source, Option<RecommendedWatcher>)> = None;
    while !app.has_quit() {
        if app.open_source() != watched.as_ref().map(|(source, _)| source) {
            let sender = sender.clone();
            let wake = move |changed| drop(sender.send(Wake::Changed(changed)));
            watched = app.open_source().map(|source| (source.clone(), watch(source, wake)));
        }
        terminal.draw(|frame| app.draw(frame))?;
        let wake = match app.next_wake() {
            Some(due) => receiver.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => receiver.recv().map_err(|_| RecvTimeoutError::Disconnected),
        };
        match wake {
            Ok(Wake::Input(events)) => app.handle(events),
            Ok(Wake::Changed(Changed::Exercise)) => app.file_changed(),
            Ok(Wake::Changed(Changed::Data)) => app.data_changed(),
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

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Wake>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || signals.forever().try_for_each(|_| sender.send(Wake::Stop)).is_ok());
    Ok(())
}

/// A terminal can close without a signal, and crossterm then tries to read it for ever.
#[cfg(unix)]
fn listen_for_hang_up(sender: Sender<Wake>) {
    use rustix::event::{PollFd, PollFlags, poll};
    std::thread::spawn(move || {
        let screen = io::stdout();
        let mut watched = [PollFd::new(&screen, PollFlags::HUP)];
        let _ = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        watched[0].revents().contains(PollFlags::HUP) && sender.send(Wake::Stop).is_ok()
    });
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
