//! Test vectors as people write them: `TFT`, `1 0 1`, `(true, false, true)`, `b=F a=T c=T` or `T2`.

use crate::base::words;
use crate::notation::names::Names;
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

/// What a text is meant to hold, which decides what a dash or an arrow in it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// One test of a file, whose outcome is for the caller to check.
    Test,
    /// `T1-T3` is two tests.
    Pairs,
    /// `T1-T3` is three.
    Set,
}

/// The vectors in a text, of which there is at least one. The name of one of `tests` stands for its vector.
pub fn read_vectors(
    written: &str,
    conditions: &[String],
    tests: &[(String, Vector)],
    wanted: Wanted,
) -> Result<Vec<Vector>, String> {
    let is_separator = |c: char| c.is_whitespace() || ",;:=|{}[]()<>⟨⟩\"'“”‘’`/↔→⇒⇔&".contains(c);
    // Between angle brackets, `->` is a skipped condition and the closing bracket.
    let text = written.replace("<->", " ").replace("=>", "→");
    let text = if text.contains('<') { text } else { text.replace("->", "→") };
    let letters = vec![None; conditions.len()];
    let mut reader = Reader {
        written,
        conditions,
        tests,
        wanted,
        letters,
        vectors: vec![],
        last: Last::Other,
        is_chain: false,
    };
    let (mut rest, mut labelled) = (text.trim_start(), None);
    while let Some(first) = rest.chars().next() {
        if let Some((condition, after)) = reader.label(rest) {
            (labelled, rest) = (Some(condition), after);
        } else if is_separator(first) {
            reader.pass(first);
            rest = &rest[first.len_utf8()..];
        } else {
            let word;
            (word, rest) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
            reader.is_chain |= matches!(reader.last, Last::Dash(_)) && rest.trim_start().starts_with(DASHES);
            // In `TTF → T F F`, what follows the arrow is a vector and not an outcome.
            let next = rest.split(is_separator).find(|word| !word.is_empty());
            if read_truth(word).and(next.and_then(read_truth)).is_some() {
                reader.last = Last::Other;
            }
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
        Err(reader.not_a_vector(written))
    }
}

/// What has just been read.
#[derive(Clone, Copy)]
enum Last<'a> {
    /// A whole vector in one word, or a test's name.
    Whole(&'a str),
    /// That, and then a dash.
    Dash(&'a str),
    /// That, and then an arrow or a bracket, as before an outcome.
    Arrow,
    Other,
}

struct Reader<'a> {
    written: &'a str,
    wanted: Wanted,
    last: Last<'a>,
    /// Whether dashes join more than two words here, which makes them a list.
    is_chain: bool,
    conditions: &'a [String],
    tests: &'a [(String, Vector)],
    /// Those of the vector that is under way.
    letters: Vec<Option<char>>,
    vectors: Vec<Vector>,
}

impl<'a> Reader<'a> {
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

    fn pass(&mut self, separator: char) {
        self.is_chain = false;
        self.last = match self.last {
            Last::Whole(_) | Last::Arrow if "→⇒(".contains(separator) => Last::Arrow,
            _ => Last::Other,
        };
    }

    fn take(&mut self, word: &'a str, labelled: Option<usize>) -> Result<(), String> {
        let (word, last) = (word.trim_end_matches('.'), std::mem::replace(&mut self.last, Last::Other));
        // The first condition is never skipped, so a dash before a vector only sets it apart.
        let is_apart = self.is_between_vectors() && labelled.is_none();
        let is_outcome = matches!(last, Last::Arrow)
            && self.wanted != Wanted::Test
            && self.conditions.len() > 1
            && read_truth(word).is_some();
        if is_outcome || ["", "and", "vs"].iter().any(|filler| word.eq_ignore_ascii_case(filler)) {
            return Ok(());
        }
        if is_apart && word.trim_matches(DASHES).is_empty() {
            if let Last::Whole(before) = last {
                self.last = Last::Dash(before);
            }
            return Ok(());
        }
        if is_apart && let Some(vector) = self.whole(word)? {
            if let Last::Dash(before) = last
                && !self.is_chain
            {
                self.add_between(before, word)?;
            }
            self.vectors.push(vector);
            self.last = Last::Whole(word);
            return Ok(());
        }
        let letters = read_truth(word).map_or(word, |truth| if truth { "T" } else { "F" });
        let (length, free) =
            (letters.chars().count(), self.letters.iter().filter(|letter| letter.is_none()).count());
        if length <= free && Vector::read(letters, length).is_some() {
            return letters.chars().try_for_each(|letter| self.put(letter, labelled.filter(|_| length == 1)));
        }
        let parts: Vec<&str> = word.split(DASHES).collect();
        for part in &parts {
            let vector = self.whole(part)?.filter(|_| is_apart);
            self.vectors
                .push(vector.ok_or_else(|| self.not_a_vector(if is_apart { word } else { self.written }))?);
        }
        // More than two are only a list.
        if let [first, last] = parts[..] { self.add_between(first, last) } else { Ok(()) }
    }

    /// Adds the tests inside a range, where its ends are names.
    fn add_between(&mut self, first: &str, last: &str) -> Result<(), String> {
        let names = Names::new(self.tests.iter().map(|(name, _)| name));
        let ends = names.find(first).zip(names.find(last)).filter(|_| self.wanted == Wanted::Set);
        for inside in ends.map_or(Ok(vec![]), |(first, last)| names.between(first, last))? {
            self.vectors.extend(self.whole(&names[inside])?);
        }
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
