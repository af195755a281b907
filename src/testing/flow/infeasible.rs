//! The paths of a function that the solver shows no input to take.

use super::{Flow, Kind};
use crate::base::work::Progress;
use crate::python::{Module, tokens};
use crate::testing::domain::Domain;
use crate::testing::graph::Path;
use crate::testing::graph::simple::extensions;
use crate::testing::solver::Budget;
use crate::testing::symbolic::{Event, Finding, Placement, feasibility};

const MOST_QUESTIONS: usize = 300;
const MOST_PATHS: usize = 20_000;
const UNROLL: usize = 8;

#[derive(Default)]
pub struct Infeasible {
    /// None holds another.
    pub paths: Vec<Path>,
    /// Whether every other simple path has been shown to be feasible, or to hold one of those.
    pub is_complete: bool,
}

impl Flow {
    /// Among the simple paths of `shown`, whose nodes begin where `starts` says for this graph of lines.
    pub fn infeasible(
        &self,
        shown: &Self,
        starts: &[Option<usize>],
        code: (&Module, &str),
        domain: &Domain,
        progress: &Progress,
    ) -> Infeasible {
        let mut found = Infeasible { paths: vec![], is_complete: self.runs_alone(code) };
        let (mut budget, mut asked) = (Budget::whole(progress), 0);
        let mut round: Vec<Path> =
            shown.graph.nodes().filter(|_| found.is_complete).map(|node| vec![node]).collect();
        while !round.is_empty() && round.len() <= MOST_PATHS {
            let mut longer = vec![];
            for path in round {
                if found.paths.iter().any(|known| path.ends_with(known)) {
                    continue;
                }
                // Only a choice can make a path infeasible that was feasible up to there.
                let is_chosen = path.len() > 1 && shown.graph.next[path[path.len() - 2]].len() > 1;
                asked += usize::from(is_chosen);
                let events = self.events(&path, starts);
                let ask = |budget: &mut Budget| {
                    feasibility(code.0, domain, &events, Placement::Anywhere, UNROLL, budget)
                };
                match is_chosen
                    .then(|| if asked > MOST_QUESTIONS { Finding::Unknown } else { budget.share(8, ask) })
                {
                    Some(Finding::None) => {
                        found.paths.push(path);
                        continue;
                    }
                    Some(Finding::NoneWithinBound | Finding::Unknown) => found.is_complete = false,
                    Some(Finding::Found(_)) => {
                        found.is_complete &= shown.nodes[path[path.len() - 1]].kind != Kind::End
                    }
                    None => {}
                }
                longer.extend(extensions(&shown.graph, &path));
            }
            round = longer;
        }
        Infeasible { is_complete: found.is_complete && round.is_empty(), ..found }
    }

    /// Whether the statements of a path run straight after one another. Recursion, an inner
    /// function, a pause or a handler would come between them.
    fn runs_alone(&self, (module, text): (&Module, &str)) -> bool {
        let mentions =
            tokens(text).into_iter().filter(|token| text[token.span.clone()] == self.function).count();
        let lines = self.nodes.iter().flat_map(|node| &node.lines);
        let span = lines.clone().min().copied().unwrap_or(0)..=lines.max().copied().unwrap_or(0);
        let is_own = |(site, line): (usize, usize)| {
            self.dead_lines.contains(&line) || self.nodes.iter().any(|node| node.site == Some(site))
        };
        let mut within = module
            .statements
            .iter()
            .map(|site| site.line)
            .enumerate()
            .filter(|(_, line)| span.contains(line));
        mentions == 1
            && !self.is_generator
            && self.nodes.iter().all(|node| node.kind != Kind::Try)
            && within.all(is_own)
    }

    /// The last block is only entered: whether it is finished says nothing of the path.
    fn events(&self, path: &[usize], starts: &[Option<usize>]) -> Vec<Event> {
        let runs_on =
            |node: &usize| Some(*self.graph.next[*node].first()?).filter(|next| starts[*next].is_none());
        let block = |(position, shown): (usize, &usize)| {
            let nodes =
                std::iter::successors(starts.iter().position(|start| *start == Some(*shown)), runs_on);
            nodes.take(if position + 1 == path.len() { 1 } else { usize::MAX })
        };
        path.iter()
            .enumerate()
            .flat_map(block)
            .filter_map(|node| self.nodes[node].site)
            .map(Event::Statement)
            .collect()
    }
}
