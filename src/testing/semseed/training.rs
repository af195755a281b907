//! Learning token vectors from code, with fastText's skip-gram model.

use super::vectors::Vectors;
use crate::python::fragments::Outline;
use fasttext::FastText;
use fasttext::args::Args;
use std::io::Write;

const DIMENSION: usize = 32;
/// Training reads about this many tokens, over as many passes as that takes.
const TOKENS_READ: usize = 2_000_000;
const MOST_PASSES: usize = 50;
/// A longer string is prose, which no other place repeats.
const LONGEST_TOKEN: usize = 40;

/// Code as fastText reads it: a line of words for each line.
#[derive(Default)]
pub struct Corpus {
    text: String,
    tokens: usize,
}

impl Corpus {
    /// A corpus that is full takes no more.
    pub fn add(&mut self, code: &Outline) {
        let mut end = 0;
        for (word, span) in
            code.words.iter().map(|word| &word.span).enumerate().take(TOKENS_READ - self.tokens)
        {
            self.text.push(if end == 0 || code.text[end..span.start].contains('\n') { '\n' } else { ' ' });
            self.text += &as_word(code.spelling(word)).unwrap_or_else(|| "'…'".into());
            (end, self.tokens) = (span.end, self.tokens + 1);
        }
    }

    /// Over all the passes.
    pub fn tokens_read(&self) -> usize {
        self.tokens * self.passes()
    }

    fn passes(&self) -> usize {
        (TOKENS_READ / self.tokens.max(1)).min(MOST_PASSES)
    }

    /// Vectors for these tokens. fastText builds one from the pieces of a word, so a token that the
    /// code no longer has gets one too.
    pub fn train(&self, tokens: &[&str]) -> Result<Vectors, String> {
        let mut file = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
        writeln!(file, "{}", self.text.trim_start()).map_err(|error| error.to_string())?;
        let model = FastText::train(Args {
            input: file.path().into(),
            dim: DIMENSION as i32,
            epoch: self.passes() as i32,
            min_count: 1,
            bucket: 200_000,
            // The default, made for billions of words, would drop most of a small corpus.
            t: 1e-3,
            // No token starts with a space, so none is taken for a label.
            label: " ".into(),
            // More threads would give other vectors each time.
            thread: 1,
            verbose: 0,
            ..Args::default()
        })
        .map_err(|error| error.to_string())?;
        let learnt: Vec<(&str, Vec<f32>)> = tokens
            .iter()
            .filter_map(|&token| Some((token, model.get_word_vector(&as_word(token)?))))
            .collect();
        // Trained on little text, all vectors lean one way and every cosine is high. Taking away
        // their mean leaves what tells them apart.
        let mean = |axis: usize| {
            learnt.iter().map(|(_, vector)| f64::from(vector[axis])).sum::<f64>() / learnt.len() as f64
        };
        let (mean, mut vectors): (Vec<f64>, _) = ((0..DIMENSION).map(mean).collect(), Vectors::default());
        for (token, vector) in &learnt {
            let centred: Vec<f64> = vector
                .iter()
                .zip(&mean)
                .map(|(&own, mean)| ((f64::from(own) - mean) * 1e3).round() / 1e3 + 0.0)
                .collect();
            vectors.add(token, &centred).map_err(|flaw| flaw.cause)?;
        }
        Ok(vectors)
    }
}

fn as_word(token: &str) -> Option<String> {
    let is_short = token.chars().nth(LONGEST_TOKEN).is_none() && !token.contains('\n');
    is_short.then(|| token.replace(|c: char| c.is_whitespace() || c.is_control(), "␣"))
}
