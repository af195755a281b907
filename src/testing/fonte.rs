//! FONTE (An, Hong, Kim and Yoo, 2023): suspicious statements vote for the commits that shaped
//! them, and the commits' scores guide a bisection. A commit is its index, from the oldest.

use super::amount::Amount;
use super::ranking::{Ranking, Standing};
use std::ops::Range;

/// Nobody adds up more terms than this by hand, and floats are far quicker than fractions.
const MOST_EXACT_TERMS: usize = 5000;

crate::named_choices! {
    /// The rank of statements that tie: the worst of their places, or one place for all of them.
    Ties { Max "max" Dense "dense" }
}

crate::named_choices! {
    /// What a statement's vote comes from: its rank, or its suspiciousness as it stands.
    Voting { Rank "rank" Score "score" }
}

crate::named_choices! {
    /// A commit's score: the sum of its decayed votes, or the highest suspiciousness of its statements.
    Aggregate { Sum "sum" Max "max" }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// Whether a vote is suspiciousness / rank, in place of 1 / rank.
    pub alpha: bool,
    pub ties: Ties,
    pub decay: Amount,
    pub voting: Voting,
    pub aggregate: Aggregate,
}

/// The statements that a failing test executes, and the commits that changed them.
#[derive(Debug, Clone, Default)]
pub struct Election {
    /// Of each voter. All are above 0.
    pub suspiciousness: Ranking,
    /// Each voter's commits, newest first.
    pub histories: Vec<Vec<usize>>,
    /// For each commit.
    pub is_style_only: Vec<bool>,
}

/// The paper's best settings.
impl Default for Settings {
    fn default() -> Self {
        let decay = Amount::ONE / Amount::whole(10);
        Self { alpha: false, ties: Ties::Max, decay, voting: Voting::Rank, aggregate: Aggregate::Sum }
    }
}

impl Settings {
    pub fn rank(&self, standing: Standing) -> usize {
        match self.ties {
            Ties::Max => standing.rank(),
            Ties::Dense => standing.dense,
        }
    }

    pub fn vote(&self, suspiciousness: Amount, rank: usize) -> Amount {
        match self.voting {
            Voting::Score => suspiciousness,
            Voting::Rank if self.alpha => suspiciousness / Amount::whole(rank),
            Voting::Rank => Amount::ONE / Amount::whole(rank),
        }
    }

    pub fn votes(&self, suspiciousness: &Ranking) -> Vec<Amount> {
        let vote = |voter: usize| self.vote(suspiciousness[voter], self.rank(suspiciousness.standing(voter)));
        (0..suspiciousness.len()).map(vote).collect()
    }

    /// The share of a vote that is left at each depth, from 0.
    fn weights(&self) -> impl Iterator<Item = Amount> + use<> {
        let kept = Amount::ONE - self.decay;
        // However deep a commit lies, it must not round to 0 and so leave the search space.
        let floor = Amount::Real(if kept.is_positive() { 1e-280 } else { 0.0 });
        std::iter::successors(Some(Amount::ONE), move |&weight| Some((weight * kept).max(floor)))
    }
}

impl Election {
    /// The commits that a voter votes for. A commit's place here is its depth.
    pub fn ballot(&self, voter: usize) -> impl Iterator<Item = usize> {
        self.histories[voter].iter().copied().filter(|&commit| !self.is_style_only[commit])
    }

    /// The voters that vote for a commit, each with the commit's depth.
    pub fn voters_of(&self, commit: usize) -> impl Iterator<Item = (usize, usize)> {
        let depth = move |voter: usize| Some((voter, self.ballot(voter).position(|other| other == commit)?));
        (0..self.histories.len()).filter_map(depth)
    }

    /// The commits that changed a voter, oldest first.
    pub fn touched(&self) -> Vec<usize> {
        let mut is_touched = vec![false; self.is_style_only.len()];
        self.histories.iter().flatten().for_each(|&commit| is_touched[commit] = true);
        (0..is_touched.len()).filter(|&commit| is_touched[commit]).collect()
    }

    /// The same with no commit taken to be style-only.
    pub fn unfiltered(&self) -> Self {
        Self { is_style_only: vec![false; self.is_style_only.len()], ..self.clone() }
    }

    /// Every commit's score.
    pub fn scores(&self, settings: &Settings) -> Ranking {
        Ranking::new(self.tally(&settings.votes(&self.suspiciousness), settings))
    }

    /// Every commit's score, from these votes.
    pub fn tally(&self, votes: &[Amount], settings: &Settings) -> Vec<Amount> {
        let deepest = self.histories.iter().map(Vec::len).max().unwrap_or(0);
        let counted = as_one_of(self.histories.iter().map(Vec::len).sum());
        let weights: Vec<Amount> = settings.weights().take(deepest).map(counted).collect();
        let mut scores = vec![Amount::ZERO; self.is_style_only.len()];
        for (voter, vote) in votes.iter().copied().map(counted).enumerate() {
            for (commit, &weight) in self.ballot(voter).zip(&weights) {
                scores[commit] = match settings.aggregate {
                    Aggregate::Sum => scores[commit] + vote * weight,
                    Aggregate::Max => scores[commit].max(self.suspiciousness[voter]),
                };
            }
        }
        scores
    }
}

