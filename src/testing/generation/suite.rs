//! A suite for every branch: one search for each, which keeps whatever else it covers on the way.

use super::Branch;
use super::approach::Approach;
use super::objective::{Aim, Harness, OUT_OF_STEPS, Objective, SEARCH_STEPS};
use crate::testing::domain::Argument;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Campaign {
    pub tests: Vec<Find>,
    /// For each branch that is covered, the test that first took it.
    pub covered: IndexMap<Branch, usize>,
    /// The evaluations spent on each branch that had a search of its own.
    pub spent: IndexMap<Branch, usize>,
    /// Whether the limit on steps ended it before the evaluations did.
    pub is_cut_short: bool,
}

pub struct Find {
    pub input: Vec<Argument>,
    /// The target of the search that came across it.
    pub sought: Branch,
}

pub struct Funds {
    pub evaluations: usize,
    /// The fewest with which a search can start.
    pub least: usize,
}

impl Campaign {
    /// Each open branch gets an equal part of what is left, so an infeasible one cannot starve the
    /// others. `search` is given the objective, its evaluations and those that are spent so far.
    pub fn run(
        harness: &Arc<Harness>,
        (text, branches): (&str, &[Branch]),
        funds: &Funds,
        mut search: impl FnMut(Arc<Objective>, usize, usize) -> Result<(), String>,
    ) -> Result<Self, String> {
        let (mut campaign, mut steps, encoding) = (Self::default(), SEARCH_STEPS, &harness.encoding);
        let mut approaches = HashMap::new();
        for &sought in branches.iter().cycle() {
            let (open, done) = (branches.len() - campaign.covered.len(), campaign.evaluations());
            let left = funds.evaluations.saturating_sub(done);
            if open == 0 || left < funds.least || campaign.is_cut_short {
                break;
            } else if campaign.covered.contains_key(&sought) {
                continue;
            }
            let approach = approaches.entry(sought).or_insert_with(|| {
                let mut approach = Approach::to(sought, &harness.module, text, &encoding.domain.function);
                // Nothing draws its graph, and there is one for each branch.
                approach.home = None;
                Arc::new(approach)
            });
            let objective = Arc::new(Objective::new(harness, Aim::Branch(approach.clone()), steps));
            match search(objective.clone(), (left / open).max(funds.least), done) {
                Err(cause) if cause == OUT_OF_STEPS => campaign.is_cut_short = true,
                other => other?,
            }
            let mut notes = objective.close();
            steps = notes.steps_left;
            *campaign.spent.entry(sought).or_default() += notes.tried.len() / encoding.genes.len();
            notes.firsts.retain(|branch, _| !campaign.covered.contains_key(branch));
            let genomes: IndexSet<_> = notes.firsts.values().collect();
            for (branch, genome) in &notes.firsts {
                let test = campaign.tests.len() + genomes.get_index_of(genome).unwrap_or(0);
                campaign.covered.insert(*branch, test);
            }
            campaign
                .tests
                .extend(genomes.iter().map(|genome| Find { input: encoding.input(genome), sought }));
        }
        Ok(campaign)
    }

    pub fn evaluations(&self) -> usize {
        self.spent.values().sum()
    }
}
