//! Search-based test generation: how near an input comes to a branch, as a fitness to minimise.

pub mod approach;
pub mod distance;
pub mod encoding;
pub mod objective;
pub mod pytest;
pub mod suite;
pub mod watch;

use crate::python::{DecisionSite, Module};

/// One outcome of a decision, by its index in the module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Branch {
    pub decision: usize,
    pub outcome: bool,
}

/// The names of a module's decisions, as in coverage.
pub struct Decisions {
    /// By index in the module.
    pub names: Vec<String>,
    /// In source order, true before false.
    pub branches: Vec<Branch>,
}

impl Decisions {
    pub fn of(module: &Module) -> Self {
        let mut order: Vec<usize> = (0..module.decisions.len()).collect();
        order.sort_by_key(|&site| module.decisions[site].offset);
        let sites: Vec<DecisionSite> = order.iter().map(|&site| module.decisions[site].clone()).collect();
        let mut names = vec![String::new(); order.len()];
        order
            .iter()
            .zip(super::coverage::name_decisions(sites))
            .for_each(|(&at, (name, _))| names[at] = name);
        let both = |&decision: &usize| [true, false].map(|outcome| Branch { decision, outcome });
        Self { names, branches: order.iter().flat_map(both).collect() }
    }

    /// `D3 true`
    pub fn name(&self, branch: Branch) -> String {
        format!("{} {}", self.names[branch.decision], branch.outcome)
    }

    /// Reads `D3 true`, `d3:F` and the like.
    pub fn find(&self, text: &str) -> Option<Branch> {
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let (name, outcome) = (words.next()?, words.next()?.to_lowercase());
        let outcome =
            [["false", "f"], ["true", "t"]].iter().position(|words| words.contains(&&*outcome))? == 1;
        let decision = self.names.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        words.next().is_none().then_some(Branch { decision, outcome })
    }
}
