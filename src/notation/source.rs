//! The text of an exercise, and the files that it may name.

use super::fault::Fault;
use super::pasted::made_plain;
use encoding_rs_io::DecodeReaderBytesBuilder;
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
    whole_text(&path.display().to_string(), open(path)?)
}

pub fn read_text(name: &str, bytes: impl Read) -> Result<String, Fault> {
    whole_text(name, decoded(bytes))
}

/// A file's text as a stream of UTF-8.
pub fn open(path: &Path) -> Result<impl Read, Fault> {
    std::fs::File::open(path).map(decoded).map_err(|error| unreadable(&path.display().to_string(), &error))
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// All of a stream from [`open`].
pub fn whole_text(name: &str, stream: impl Read) -> Result<String, Fault> {
    let mut bytes = vec![];
    stream.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        let cause = format!("{name} is larger than {} MB", MAX_BYTES / 1_000_000);
        return Err(Fault::new(cause, "use a smaller file"));
    }
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map(normalise).ok_or_else(|| {
        let cause = format!("the encoding of {name} is not UTF-8, or UTF-16 with a byte order mark");
        Fault::new(cause, "save the file again as UTF-8")
    })
}

pub fn unreadable(name: &str, error: &std::io::Error) -> Fault {
    Fault::new(format!("cannot read {name}: {error}"), "check the name and the permissions of the file")
}

pub fn unwritable(path: &Path, error: &std::io::Error) -> Fault {
    let name = path.display();
    match error.kind() {
        std::io::ErrorKind::AlreadyExists => {
            Fault::new(format!("{name} exists already"), "give another name, or `--force` to replace it")
        }
        kind => Fault::new(
            format!("cannot write {name}: {kind}"),
            "check that its folder exists, that you may write there, and that there is room",
        ),
    }
}
