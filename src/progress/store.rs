//! The data folder. Several copies of the app may share it, and take turns to write.

use super::{History, Place, Record, journal};
use crate::base::words::count;
use crate::notation::fault::Fault;
use crate::notation::source::write_atomically;
use etcetera::BaseStrategy;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const JOURNAL: &str = "progress.jsonl";
const PLACE: &str = "place.jsonl";
const LOCK: &str = "lock";

/// The default has no folder, and remembers only while it lives.
#[derive(Default)]
pub struct Store {
    folder: Option<PathBuf>,
    history: History,
    place: Option<Place>,
    /// In the history but not yet on disk. Every later write tries them again.
    unsaved: Vec<Record<'static>>,
    /// The journal's length and time when the history last agreed with it.
    seen: Option<Stamp>,
}

type Stamp = (u64, Option<SystemTime>);

pub fn default_folder() -> Result<PathBuf, Fault> {
    let platform = etcetera::base_strategy::choose_native_strategy().map_err(|_| {
        Fault::new("there is no home folder to keep your progress in", "name a folder with --data-dir")
    })?;
    Ok(platform.data_dir().join("evotutor"))
}

impl Store {
    /// Reads nothing until it is refreshed, and makes nothing until there is something to keep.
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Takes in what is on disk, which another copy may have added to.
    pub fn refresh(&mut self) -> Result<(), Fault> {
        let Some(folder) = self.folder.clone() else { return Ok(()) };
        let caught_up = self.catch_up(&folder.join(JOURNAL));
        let place = read_place(&folder.join(PLACE)).map(|place| self.place = place);
        caught_up.and(place)
    }

    /// When this returns without a fault, the records are on disk.
    pub fn record(&mut self, records: Vec<Record<'static>>) -> Result<(), Fault> {
        records.iter().for_each(|record| self.history.add(record));
        let Some(folder) = self.folder.clone() else { return Ok(()) };
        self.unsaved.extend(records);
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let (path, waiting) = (folder.join(JOURNAL), count(self.unsaved.len(), "record"));
        let unwritable = |error| {
            Fault::new(
                format!("cannot save {waiting} of progress in {}: {error}", folder.display()),
                "make room there before you quit, or choose another folder with --data-dir",
            )
        };
        let _turn = lock(&folder).map_err(unwritable)?;
        self.catch_up(&path)?;
        journal::append(&path, &self.unsaved).map_err(unwritable)?;
        self.unsaved.clear();
        self.seen = Some(stamp(&path));
        Ok(())
    }

    pub fn keep_place(&mut self, place: Place) -> Result<(), Fault> {
        let text = journal::header() + &journal::line(self.place.insert(place));
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(PLACE)) else { return Ok(()) };
        read_place(&path)?;
        let written = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        written.and_then(|()| write_atomically(&path, &text, true)).map_err(|error| {
            Fault::new(format!("cannot write {}: {error}", path.display()), "make room there")
        })
    }

    /// The journal, without any write that was cut off.
    pub fn export(&self) -> Result<String, Fault> {
        let mut text = journal::header();
        if let Some(folder) = &self.folder {
            let copy = |line: &str| serde_json::from_str::<Record>(line).map(|_| text.extend([line, "\n"]));
            journal::read(&folder.join(JOURNAL), copy)?;
        }
        Ok(text)
    }

    /// Forgets everything, unless a file is damaged or is a newer release's.
    pub fn reset(&mut self) -> Result<(), Fault> {
        if let Some(folder) = self.folder.clone().filter(|folder| folder.exists()) {
            let failed = |error| {
                Fault::new(format!("cannot reset {}: {error}", folder.display()), "check its permissions")
            };
            let _turn = lock(&folder).map_err(failed)?;
            self.refresh()?;
            let files = [PLACE, JOURNAL].map(|name| folder.join(name));
            files.iter().filter(|file| file.exists()).try_for_each(std::fs::remove_file).map_err(failed)?;
        }
        *self = Self { folder: self.folder.take(), ..Self::default() };
        Ok(())
    }

    fn catch_up(&mut self, path: &Path) -> Result<(), Fault> {
        let stamp = stamp(path);
        if self.seen != Some(stamp) {
            let mut history = History::default();
            journal::read(path, |line| serde_json::from_str(line).map(|record| history.add(&record)))?;
            self.unsaved.iter().for_each(|record| history.add(record));
            (self.history, self.seen) = (history, Some(stamp));
        }
        Ok(())
    }
}

fn read_place(path: &Path) -> Result<Option<Place>, Fault> {
    let mut place = None;
    journal::read(path, |line| serde_json::from_str(line).map(|read| place = Some(read)))?;
    Ok(place)
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().map_or((0, None), |file| (file.len(), file.modified().ok()))
}

/// The system lets go of the lock when the file is closed, so a killed app leaves none behind.
fn lock(folder: &Path) -> io::Result<File> {
    std::fs::create_dir_all(folder)?;
    let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK))?;
    file.lock().map(|()| file)
}
