//! A lesson written out, a file to a format.
//!
//! Papers and solutions are first made into a [`document::Document`], which each [`Layout`] renders.

pub mod csv;
pub mod document;
mod drawing;
pub mod figures;
mod html;
pub mod json;
mod latex;
mod markdown;
pub mod moodle;
mod palette;
mod solution;
pub mod text;

use document::{Document, Section};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    Html,
    Latex,
    Markdown,
}

impl Layout {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Latex => "tex",
            Self::Markdown => "md",
        }
    }

    pub fn file(self, document: &Document) -> String {
        self.wrap(&document.title, &self.body(document))
    }

    /// Several bodies can share a file, and each then starts a page.
    pub fn body(self, document: &Document) -> String {
        let sections: String = document.sections.iter().map(|section| self.section(section)).collect();
        self.body_around(document, &sections)
    }

    /// The same with sections that are laid out already, in place of the document's.
    pub fn body_around(self, document: &Document, sections: &str) -> String {
        match self {
            Self::Html => html::body(document, sections),
            Self::Latex => latex::body(document, sections),
            Self::Markdown => markdown::body(document, sections),
        }
    }

    pub fn section(self, section: &Section) -> String {
        match self {
            Self::Html => html::section(section),
            Self::Latex => latex::section(section),
            Self::Markdown => markdown::section(section),
        }
    }

    pub fn wrap(self, title: &str, bodies: &str) -> String {
        match self {
            Self::Html => html::page(title, bodies),
            Self::Latex => latex::page(bodies),
            Self::Markdown => format!("{}\n", bodies.trim_end()),
        }
    }
}

/// Each text that is not empty, with a blank line after it.
fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts.filter(|text| !text.is_empty()).map(|text| format!("{}\n\n", text.trim_end())).collect()
}
