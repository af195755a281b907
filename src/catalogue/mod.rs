//! Finding exercises: the bundled ones, and those in a user's files and folders.

mod playlist;

pub use playlist::{Playlist, lectures, select};

use crate::base::difficulty::Difficulty;
use crate::base::words;
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::{Source, unreadable};
use include_dir::{Dir, File, include_dir};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises");

const MAX_FOLDER_DEPTH: usize = 6;
const OWN_FILES: &str = "Your exercises";

#[derive(Debug, Clone, Serialize)]
pub struct Entry {
    /// What names it on the command line.
    pub id: String,
    pub kind: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    #[serde(skip)]
    pub group: String,
    #[serde(skip)]
    pub statement: String,
    #[serde(skip)]
    pub source: Source,
}

impl Entry {
    /// A file that is not TOML is listed too, so that opening it shows what is wrong.
    pub fn new(id: &str, group: &str, source: Source) -> Self {
        let document = Document::parse(source.text()).ok();
        let string = |key| document.as_ref().and_then(|document| document.string(key)).map(String::from);
        let stem = Path::new(id).file_stem().map_or(id.into(), |stem| stem.to_string_lossy().into_owned());
        let kind = if document.is_some() { string("kind").unwrap_or_default() } else { "unreadable".into() };
        let (title, statement) = (string("title").unwrap_or(stem), string("statement").unwrap_or_default());
        let difficulty = string("difficulty").and_then(|name| Difficulty::named(&name));
        Self { id: id.into(), kind, title, difficulty, group: group.into(), statement, source }
    }

    /// The file as it is now.
    pub fn open(&self) -> Result<Source, Fault> {
        self.source.path().map_or_else(|| Ok(self.source.clone()), Source::read)
    }
}

/// In teaching order: a folder's number places it, and its name is its heading.
pub fn bundled() -> Vec<Entry> {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut files: Vec<_> = bundled_files().collect();
        files.sort_by_cached_key(|(_, file)| teaching_order(file.path()));
        let entry = |(id, file): (String, &File)| {
            let heading = words::capitalise(&unnumbered(file.path().parent()?.to_str()?).replace('-', " "));
            Some(Entry::new(&id, &heading, Source::new(&id, file.contents_utf8()?)))
        };
        files.into_iter().filter_map(entry).collect()
    });
    ENTRIES.clone()
}

/// Each with its id.
fn bundled_files() -> impl Iterator<Item = (String, &'static File<'static>)> {
    BUNDLED.dirs().flat_map(Dir::files).map(|file| (id_of(file), file))
}

fn id_of(file: &File) -> String {
    unnumbered(&file.path().file_stem().unwrap_or_default().to_string_lossy())
}

fn unnumbered(name: &str) -> String {
    name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').into()
}

/// Names sort by the number that they start with, so that `10-…` comes after `9-…`.
fn teaching_order(path: &Path) -> Vec<(u64, String)> {
    let numbered = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy().into_owned();
        let digits = name.split(|c: char| !c.is_ascii_digit()).next();
        (digits.and_then(|digits| digits.parse().ok()).unwrap_or(u64::MAX), name)
    };
    path.iter().map(numbered).collect()
}

/// A path, a bundled id, or `-` for standard input.
pub fn find(name: &Path) -> Result<Source, Fault> {
    if name == Path::new("-") {
        return Source::from_reader("standard input", std::io::stdin());
    }
    if name.exists() {
        return Source::read(name);
    }
    let name = name.to_string_lossy();
    let files = || bundled_files().chain(playlist::lecture_files());
    let text = files().find(|(id, _)| words::is_spelling_of(&name, id));
    text.and_then(|(id, file)| Some(Source::new(id, file.contents_utf8()?))).ok_or_else(|| {
        let ids: Vec<String> = files().map(|(id, _)| id).collect();
        let remedy = words::nearest(&name, ids.iter().map(String::as_str))
            .map_or("check the path, or see `evotutor list`".into(), |id| format!("did you mean `{id}`?"));
        Fault::new(format!("there is no file or bundled exercise `{name}`"), remedy)
    })
}

/// The exercises that these names stand for. A folder or a playlist stands for those in it.
pub fn gather(names: &[PathBuf]) -> Result<Vec<Entry>, InputError> {
    let mut entries = vec![];
    for name in names {
        if name.is_dir() {
            entries.extend(files(name)?);
            continue;
        }
        let source = find(name)?;
        match Playlist::read(&source) {
            Some(playlist) => entries.extend(playlist?.entries()?),
            None => entries.push(Entry::new(&name.to_string_lossy(), OWN_FILES, source)),
        }
    }
    Ok(entries)
}

/// The file, or the exercises in and below the folder.
fn files(path: &Path) -> Result<Vec<Entry>, Fault> {
    if !path.is_dir() {
        return Ok(vec![Entry::new(&path.to_string_lossy(), OWN_FILES, Source::read(path)?)]);
    }
    let mut entries = vec![];
    walk(path, MAX_FOLDER_DEPTH, &mut entries)?;
    if entries.is_empty() {
        return Err(Fault::new(
            format!("there is no exercise in {}", path.display()),
            "an exercise is a .toml file with a `kind`",
        ));
    }
    Ok(entries)
}

fn walk(folder: &Path, depth: usize, entries: &mut Vec<Entry>) -> Result<(), Fault> {
    let unreadable = |error| unreadable(&folder.to_string_lossy(), &error);
    let mut paths: Vec<PathBuf> =
        folder.read_dir().map_err(unreadable)?.flatten().map(|item| item.path()).collect();
    paths.retain(|path| !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')));
    paths.sort_by_cached_key(|path| (path.is_dir(), teaching_order(path)));
    for path in paths {
        if path.is_dir() && depth > 0 {
            walk(&path, depth - 1, entries)?;
        } else if path.is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            let entry = Entry::new(&path.to_string_lossy(), &folder.to_string_lossy(), Source::read(&path)?);
            entries.extend((!entry.kind.is_empty()).then_some(entry));
        }
    }
    Ok(())
}
