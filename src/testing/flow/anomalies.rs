//! Suspicious orders of definition, use and kill along some path, feasible or not.

use super::{Action, Branch, Flow, Kind};
use crate::testing::graph::{Path, Ways};
use indexmap::IndexMap;

crate::named_choices! {
    Pattern { DefinedTwice "dd" KilledUnused "dk" UsedAfterKill "ku" UsedUndefined "use before definition" }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Anomaly {
    pub pattern: Pattern,
    pub slot: usize,
    /// The line of the second action. For a value that is only lost at the function's end, that of its definition.
    pub line: usize,
    pub is_lost_at_the_end: bool,
    /// A shortest way from the first action to the second.
    pub path: Path,
}

/// The last thing that happened to a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Last {
    Nothing,
    Defined,
    Used,
    Killed,
}

/// A node, what came last before it, and whether it is reached from inside its own loop.
type State = (usize, Last, bool);

impl Flow {
    /// In order of line. A name that starts with `_` says that its value is not wanted.
    pub fn anomalies(&self) -> Vec<Anomaly> {
        let mut found = vec![];
        for (slot, name) in self
            .locals
            .iter()
            .enumerate()
            .filter(|(slot, name)| !name.is_empty() && !self.shared.contains(slot))
        {
            let own = self.out_of_order(slot).into_iter().chain(self.never_used(slot));
            let is_wasteful = |pattern| matches!(pattern, Pattern::DefinedTwice | Pattern::KilledUnused);
            found.extend(own.filter(|anomaly| !(name.starts_with('_') && is_wasteful(anomaly.pattern))));
        }
        let key = |anomaly: &Anomaly| (anomaly.line, anomaly.slot, anomaly.pattern as usize);
        found.sort_by_key(key);
        found.dedup_by_key(|anomaly| key(anomaly));
        found
    }

    /// What a node does to a variable on its way out by a branch. A `for` reads its items only on
    /// the way in, and defines its variable only when there is an item.
    fn actions(
        &self,
        node: usize,
        slot: usize,
        is_again: bool,
        branch: Branch,
    ) -> impl Iterator<Item = Action> {
        let kind = self.nodes[node].kind;
        let binds = if matches!(kind, Kind::For(_) | Kind::Handler) {
            branch == Branch::True
        } else {
            branch != Branch::Raises
        };
        let reads = !(is_again && matches!(kind, Kind::For(_)));
        let own = self.nodes[node].accesses.iter().filter(move |access| access.slot == slot);
        own.map(|access| access.action).filter(move |action| if action.is_use() { reads } else { binds })
    }

    fn out_of_order(&self, slot: usize) -> Vec<Anomaly> {
        // Each state with the one before it, and whether the variable was touched between them.
        let mut states: IndexMap<State, Option<(usize, bool)>> =
            IndexMap::from([((0, Last::Nothing, false), None)]);
        let (mut found, mut at) = (vec![], 0);
        while let Some((&(node, before, is_again), _)) = states.get_index(at) {
            let edges = self.graph.next[node].iter().map(|&to| (Some(to), self.branches[&(node, to)]));
            for (to, branch) in edges.chain(self.graph.next[node].is_empty().then_some((None, Branch::Next)))
            {
                let (mut last, mut is_touched) = (before, false);
                for action in self.actions(node, slot, is_again, branch) {
                    let pattern;
                    (pattern, last) = follow(last, action);
                    found.extend(pattern.map(|pattern| {
                        let path = if is_touched { vec![node] } else { since_last_action(&states, at) };
                        Anomaly {
                            pattern,
                            slot,
                            line: self.nodes[node].lines[0],
                            is_lost_at_the_end: false,
                            path,
                        }
                    }));
                    is_touched = true;
                }
                if let Some(to) = to {
                    states.entry((to, last, to <= node)).or_insert(Some((at, is_touched)));
                }
            }
            at += 1;
        }
        found
    }

    /// The end of the function kills every variable. That counts only for a value that no path uses.
    fn never_used(&self, slot: usize) -> Vec<Anomaly> {
        let own = |node: usize| self.actions(node, slot, false, Branch::True);
        let lost = |node: usize| {
            let passes = |other: usize| own(other).next().is_none() || self.nodes[other].kind != Kind::Plain;
            let ways = Ways::spreading(&self.graph.next, &self.graph.next[node], |other| {
                passes(other) || self.nodes[other].raises_to.is_some()
            });
            let is_used = self
                .graph
                .nodes()
                .any(|other| ways.reaches(other) && own(other).next().is_some_and(Action::is_use));
            let end =
                self.graph.finals.iter().find(|&&end| end == node || (ways.reaches(end) && passes(end)))?;
            let mut path: Path = ways.back_from(*end).chain((*end != node).then_some(node)).collect();
            path.reverse();
            let line = self.nodes[node].lines[0];
            (!is_used).then_some(Anomaly {
                pattern: Pattern::KilledUnused,
                slot,
                line,
                is_lost_at_the_end: true,
                path,
            })
        };
        self.graph.nodes().filter(|&node| own(node).last() == Some(Action::Define)).filter_map(lost).collect()
    }
}

fn follow(last: Last, action: Action) -> (Option<Pattern>, Last) {
    match (last, action) {
        (_, Action::Define) => ((last == Last::Defined).then_some(Pattern::DefinedTwice), Last::Defined),
        (_, Action::Kill) => ((last == Last::Defined).then_some(Pattern::KilledUnused), Last::Killed),
        (Last::Killed, _) => (Some(Pattern::UsedAfterKill), Last::Used),
        (Last::Nothing, _) => (Some(Pattern::UsedUndefined), Last::Used),
        _ => (None, Last::Used),
    }
}

/// The nodes from the last one that touched the variable, or from the start, up to a state's.
fn since_last_action(states: &IndexMap<State, Option<(usize, bool)>>, at: usize) -> Path {
    let steps =
        std::iter::successors(Some((at, false)), |&(at, is_touched)| states[at].filter(|_| !is_touched));
    let mut path: Path = steps.filter_map(|(at, _)| Some(states.get_index(at)?.0.0)).collect();
    path.reverse();
    path
}
