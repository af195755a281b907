//! SemSeed: seeding bugs that imitate past fixes.
//!
//! After Patra and Pradel, "Semantic Bug Seeding: A Learning-Based Approach for Creating Realistic
//! Bugs". Their tool reads JavaScript, and this reads Python.

pub mod matching;
pub mod mining;
pub mod pattern;
pub mod training;
pub mod vectors;

use crate::base::work::{Cancelled, Progress};
use crate::python::fragments::{Outline, WordKind};
use indexmap::IndexMap;
use matching::Match;
use pattern::Pattern;
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;
use vectors::{Ranking, Vectors, settle};

pub const DEFAULT_THRESHOLD: f64 = 0.2;
pub const MOST_FIXES: usize = 2000;
pub const MOST_BUGS: usize = 500_000;
/// Of all the seeded lines together.
const MOST_BYTES: usize = 200_000_000;
/// For all the cosines together.
const MOST_MULTIPLICATIONS: usize = 12_000_000_000;
/// Reaching a vector and ranking it costs about as much as this many multiplications.
const OVERHEAD: usize = 32;
const ANALOGIES_AT_ONCE: usize = 32;
const VECTORS_AT_ONCE: usize = 32;

crate::named_choices! {
    /// Where the tokens that may fill an unbound placeholder come from.
    Scope { All "all" File "file" Function "function" }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TooLarge {
    Matches,
    Bugs,
    Analogies,
    Cancelled,
}

impl From<Cancelled> for TooLarge {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub struct Seeder {
    pub code: Outline,
    /// The first line of each file in the code, in order. With none, it is one file.
    pub file_starts: Vec<usize>,
    pub patterns: Vec<Pattern>,
    pub vectors: Vectors,
    pub threshold: f64,
    /// K, the number of tokens tried in each unbound placeholder.
    pub candidates: usize,
    pub scope: Scope,
}

/// A match, and what becomes of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub at: Match,
    pub similarity: f64,
    /// At or above the threshold, the tokens for each unbound placeholder, nearest first.
    pub choices: Option<Choices>,
}

pub type Choices = Vec<Vec<usize>>;

/// Other text for some bytes of the code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bug {
    pub span: Range<usize>,
    pub text: String,
}

/// An unbound token, each position's token in the fix and in the code, and the candidates.
struct Analogy<'a> {
    unbound: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
    pool: &'a [usize],
}

/// How many bugs the choices give.
pub fn combinations(choices: &Choices) -> usize {
    choices.iter().map(Vec::len).fold(1, usize::saturating_mul)
}

impl Site {
    pub fn bug_count(&self) -> usize {
        self.choices.as_ref().map_or(0, combinations)
    }
}

impl Seeder {
    /// The sites of each pattern, by line.
    pub fn seed(&self, progress: &Progress) -> Result<Vec<Vec<Site>>, TooLarge> {
        let shapes: Vec<&str> = self.patterns.iter().map(|pattern| pattern.shapes[0].as_str()).collect();
        let mut sites = vec![];
        for (pattern, found) in self.patterns.iter().zip(matching::matches(&self.code, &shapes)?) {
            progress.check()?;
            let site = |at: Match| {
                let similarity = mean_likeness(&self.likenesses(pattern, &at));
                Site { at, similarity, choices: (similarity >= self.threshold).then(Vec::new) }
            };
            sites.push(found.into_par_iter().map(site).collect());
        }
        self.bind_unbound(&mut sites, progress)?;
        let (mut bugs, mut bytes) = (0_usize, 0_usize);
        for (pattern, site) in self
            .patterns
            .iter()
            .zip(&sites)
            .flat_map(|(pattern, own)| own.iter().map(move |site| (pattern, site)))
        {
            let length = self.code.lines_around(&self.code.span(&site.at.words)).len();
            bugs = bugs.saturating_add(site.bug_count());
            bytes =
                bytes.saturating_add(site.bug_count().saturating_mul(length + pattern.buggy.text().len()));
        }
        if bugs > MOST_BUGS || bytes > MOST_BYTES { Err(TooLarge::Bugs) } else { Ok(sites) }
    }

    /// The token of the code in each bound slot.
    pub fn bound_tokens(&self, pattern: &Pattern, at: &Match) -> Vec<&str> {
        let mut tokens = vec![""; pattern.bound];
        for &(word, slot) in pattern.positions() {
            tokens[slot] = self.code.spelling(at.words.start + word);
        }
        tokens
    }

