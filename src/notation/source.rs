//! The text of an exercise, and the files that it may name.

use super::fault::Fault;
use super::pasted::made_plain;
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use unicode_normalization::{UnicodeNormalization, is_nfc};

const MAX_BYTES: u64 = 500_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: Arc<str>,
    path: Option<PathBuf>,
    /// The files that it names, where they are kept with it and not on disk.
    enclosed: Option<Arc<BTreeMap<String, String>>>,
}

impl Source {
    /// TOML that has no file of its own. Files that it names are looked for in the working folder.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = made_plain(normalise(text.into()));
        Self { name: name.into(), text: text.into(), path: None, enclosed: None }
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        Ok(Self::at(path, made_plain(read_file(path)?)))
    }

    /// A file that is not TOML, such as a class list.
    pub fn read_data(path: &Path) -> Result<Self, Fault> {
        Ok(Self::at(path, read_file(path)?))
    }

    fn at(path: &Path, text: String) -> Self {
        Self { name: path.display().to_string(), text: text.into(), path: Some(path.into()), enclosed: None }
    }

    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self, Fault> {
        Ok(Self::new(name, &read_text(name, reader)?))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: made_plain(normalise(text.into())).into(), ..self.clone() }
    }

    pub fn moved_to(&self, path: &Path) -> Self {
        Self { name: path.display().to_string(), path: Some(path.into()), ..self.clone() }
    }

    /// The same text, which reads these files by their names and nothing on disk.
    pub fn enclosing(self, files: Arc<BTreeMap<String, String>>) -> Self {
        Self { enclosed: Some(files), ..self }
    }

    pub fn folder(&self) -> &Path {
        folder_of(self.path().unwrap_or(Path::new("")))
    }

    /// A file in or below the exercise's folder, so that a stranger's exercise reads nothing else.
    pub fn read_beside(&self, name: &str) -> Result<String, Fault> {
        if let Some(files) = &self.enclosed {
            let missing = || unreadable(name, &std::io::ErrorKind::NotFound.into());
            return files.get(name).cloned().ok_or_else(missing);
        }
        let real = |path: &Path| path.canonicalize().map_err(|error| unreadable(name, &error));
        let (folder, file) = (real(self.folder())?, real(&self.folder().join(name))?);
        if !file.starts_with(folder) || !file.is_file() {
            let cause = format!("{name} is not a file in or below the exercise's folder");
            return Err(Fault::new(cause, "copy the file next to the exercise, and name the copy"));
        }
        read_file(&file)
    }
}

/// Writes all of the text or nothing. An existing file is replaced only with `overwrite`.
pub fn write_atomically(path: &Path, text: &str, overwrite: bool) -> std::io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder_of(path))?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    if overwrite { file.persist(path) } else { file.persist_noclobber(path) }
        .map(drop)
        .map_err(|failure| failure.error)
}

/// Composed characters and plain line ends.
pub fn normalise(mut text: String) -> String {
    for line_end in ["\r\n", "\r"] {
        if text.contains('\r') {
            text = text.replace(line_end, "\n");
        }
    }
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn read_file(path: &Path) -> Result<String, Fault> {
    let name = path.display().to_string();
    read_text(&name, std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?)
}

pub fn read_text(name: &str, reader: impl Read) -> Result<String, Fault> {
    let mut bytes = vec![];
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Fault::new(
            format!("{name} is larger than {} MB", MAX_BYTES / 1_000_000),
            "use a smaller file",
        ));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(Fault::new(
            format!("the encoding of {name} is not UTF-8, or UTF-16 with a byte order mark"),
            "save the file again as UTF-8",
        ));
    }
    let text = text.into_owned();
    // A spreadsheet's export can be hundreds of megabytes.
    drop(bytes);
    Ok(normalise(text))
}

pub fn unreadable(name: &str, error: &std::io::Error) -> Fault {
    Fault::new(format!("cannot read {name}: {error}"), "check the name and the permissions of the file")
}
