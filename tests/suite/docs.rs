//! The examples and links of the manual.

use crate::command_line::run;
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

/// What follows each opening fence, and the block's text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

#[test]
fn every_command_runs() {
    for (path, text) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (fence, block) in blocks(&text) {
            if let Some((_, name)) = fence.split_once(' ') {
                std::fs::write(folder.path().join(name), block).unwrap();
            }
            let block = block.replace("\\\n", "");
            for line in block.lines() {
                if let ["cp", from, to, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
                    std::fs::copy(folder.path().join(from), folder.path().join(to)).unwrap();
                }
                let Some(line) = line.strip_prefix("evotutor ") else { continue };
                let command = line.split('#').next().unwrap();
                let (command, output) = command.split_once(" > ").unwrap_or((command, "output"));
                let arguments: Vec<&str> = command.split_whitespace().collect();
                let (status, printed, error) =
                    run(folder.path(), &[&["--data-dir=data"], &arguments[..]].concat(), "");
                std::fs::write(folder.path().join(output.trim()), printed).unwrap();
                // The import tests bring the projects that those commands read.
                let lacks_a_project = text.contains("evotutor import") && !error.contains("--help");
                assert!(
                    status < 2 || error.contains("terminal") || lacks_a_project,
                    "{path:?}: {line}\n{error}"
                );
            }
        }
    }
}

#[test]
fn every_kind_has_a_page_and_every_example_lints_clean() {
    for (path, text) in pages() {
        let examples: Vec<&str> =
            blocks(&text).map(|(_, block)| block).filter(|block| block.starts_with("kind = ")).collect();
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
fn every_link_leads_to_a_file_and_its_heading() {
    for (path, text) in pages() {
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_the_heading = |line: &str| {
                let words =
                    line.trim_start_matches(['#', ' ']).to_lowercase().replace([',', '`', ':', '[', ']'], "");
                line.starts_with('#') && words.replace(' ', "-") == heading
            };
            let page = std::fs::read_to_string(target);
            let is_there = page.is_ok_and(|page| heading.is_empty() || page.lines().any(is_the_heading));
            assert!(is_there || link.contains([':', ' ']), "{path:?} links to {link}");
        }
    }
}