    /// At each position, the token of the fix and that of the code.
    pub fn pairs<'a>(&'a self, pattern: &'a Pattern, at: &Match) -> Vec<(&'a str, &'a str)> {
        let pair = |&(word, slot): &(usize, usize)| {
            (pattern.slots[slot].token.as_str(), self.code.spelling(at.words.start + word))
        };
        pattern.positions().iter().map(pair).collect()
    }

    pub fn likenesses(&self, pattern: &Pattern, at: &Match) -> Vec<f64> {
        self.pairs(pattern, at).into_iter().map(|(fix, code)| self.vectors.likeness(fix, code)).collect()
    }

    /// The mean of v(unbound) − v(token of the fix) + v(token of the code), over the pairs that have vectors.
    pub fn query(&self, unbound: &str, pairs: &[(&str, &str)]) -> Option<Vec<f64>> {
        let start = self.vectors.of(unbound)?;
        let known: Vec<(&[f64], &[f64])> =
            pairs.iter().filter_map(|(fix, code)| self.vectors.of(fix).zip(self.vectors.of(code))).collect();
        let component = |(axis, start): (usize, &f64)| {
            let shift: f64 = known.iter().map(|(fix, code)| code[axis] - fix[axis]).sum();
            let sum = start + shift / known.len() as f64;
            // What cancels on paper must leave nothing behind, or noise would give it a direction.
            if sum.abs() <= start.abs() * 1e-13 { 0.0 } else { sum }
        };
        (!known.is_empty()).then(|| start.iter().enumerate().map(component).collect())
    }

    /// The tokens of this kind that may fill an unbound placeholder at a match.
    pub fn eligible(&self, pattern: &Pattern, at: &Match, kind: WordKind) -> Vec<usize> {
        let (mut pool, taken) =
            (self.pool(self.surroundings(at), kind), self.taken(&self.pairs(pattern, at)));
        pool.retain(|id| !taken.contains(id));
        pool
    }

    /// The tokens for each unbound placeholder, whatever the threshold says.
    pub fn choose(&self, pattern: &Pattern, at: &Match) -> Choices {
        let choose = |slot: &pattern::Slot| {
            let pool = &self.pool(self.surroundings(at), slot.kind);
            self.solve(&[Analogy { unbound: &slot.token, pairs: self.pairs(pattern, at), pool }])
        };
        pattern.unbound().iter().flat_map(choose).collect()
    }

    /// A bug for each combination of choices. The last placeholder changes fastest.
    pub fn bugs<'a>(
        &'a self,
        pattern: &'a Pattern,
        at: &Match,
        choices: &'a Choices,
    ) -> impl Iterator<Item = Bug> + use<'a> {
        let (span, mut tokens) = (self.code.span(&at.words), self.bound_tokens(pattern, at));
        tokens.resize(pattern.slots.len(), "");
        (0..combinations(choices)).map(move |mut number| {
            for (token, ids) in tokens.iter_mut().rev().zip(choices.iter().rev()) {
                *token = self.vectors.token(ids[number % ids.len()]);
                number /= ids.len();
            }
            Bug { span: span.clone(), text: pattern.renamed(&tokens) }
        })
    }

    /// The line that a bug leaves, without its indentation.
    pub fn line_with(&self, bug: &Bug) -> String {
        self.patched(bug, self.code.lines_around(&bug.span)).trim().into()
    }

    pub fn code_with(&self, bug: &Bug) -> String {
        self.patched(bug, 0..self.code.text.len())
    }

    fn patched(&self, bug: &Bug, within: Range<usize>) -> String {
        let mut text = self.code.text[within.start..bug.span.start].to_string();
        pattern::join(&mut text, &bug.text);
        pattern::join(&mut text, &self.code.text[bug.span.end..within.end]);
        text
    }

    /// Real code repeats itself, so each distinct analogy is worked out once.
    fn bind_unbound(&self, sites: &mut [Vec<Site>], progress: &Progress) -> Result<(), TooLarge> {
        let (mut pools, mut analogies, mut cost) = (HashMap::new(), IndexMap::new(), 0);
        for (pattern, own) in self.patterns.iter().zip(sites.iter_mut()) {
            progress.check()?;
            for Site { at, choices, .. } in own {
                let Some(choices) = choices else { continue };
                for slot in pattern.unbound() {
                    let place = (self.surroundings(at), slot.kind);
                    let pool =
                        pools.entry(place.clone()).or_insert_with(|| self.pool(place.0.clone(), place.1));
                    let entry = analogies.entry((slot.token.as_str(), self.pairs(pattern, at), place));
                    // Holding the question in memory counts too.
                    let vectors = 100 * entry.key().1.len()
                        + if matches!(entry, indexmap::map::Entry::Vacant(_)) { pool.len() } else { 0 };
                    cost += vectors * (self.vectors.dimension() + OVERHEAD);
                    if cost > MOST_MULTIPLICATIONS {
                        return Err(TooLarge::Analogies);
                    }
                    // Until the answers are in, a choice is the number of its analogy.
                    choices.push(vec![entry.index()]);
                    entry.or_insert(());
                }
            }
        }
        let analogies: Vec<Analogy> = analogies
            .into_keys()
            .map(|(unbound, pairs, place)| Analogy { unbound, pairs, pool: &pools[&place] })
            .collect();
        let mut answers: Vec<Vec<usize>> = vec![];
        for batch in analogies.chunks(32 * ANALOGIES_AT_ONCE) {
            progress.report(answers.len(), analogies.len())?;
            answers.par_extend(batch.par_chunks(ANALOGIES_AT_ONCE).flat_map_iter(|some| self.solve(some)));
        }
        for choice in sites.iter_mut().flatten().filter_map(|site| site.choices.as_mut()).flatten() {
            *choice = answers[choice[0]].clone();
        }
        Ok(())
    }

    /// The nearest tokens for each analogy. They take a slice of the pool together, while it is in the cache.
    fn solve(&self, analogies: &[Analogy]) -> Vec<Vec<usize>> {
        let ranking = |Analogy { unbound, pairs, .. }: &Analogy| {
            Some(Ranking::new(self.query(unbound, pairs)?, self.taken(pairs), self.candidates))
        };
        let mut rankings: Vec<Option<Ranking>> = analogies.iter().map(ranking).collect();
        let largest = analogies.iter().map(|analogy| analogy.pool.len()).max().unwrap_or(0);
        for slice in 0..largest.div_ceil(VECTORS_AT_ONCE) {
            for (analogy, ranking) in analogies.iter().zip(&mut rankings) {
                if let Some((ranking, ids)) =
                    ranking.as_mut().zip(analogy.pool.chunks(VECTORS_AT_ONCE).nth(slice))
                {
                    ranking.consider(&self.vectors, ids);
                }
            }
        }
        let ids = |ranking: Option<Ranking>| {
            ranking.into_iter().flat_map(|own| own.best).map(|(id, _)| id).collect()
        };
        rankings.into_iter().map(ids).collect()
    }

    /// The tokens of a match, which cannot fill its unbound placeholders.
    fn taken(&self, pairs: &[(&str, &str)]) -> Vec<usize> {
        pairs.iter().filter_map(|(_, code)| self.vectors.find(code)).collect()
    }

    /// The words that the scope takes in at a match, or `None` where it sets no bounds. Outside
    /// any function, the function's scope is the file.
    fn surroundings(&self, at: &Match) -> Option<Range<usize>> {
        let file = || {
            let next = self.file_starts.partition_point(|&start| start <= at.line);
            let first_word = |file: usize| {
                self.file_starts.get(file).map(|&line| self.code.word_from(self.code.line_start(line)))
            };
            first_word(next.wrapping_sub(1)).unwrap_or(0)..first_word(next).unwrap_or(self.code.words.len())
        };
        match self.scope {
            Scope::All => None,
            Scope::File => Some(file()),
            Scope::Function => Some(self.code.function_around(at.words.start).unwrap_or_else(file)),
        }
    }

    /// In the order of the vectors, which breaks ties.
    fn pool(&self, words: Option<Range<usize>>, kind: WordKind) -> Vec<usize> {
        let mut ids: Vec<usize> = match words {
            Some(words) => words.filter_map(|word| self.vectors.find(self.code.spelling(word))).collect(),
            None => (0..self.vectors.len()).collect(),
        };
        ids.retain(|&id| self.vectors.kind(id) == Some(kind));
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

/// The similarity of a match. One with no identifier or literal is the fixed text itself, and scores 1.
pub fn mean_likeness(likenesses: &[f64]) -> f64 {
    if likenesses.is_empty() { 1.0 } else { settle(likenesses.iter().sum::<f64>() / likenesses.len() as f64) }
}
