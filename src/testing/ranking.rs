//! Scores in order from the highest, with their ties.

use super::amount::Amount;

/// It reads as the list of scores that it was made from.
#[derive(Debug, Clone, Default)]
pub struct Ranking {
    scores: Vec<Amount>,
    order: Vec<usize>,
    standings: Vec<Standing>,
}

/// Where one score stands among the others.
#[derive(Debug, Clone, Copy, Default)]
pub struct Standing {
    pub higher: usize,
    /// With itself.
    pub tied: usize,
    pub lower: usize,
    /// How many distinct scores are at least as high.
    pub dense: usize,
}

impl Standing {
    /// The highest is 1, and a tie takes the worst of its places.
    pub fn rank(self) -> usize {
        self.higher + self.tied
    }
}

impl Ranking {
    pub fn new(scores: Vec<Amount>) -> Self {
        // Amounts that differ only by rounding are equal, which is no total order to sort by.
        let floats: Vec<f64> = scores.iter().map(|score| score.float()).collect();
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| {
            floats[b].total_cmp(&floats[a]).then_with(|| scores[b].fraction().cmp(&scores[a].fraction()))
        });
        let (mut standings, mut higher) = (vec![Standing::default(); scores.len()], 0);
        for (dense, tie) in (1..).zip(order.chunk_by_mut(|&a, &b| scores[a] == scores[b])) {
            tie.sort_unstable();
            let standing =
                Standing { higher, tied: tie.len(), lower: scores.len() - higher - tie.len(), dense };
            tie.iter().for_each(|&index| standings[index] = standing);
            higher += tie.len();
        }
        Self { scores, order, standings }
    }

    pub fn standing(&self, index: usize) -> Standing {
        self.standings[index]
    }

    pub fn rank(&self, index: usize) -> usize {
        self.standings[index].rank()
    }

    /// The indices from the highest score down, ties in their own order.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Those that share the highest score.
    pub fn leaders(&self) -> &[usize] {
        &self.order[..self.order.first().map_or(0, |&first| self.rank(first))]
    }

    pub fn highest(&self) -> Amount {
        self.order.first().map_or(Amount::ZERO, |&first| self[first])
    }

    /// The first `most` and any others that must be kept, by index.
    pub fn leading(&self, most: usize, is_kept: impl Fn(usize) -> bool) -> Vec<usize> {
        let (first, rest) = self.order.split_at(most.min(self.len()));
        let mut leading: Vec<usize> =
            first.iter().chain(rest.iter().filter(|&&index| is_kept(index))).copied().collect();
        leading.sort_unstable();
        leading
    }
}

impl std::ops::Deref for Ranking {
    type Target = [Amount];

    fn deref(&self) -> &[Amount] {
        &self.scores
    }
}

impl FromIterator<Amount> for Ranking {
    fn from_iter<I: IntoIterator<Item = Amount>>(scores: I) -> Self {
        Self::new(scores.into_iter().collect())
    }
}
