//! Noticing that an open exercise has been changed on disk.

use crate::notation::document::Document;
use crate::notation::source::Source;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub enum Changed {
    Exercise,
    /// A file that it names.
    Data,
}

/// Watches the exercise's file and those that it names. Editors often save by renaming a new file
/// over the old one, so it is their folders that are watched.
pub fn watch(source: &Source, tell: impl Fn(Changed) + Send + 'static) -> Option<RecommendedWatcher> {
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
            tell(if path.file_name() == own.file_name() { Changed::Exercise } else { Changed::Data });
        }
    })
    .ok()?;
    folders
        .iter()
        .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
        .ok()
        .map(|()| watcher)
}
