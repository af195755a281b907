//! Ordering tests for early coverage, laid out to score an order in about a microsecond.

use crate::base::bits::BitMatrix;
use crate::search::problem::{Problem, Space};
use multiversion::multiversion;

/// As many columns as a processor's vector registers can work on without spilling.
const WORDS: usize = 8;
const BLOCK: usize = 16;
/// The rows of a larger matrix come from beyond the processor's nearer caches.
const CACHED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Strip([u64; WORDS]);

pub struct Prioritisation {
    space: Space,
    /// For each strip of columns, what each test misses and then what any test covers.
    strips: Vec<Strip>,
    coverable: usize,
    columns: usize,
    /// How many rows of the strips it takes to cover everything, in the order of the file.
    rows_needed: usize,
}

impl Prioritisation {
    pub fn new(coverage: &BitMatrix) -> Self {
        let tests = coverage.rows();
        let mut strips = vec![Strip::default(); coverage.stride().div_ceil(WORDS) * (tests + 1)];
        for test in 0..tests {
            for (rows, words) in strips.chunks_mut(tests + 1).zip(coverage.row(test).chunks(WORDS)) {
                rows[test].0[..words.len()].copy_from_slice(words);
                rows[tests] = rows[tests].with(&rows[test], |a, b| a | b);
                rows[test].0 = rows[test].0.map(|word| !word);
            }
        }
        let coverable = strips.chunks(tests + 1).map(|rows| rows[tests].count()).sum();
        let needed = |rows: &[Strip]| {
            let mut waiting = rows[tests];
            let is_done = |row: &Strip| {
                waiting = waiting.with(row, |a, b| a & b);
                waiting.count() == 0
            };
            rows[..tests].iter().position(is_done).unwrap_or(tests)
        };
        let rows_needed = strips.chunks(tests + 1).map(needed).sum();
        Self { space: Space::Permutation(tests), strips, coverable, columns: coverage.columns(), rows_needed }
    }
}

impl Problem for Prioritisation {
    fn space(&self) -> &Space {
        &self.space
    }

    fn effort(&self) -> usize {
        self.rows_needed * if size_of_val(&self.strips[..]) <= CACHED_BYTES { 9 } else { 25 } / 10
    }

    fn fitness(&self, order: &[u32]) -> Result<f64, String> {
        Ok((order.len() * self.coverable - total_waiting(&self.strips, order)) as f64
            / (order.len() * self.columns) as f64)
    }
}

/// The number of coverable columns still waiting after each test, summed over the tests.
///
/// Counting bits after every test would dominate, so each column's wait is kept in binary across
/// four planes. The waiting set only shrinks, so bit `j` of a wait is the exclusive or of that set
/// after every `2^j`th test.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512vpopcntdq+popcnt",
    "x86_64+avx512f+avx512vl+popcnt",
    "x86_64+avx2+popcnt"
))]
fn total_waiting(strips: &[Strip], order: &[u32]) -> usize {
    let (blocks, tail) = order.as_chunks::<BLOCK>();
    let mut total = 0;
    for rows in strips.chunks_exact(order.len() + 1) {
        let (mut waiting, mut planes) = (rows[order.len()], [Strip::default(); 4]);
        for block in blocks {
            for quarter in 0..4 {
                for step in 0..4 {
                    waiting = waiting.with(&rows[block[4 * quarter + step] as usize], |a, b| a & b);
                    planes[0] = planes[0].with(&waiting, |a, b| a ^ b);
                    if step % 2 == 1 {
                        planes[1] = planes[1].with(&waiting, |a, b| a ^ b);
                    }
                }
                planes[2] = planes[2].with(&waiting, |a, b| a ^ b);
                if quarter % 2 == 1 {
                    planes[3] = planes[3].with(&waiting, |a, b| a ^ b);
                }
            }
            match waiting.count() {
                0 => break,
                left => total += BLOCK * left,
            }
        }
        total += planes[0].count() + 2 * planes[1].count() + 4 * planes[2].count() + 8 * planes[3].count();
        for &test in if waiting.count() == 0 { &[] } else { tail } {
            waiting = waiting.with(&rows[test as usize], |a, b| a & b);
            total += waiting.count();
        }
    }
    total
}

impl Strip {
    #[inline(always)]
    fn with(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for at in 0..WORDS {
            self.0[at] = combine(self.0[at], other.0[at]);
        }
        self
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}
