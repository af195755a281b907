//! A test as people write it: `fee(5) -> 0`, `(a=True) → raises ValueError`.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenTest {
    pub call: String,
    pub expected: Expected,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    Anything,
    Value(String),
    Raises(String),
}

impl WrittenTest {
    /// A call with no name goes to `entry_point`.
    pub fn read(text: &str, entry_point: &str) -> Self {
        let mut parts = split_outside_brackets(text, &["->", "–>", "—>", "→", "=>", "=="]);
        if parts.len() == 1 {
            // Only straight after the call is `=` no part of a comparison such as `>=`.
            parts = split_outside_brackets(text, &["="]);
            parts.truncate(if parts[0].trim_end().ends_with(')') { 2 } else { 1 });
        }
        let (call, expected) = match parts.as_slice() {
            [call, expected, ..] => {
                (call.trim(), Some(text[expected.as_ptr() as usize - text.as_ptr() as usize..].trim()))
            }
            _ => (text.trim(), None),
        };
        let expected = match expected.map(|expected| (expected, expected.strip_prefix("raises "))) {
            None => Expected::Anything,
            Some((_, Some(class))) => Expected::Raises(class.trim().into()),
            Some((value, None)) => Expected::Value(value.into()),
        };
        Self { call: format!("{}{call}", if call.starts_with('(') { entry_point } else { "" }), expected }
    }
}

impl std::fmt::Display for WrittenTest {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.expected {
            Expected::Anything => out.write_str(&self.call),
            expected => write!(out, "{} -> {expected}", self.call),
        }
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Anything => Ok(()),
            Self::Value(value) => out.write_str(value),
            Self::Raises(class) => write!(out, "raises {class}"),
        }
    }
}

/// Splits at the separators that stand outside every bracket and string.
pub fn split_outside_brackets<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quote) = (vec![], 0, 0_usize, None);
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(open), _) => quote = Some(open).filter(|&open| open != character),
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 && at >= start => {
                if let Some(separator) =
                    separators.iter().find(|separator| text[at..].starts_with(**separator))
                {
                    parts.push(&text[start..at]);
                    start = at + separator.len();
                }
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
