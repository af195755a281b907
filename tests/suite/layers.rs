//! The layers of docs/architecture.md.

use std::path::Path;

/// Each folder of `src`, and the others that it may use.
const MAY_USE: [(&str, &str); 13] = [
    ("base", ""),
    ("python", ""),
    ("notation", "base"),
    ("search", "base"),
    ("testing", "base python search notation::call"),
    ("lesson", "base notation"),
    ("topics", "base notation lesson python search testing catalogue"),
    ("export", "base lesson"),
    ("catalogue", "base notation"),
    ("progress", "base notation lesson topics catalogue"),
    ("tui", "base notation lesson topics catalogue glossary progress"),
    ("cli", "base notation lesson topics catalogue progress export tui workflows"),
    ("workflows", "base notation lesson python search testing topics catalogue export"),
];

fn sources(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_reaches_past_its_own() {
    for (layer, allowed) in MAY_USE {
        for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            for path in text.split("crate::").skip(1) {
                let is_allowed = allowed
                    .split_whitespace()
                    .chain([layer, "key", "named_choices"])
                    .any(|name| path.starts_with(name));
                assert!(is_allowed, "{} uses {}", file.display(), path.lines().next().unwrap());
            }
            assert!(
                layer == "tui" || !(text.contains("ratatui") || text.contains("crossterm")),
                "{} knows the terminal",
                file.display()
            );
        }
    }
}
