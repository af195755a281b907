//! Strings, which are kept as UTF-8 and indexed by character.

use super::exception::Fallible;
use super::heap::OBJECT_BYTES;
use super::meter;
use std::cell::Cell;

pub struct Text {
    pub string: String,
    pub characters: usize,
    /// Zero until it is first needed.
    pub hash: Cell<i64>,
}

impl Text {
    pub fn new(string: String) -> Self {
        meter::hold(OBJECT_BYTES + string.len());
        meter::toll(meter::NEW_OBJECT + string.len().min(meter::CHARACTERS_TOLLED) / 4);
        Self { characters: string.chars().count(), string, hash: Cell::new(0) }
    }

    /// The characters at these positions.
    pub fn part(&self, positions: std::ops::Range<usize>) -> Fallible<&str> {
        if self.is_ascii() {
            return Ok(&self.string[positions]);
        }
        fn skipping(text: &str, count: usize) -> &str {
            let mut rest = text.chars();
            count.checked_sub(1).and_then(|last| rest.nth(last));
            rest.as_str()
        }
        let from = skipping(&self.string, positions.start);
        let beyond = if positions.end == self.characters { "" } else { skipping(from, positions.len()) };
        meter::scan(self.string.len() - beyond.len()).map(|()| &from[..from.len() - beyond.len()])
    }

    pub fn is_ascii(&self) -> bool {
        self.characters == self.string.len()
    }

    /// Only for a string that nothing else refers to.
    pub fn append(&mut self, more: &Self) -> Fallible<()> {
        meter::reserve(more.string.len())?;
        meter::hold(more.string.len());
        self.string.push_str(&more.string);
        self.characters += more.characters;
        self.hash.set(0);
        Ok(())
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        meter::release(OBJECT_BYTES + self.string.len());
    }
}
