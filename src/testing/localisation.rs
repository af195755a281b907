//! Spectrum-based fault localisation: how suspicious each statement is, given which tests fail.

use super::amount::Amount;
use super::coverage::Coverage;
use super::ranking::Ranking;
use crate::base::bits::BitMatrix;
use std::cmp::Ordering;

crate::named_choices! {
    /// A formula for suspiciousness.
    Formula { Tarantula "tarantula" Ochiai "ochiai" Op2 "op2" Jaccard "jaccard" DStar "dstar" }
}

/// How many tests execute a statement (`e`) or do not (`n`), and fail (`f`) or pass (`p`).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Spectrum {
    pub ef: usize,
    pub ep: usize,
    pub nf: usize,
    pub np: usize,
}

/// A fraction or the square root of one, so that two scores of one formula compare exactly.
#[derive(Debug, Clone, Copy)]
pub struct Suspicion {
    numerator: i128,
    /// 0 for infinity.
    denominator: i128,
    is_root: bool,
}

/// Which tests execute which statements, as a row for each test, and which tests fail.
pub fn executions(coverage: &Coverage) -> (BitMatrix, Vec<bool>) {
    let mut matrix = BitMatrix::new(coverage.traces.len(), coverage.statements.len());
    for (test, trace) in coverage.traces.iter().enumerate() {
        trace.executed.iter().for_each(|&statement| matrix.set(test, statement, true));
    }
    (matrix, coverage.traces.iter().map(|trace| !trace.result.passes).collect())
}

/// The spectrum of each column. `fails` has an entry for each row.
pub fn spectra(matrix: &BitMatrix, fails: &[bool]) -> Vec<Spectrum> {
    let mut executed = [(); 2].map(|()| vec![0; matrix.columns()]);
    for (test, &fails) in fails.iter().enumerate() {
        let counts = &mut executed[usize::from(fails)];
        matrix.hits(test).for_each(|statement| counts[statement] += 1);
    }
    let failing = fails.iter().filter(|&&fails| fails).count();
    let (passing, [by_passing, by_failing]) = (fails.len() - failing, executed);
    let spectrum = |(ef, ep)| Spectrum { ef, ep, nf: failing - ef, np: passing - ep };
    by_failing.into_iter().zip(by_passing).map(spectrum).collect()
}

impl Spectrum {
    pub fn failing(self) -> usize {
        self.ef + self.nf
    }

    pub fn passing(self) -> usize {
        self.ep + self.np
    }
}

impl Formula {
    /// 0/0 is 0, and anything else over 0 is infinite.
    pub fn score(self, spectrum: Spectrum) -> Suspicion {
        let [ef, ep, nf, np] =
            [spectrum.ef, spectrum.ep, spectrum.nf, spectrum.np].map(|count| count as i128);
        let (failing, passing) = (ef + nf, ep + np);
        let (numerator, denominator) = match self {
            // With no passing test ep/P is 0/0, which 0/1 stands in for. The same goes for ef/F.
            Self::Tarantula => (ef * passing.max(1), ef * passing.max(1) + ep * failing.max(1)),
            Self::Ochiai => (ef * ef, failing * (ef + ep)),
            Self::Op2 => (ef * (passing + 1) - ep, passing + 1),
            Self::Jaccard => (ef, failing + ep),
            Self::DStar => (ef * ef, ep + nf),
        };
        let denominator = if numerator == 0 { 1 } else { denominator };
        Suspicion { numerator, denominator, is_root: self == Self::Ochiai }
    }

    pub fn ranking(self, spectra: &[Spectrum]) -> Ranking {
        spectra.iter().map(|&spectrum| self.score(spectrum).amount()).collect()
    }
}

impl Suspicion {
    pub fn float(self) -> f64 {
        let fraction = self.numerator as f64 / self.denominator as f64;
        if self.is_root { fraction.sqrt() } else { fraction }
    }

    /// Exact, unless it is infinite or irrational.
    pub fn amount(self) -> Amount {
        // √(a/b) = √(ab)/b.
        let product = self.numerator * self.denominator;
        let numerator = if self.is_root { product.isqrt() } else { self.numerator };
        if self.denominator == 0 || (self.is_root && numerator * numerator != product) {
            return Amount::Real(self.float());
        }
        Amount::Exact(num_rational::Ratio::new(numerator, self.denominator))
    }
}

impl Ord for Suspicion {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numerator * other.denominator).cmp(&(other.numerator * self.denominator))
    }
}

impl PartialOrd for Suspicion {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Suspicion {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Suspicion {}
