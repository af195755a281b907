//! Test vectors as people write them: `TFT`, `1 0 1`, `(true, false, true)`, `b=F a=T c=T` or `T2`.

use crate::base::words;
use crate::testing::logic::Vector;

const DASHES: [char; 4] = ['-', '–', '—', '−'];

/// One truth value, as a word.
pub fn read_truth(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "t" | "true" | "yes" | "1" | "1.0" | "⊤" | "참" => Some(true),
        "f" | "false" | "no" | "0" | "0.0" | "⊥" | "거짓" => Some(false),
        _ => None,
    }
}

/// The vectors in a text, of which there is at least one. The name of one of `tests` stands for its vector.
pub fn read_vectors(
    text: &str,
    conditions: &[String],
    tests: &[(String, Vector)],
) -> Result<Vec<Vector>, String> {
    let is_separator = |c: char| c.is_whitespace() || ",;:=|{}[]()<>⟨⟩\"'“”‘’`/↔→⇔&".contains(c);
    // Between angle brackets, `->` is a skipped condition and the closing bracket.
    let text = text.replace("<->", " ");
    let text = if text.contains('<') { text } else { text.replace("->", " ") };
    let mut reader = Reader { conditions, tests, letters: vec![None; conditions.len()], vectors: vec![] };
    let (mut rest, mut labelled) = (text.trim_start(), None);
    while let Some(first) = rest.chars().next() {
        if let Some((condition, after)) = reader.label(rest) {
            (labelled, rest) = (Some(condition), after);
        } else if is_separator(first) {
            rest = &rest[first.len_utf8()..];
        } else {
            let word;
            (word, rest) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
            // Any other label, such as `T1:` or `c2 =`, leaves the values in their order.
            if !rest.trim_start().starts_with(['=', ':']) {
                reader.take(word, labelled.take())?;
            }
        }
        rest = rest.trim_start();
    }
    if reader.is_between_vectors() && !reader.vectors.is_empty() {
        Ok(reader.vectors)
    } else {
        Err(reader.not_a_vector(&text))
    }
}

struct Reader<'a> {
    conditions: &'a [String],
    tests: &'a [(String, Vector)],
    /// Those of the vector that is under way.
    letters: Vec<Option<char>>,
    vectors: Vec<Vector>,
}

impl Reader<'_> {
    /// The condition that a text starts by giving a value to, and what follows its `=` or `:`.
    fn label<'t>(&self, text: &'t str) -> Option<(usize, &'t str)> {
        let longest = |is_same: fn(&char, &char) -> bool| {
            let after = |(condition, name): (usize, &String)| {
                let mut wanted = name.chars().filter(|c| !c.is_whitespace());
                let rest = wanted.try_fold(text, |rest, own| {
                    rest.trim_start().strip_prefix(|c: char| is_same(&c, &own))
                })?;
                Some((condition, rest.trim_start().strip_prefix(['=', ':'])?))
            };
            self.conditions.iter().enumerate().filter_map(after).min_by_key(|(_, rest)| rest.len())
        };
        longest(char::eq).or_else(|| longest(char::eq_ignore_ascii_case))
    }

    fn take(&mut self, word: &str, labelled: Option<usize>) -> Result<(), String> {
        let word = word.trim_end_matches('.');
        // The first condition is never skipped, so a dash before a vector only sets it apart.
        let is_apart = self.is_between_vectors() && labelled.is_none();
        let is_filler = ["", "and", "vs"].iter().any(|filler| word.eq_ignore_ascii_case(filler));
        if is_filler || is_apart && word.trim_matches(DASHES).is_empty() {
            return Ok(());
        }
        if is_apart && let Some(vector) = self.whole(word)? {
            self.vectors.push(vector);
            return Ok(());
        }
        let letters = read_truth(word).map_or(word, |truth| if truth { "T" } else { "F" });
        let (length, free) =
            (letters.chars().count(), self.letters.iter().filter(|letter| letter.is_none()).count());
        if length <= free && Vector::read(letters, length).is_some() {
            return letters.chars().try_for_each(|letter| self.put(letter, labelled.filter(|_| length == 1)));
        }
        let so_far = || self.letters.iter().flatten().copied().chain(word.chars()).collect::<String>();
        let parts = word
            .split(DASHES)
            .map(|part| self.whole(part)?.filter(|_| is_apart).ok_or_else(|| self.not_a_vector(&so_far())));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        self.vectors.extend(parts);
        Ok(())
    }

    /// A test's name, or a letter for each condition.
    fn whole(&self, word: &str) -> Result<Option<Vector>, String> {
        let mut named = self.tests.iter().filter(|(name, _)| name.eq_ignore_ascii_case(word));
        match (named.next(), named.next()) {
            (Some((name, _)), Some(_)) => {
                Err(format!("{name} reaches the decision with more than one vector"))
            }
            (Some((_, vector)), None) => Ok(Some(*vector)),
            (None, _) => Ok(Vector::read(word, self.conditions.len())),
        }
    }

    fn put(&mut self, letter: char, labelled: Option<usize>) -> Result<(), String> {
        let condition = labelled.unwrap_or(self.letters.iter().take_while(|letter| letter.is_some()).count());
        if self.letters[condition].replace(letter).is_some() {
            return Err(format!("{} has two values in one test", self.conditions[condition]));
        }
        if let Some(letters) = self.letters.iter().copied().collect::<Option<String>>() {
            self.vectors.extend(Vector::read(&letters, self.conditions.len()));
            self.letters.fill(None);
        }
        Ok(())
    }

    fn is_between_vectors(&self) -> bool {
        self.letters.iter().all(Option::is_none)
    }

    fn not_a_vector(&self, text: &str) -> String {
        format!(
            "`{}` is not a T or an F for each of {}",
            words::shorten(text.trim(), 30),
            words::and(self.conditions)
        )
    }
}
