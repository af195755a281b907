//! Filling the unbound placeholders: the tokens that stand to the code as the bug's stand to the fix.

use super::matching::Match;
use super::pattern::{Pattern, Slot};
use super::vectors::Shortlist;
use super::{Choices, Scope, Seeder, Site, TooLarge};
use crate::base::work::Progress;
use crate::python::fragments::WordKind;
use indexmap::IndexMap;
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;

/// For all the cosines together.
const MOST_MULTIPLICATIONS: usize = 12_000_000_000;
/// Reaching a vector and ranking it costs about as much as this many multiplications.
const OVERHEAD: usize = 32;
const ANALOGIES_AT_ONCE: usize = 32;
const VECTORS_AT_ONCE: usize = 32;

/// An unbound token, each position's token in the fix and in the code, and the candidates.
struct Analogy<'a> {
    unbound: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
    pool: &'a [usize],
}

impl Seeder {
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
        let choose = |slot: &Slot| {
            let pool = &self.pool(self.surroundings(at), slot.kind);
            self.solve(&[Analogy { unbound: &slot.token, pairs: self.pairs(pattern, at), pool }])
        };
        pattern.unbound().iter().flat_map(choose).collect()
    }

    /// Real code repeats itself, so each distinct analogy is worked out once.
    pub(super) fn bind_unbound(&self, sites: &mut [Vec<Site>], progress: &Progress) -> Result<(), TooLarge> {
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
        let shortlist = |Analogy { unbound, pairs, .. }: &Analogy| {
            Some(Shortlist::new(self.query(unbound, pairs)?, self.taken(pairs), self.candidates))
        };
        let mut shortlists: Vec<Option<Shortlist>> = analogies.iter().map(shortlist).collect();
        let largest = analogies.iter().map(|analogy| analogy.pool.len()).max().unwrap_or(0);
        for slice in 0..largest.div_ceil(VECTORS_AT_ONCE) {
            for (analogy, shortlist) in analogies.iter().zip(&mut shortlists) {
                if let Some((shortlist, ids)) =
                    shortlist.as_mut().zip(analogy.pool.chunks(VECTORS_AT_ONCE).nth(slice))
                {
                    shortlist.consider(&self.vectors, ids);
                }
            }
        }
        let ids = |shortlist: Option<Shortlist>| {
            shortlist.into_iter().flat_map(|own| own.best).map(|(id, _)| id).collect()
        };
        shortlists.into_iter().map(ids).collect()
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