/// Makes an amount ready to be added up among this many terms.
fn as_one_of(terms: usize) -> impl Fn(Amount) -> Amount + Copy {
    move |amount| if terms <= MOST_EXACT_TERMS { amount } else { Amount::Real(amount.float()) }
}

/// The commits that score above 0, newest first.
pub fn search_space(scores: &[Amount]) -> Vec<usize> {
    (0..scores.len()).rev().filter(|&commit| scores[commit].is_positive()).collect()
}

/// A commit outside the search space has no rank.
pub fn commit_rank(scores: &Ranking, commit: usize) -> Option<usize> {
    scores[commit].is_positive().then(|| scores.rank(commit))
}

/// A search for the first bad commit in a list that runs from the newest, which is taken to be bad.
#[derive(Debug, Clone)]
pub struct Bisection {
    pub listed: Vec<usize>,
    /// The weight of each listed commit. Standard bisection has none.
    weights: Vec<Amount>,
    /// From the place of the oldest commit known to be bad, up to that of the newest known to be good.
    pub suspects: Range<usize>,
}

impl Bisection {
    pub fn standard(commits: usize) -> Self {
        Self::over((0..commits).rev().collect())
    }

    /// Standard bisection over some of the commits, newest first.
    pub fn over(listed: Vec<usize>) -> Self {
        Self { weights: vec![], suspects: 0..listed.len(), listed }
    }

    pub fn weighted(scores: &[Amount]) -> Self {
        let listed = search_space(scores);
        let weights = listed.iter().map(|&commit| scores[commit]).map(as_one_of(listed.len())).collect();
        Self { weights, ..Self::over(listed) }
    }

    /// The places that are worth testing. When there are none, the search is over.
    pub fn open(&self) -> Range<usize> {
        self.suspects.start + 1..self.suspects.end
    }

    pub fn weight(&self, place: usize) -> Amount {
        self.weights[place]
    }

    /// The weight of the suspects newer than a place, and that of the others.
    pub fn sides(&self, place: usize) -> [Amount; 2] {
        [self.suspects.start..place, place..self.suspects.end]
            .map(|side| self.weights[side].iter().copied().sum())
    }

    /// The places that split the suspects most evenly, the newer first.
    pub fn best(&self) -> Vec<usize> {
        let open = self.open();
        if open.is_empty() {
            return vec![];
        } else if self.weights.is_empty() {
            return vec![self.suspects.start.midpoint(self.suspects.end)];
        }
        // The newer side only grows, so the best split is next to where it passes half of the weight.
        let half = self.sides(self.suspects.start)[1] / Amount::whole(2);
        let mut newer = Amount::ZERO;
        let passes_half = |&place: &usize| {
            newer = newer + self.weights[place - 1];
            newer.compare(half).is_ge()
        };
        match open.clone().find(passes_half) {
            None => vec![open.end - 1],
            Some(place) if place == open.start => vec![place],
            Some(place) => match self.sides(place - 1)[1].compare(self.sides(place)[0]) {
                std::cmp::Ordering::Less => vec![place - 1],
                std::cmp::Ordering::Equal => vec![place - 1, place],
                std::cmp::Ordering::Greater => vec![place],
            },
        }
    }

    /// The place of a commit, if it is worth testing.
    pub fn place_of(&self, commit: usize) -> Option<usize> {
        self.open().find(|&place| self.listed[place] == commit)
    }

    /// The culprit and every newer commit test bad.
    pub fn test(&mut self, place: usize, culprit: usize) {
        if self.listed[place] >= culprit { self.suspects.start = place } else { self.suspects.end = place }
    }

    /// Goes on to the end, and gives the commits that it tests.
    pub fn finish(&mut self, culprit: usize) -> Vec<usize> {
        let next = || {
            let place = *self.best().first()?;
            self.test(place, culprit);
            Some(self.listed[place])
        };
        std::iter::from_fn(next).collect()
    }

    /// Tests these commits, and gives the suspects before the first test and after each.
    pub fn replay(&mut self, tested: &[usize], culprit: usize) -> Vec<Range<usize>> {
        let mut suspects = vec![self.suspects.clone()];
        for &commit in tested {
            self.place_of(commit).into_iter().for_each(|place| self.test(place, culprit));
            suspects.push(self.suspects.clone());
        }
        suspects
    }

    /// The oldest commit that is held to be bad.
    pub fn blamed(&self) -> Option<usize> {
        self.listed.get(self.suspects.start).copied()
    }
}
