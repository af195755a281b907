//! The examples and links of the manual.

use evotutor::base::work::Progress;
use evotutor::notation::source::Source;
use evotutor::topics::{TOPICS, lint::lint};
use std::path::{Path, PathBuf};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        ["", "docs", "docs/kinds"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_kind_has_a_page_and_every_example_lints_clean() {
    for (path, text) in pages() {
        let blocks = text.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let examples: Vec<&str> = blocks.filter(|block| block.starts_with("kind = ")).collect();
        assert!(
            !examples.is_empty() || !path.parent().unwrap().ends_with("kinds"),
            "{path:?} has no example"
        );
        for example in examples {
            let errors = lint(&Source::new("example", example), &Progress::default());
            assert!(errors.is_empty(), "{path:?}: {}", errors[0]);
        }
    }
    for topic in TOPICS {
        assert!(
            pages().iter().any(|(path, _)| path.ends_with(format!("kinds/{}.md", topic.kind))),
            "{}",
            topic.kind
        );
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        for link in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let is_local = !link.is_empty() && !link.contains([':', ' ']);
            assert!(!is_local || path.with_file_name(link).exists(), "{path:?} links to {link}");
        }
    }
}
