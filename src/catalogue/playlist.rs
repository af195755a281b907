//! Playlists: exercises in the order of a lecture, under the headings of its outline.

use super::{Entry, bundled, files, gather, id_of, teaching_order};
use crate::base::words;
use crate::key;
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;
use std::path::Path;

static LECTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lectures");

pub struct Playlist {
    pub title: String,
    sections: Vec<Section>,
    pub source: Source,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Option<String>,
    sections: Vec<Section>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    title: String,
    exercises: Vec<String>,
}

/// The bundled playlists in the order of the course. A source's name is its id, `lecture-…`.
pub fn lectures() -> Vec<Playlist> {
    let mut files: Vec<_> = lecture_files().collect();
    files.sort_by_cached_key(|(_, file)| teaching_order(file.path()));
    let read = |(id, file): (String, &File)| Playlist::read(&Source::new(id, file.contents_utf8()?))?.ok();
    files.into_iter().filter_map(read).collect()
}

/// Each with its id.
pub(super) fn lecture_files() -> impl Iterator<Item = (String, &'static File<'static>)> {
    LECTURES.files().map(|file| (format!("lecture-{}", id_of(file)), file))
}

/// What the names stand for, each exercise once. Files are looked for in `folder`.
pub fn select(names: &[String], folder: &Path) -> Result<Vec<Entry>, InputError> {
    let (bundled, mut entries) = (bundled(), vec![]);
    for name in names {
        let is_playlist = folder.join(name).is_file() || lecture_files().any(|(id, _)| id == *name);
        let found =
            if is_playlist { gather(&[folder.join(name)])? } else { named(name, Some(folder), &bundled)? };
        add_new(&mut entries, found);
    }
    Ok(entries)
}

impl Playlist {
    /// `None` if the file is something else.
    pub fn read(source: &Source) -> Option<Result<Self, InputError>> {
        let text = Some(source.text()).filter(|text| text.contains("sections"))?;
        let document = Document::parse(text).ok().filter(|document| document.string("kind").is_none())?;
        let playlist = |Keys { title, sections }| Self {
            title: title.unwrap_or_else(|| source.name().into()),
            sections,
            source: source.clone(),
        };
        Some(document.read().map(playlist).map_err(|fault| fault.locate(source)))
    }

    /// The id of its first exercise, if that is among these.
    pub fn opener(&self, entries: &[Entry]) -> Option<String> {
        let found = named(self.sections.first()?.exercises.first()?, None, entries).ok()?;
        found.into_iter().next().map(|entry| entry.id)
    }

    /// Each exercise where it is first named, with its section's title as its group.
    pub fn entries(&self) -> Result<Vec<Entry>, InputError> {
        let (bundled, mut entries) = (bundled(), vec![]);
        // A bundled playlist means the same in whatever folder it is run.
        let folder = self.source.path().map(|_| self.source.folder());
        for (index, section) in self.sections.iter().enumerate() {
            for (position, name) in section.exercises.iter().enumerate() {
                let located = |fault: Fault| {
                    fault.at(key!["sections", index, "exercises", position]).locate(&self.source)
                };
                let found = named(name, folder, &bundled).map_err(located)?.into_iter();
                add_new(&mut entries, found.map(|entry| Entry { group: section.title.clone(), ..entry }));
            }
        }
        if entries.is_empty() {
            let fault = Fault::new("the playlist has no exercise", "name some in a section's `exercises`");
            return Err(fault.at(key!["sections"]).locate(&self.source));
        }
        Ok(entries)
    }
}

fn add_new(entries: &mut Vec<Entry>, found: impl IntoIterator<Item = Entry>) {
    for entry in found {
        if entries.iter().all(|earlier| earlier.id != entry.id) {
            entries.push(entry);
        }
    }
}

/// A file or folder of the user's, or else a bundled id, topic or kind. `topic:` and `kind:` say which.
fn named(name: &str, folder: Option<&Path>, bundled: &[Entry]) -> Result<Vec<Entry>, Fault> {
    if let Some(path) =
        folder.map(|folder| folder.join(name)).filter(|path| !name.is_empty() && path.exists())
    {
        return files(&path);
    }
    let slug = |name: &str| name.trim().to_lowercase().replace(' ', "-");
    type Naming = fn(&Entry) -> &String;
    let meanings: [(&str, Naming); 3] =
        [("id:", |entry| &entry.id), ("topic:", |entry| &entry.group), ("kind:", |entry| &entry.kind)];
    let matching = meanings.iter().map(|(prefix, of)| {
        let wanted = slug(name.strip_prefix(prefix).unwrap_or(name));
        bundled.iter().filter(|entry| slug(of(entry)) == wanted).cloned().collect::<Vec<_>>()
    });
    matching.into_iter().find(|found| !found.is_empty()).ok_or_else(|| {
        let known: Vec<String> =
            meanings.iter().flat_map(|(_, of)| bundled.iter().map(|entry| slug(of(entry)))).collect();
        let nearest =
            words::nearest(name.rsplit(':').next().unwrap_or(name), known.iter().map(String::as_str));
        Fault::new(
            format!("there is no file, exercise, topic or kind `{name}`"),
            nearest.map_or("see `evotutor list`".into(), |name| format!("did you mean `{name}`?")),
        )
    })
}
