//! Making test paths that meet a criterion, or that meet one criterion and miss another.

use super::criteria::{Feasibility, Requirement, matcher_of};
use super::matcher::Matcher;
use super::{Budget, Digraph, MOST_LISTED, Path, Stopped, contains};
use indexmap::IndexMap;

/// A larger suite is not searched for paths that it could do without.
const MOST_TRIMMED: usize = 2000;

/// Test paths that tour each of these feasible requirements directly. Where they can, they keep
/// clear of what is known to be infeasible.
pub fn suite(
    feasibility: &Feasibility,
    requirements: &[Requirement],
    budget: &mut Budget,
) -> Result<Vec<Path>, Stopped> {
    let graph = feasibility.graph;
    let known = Matcher::new(graph.next.len(), feasibility.known.iter().map(Vec::as_slice));
    let suite = cover(graph, requirements, budget, |requirement, budget| {
        let Some(option) = requirement.options.iter().min_by_key(|path| path.len()) else { return Ok(None) };
        let mut path: Path = feasibility.from_start.back_from(option[0]).collect();
        path.reverse();
        path.extend(
            option[1..].iter().copied().chain(feasibility.to_end.back_from(option[option.len() - 1]).skip(1)),
        );
        let other = if known.finds_any(&path) { avoiding(graph, requirement, &known, budget)? } else { None };
        Ok(other.or(Some(path)))
    })?;
    Ok(suite.unwrap_or_default())
}

/// Test paths that meet all of `met` and miss one of `missed`, with the index of that one. There are
/// none exactly when the first criterion subsumes the second on this graph, by direct tours.
pub fn counterexample(
    graph: &Digraph,
    met: &[Requirement],
    missed: &[Requirement],
    budget: &mut Budget,
) -> Result<Option<(Vec<Path>, usize)>, Stopped> {
    for (index, spared) in missed.iter().enumerate() {
        let banned = spared.options.iter().map(Vec::as_slice);
        let banned = Matcher::new(graph.next.len(), banned);
        let found =
            cover(graph, met, budget, |requirement, budget| avoiding(graph, requirement, &banned, budget))?;
        if let Some(mut suite) = found {
            // A criterion that requires nothing is better shown with a test than without.
            if suite.is_empty() {
                let options = graph.initial.iter().map(|&node| vec![node]).collect();
                suite.extend(avoiding(
                    graph,
                    &Requirement { variable: None, nodes: vec![], options },
                    &banned,
                    budget,
                )?);
            }
            return Ok(Some((suite, index)));
        }
    }
    Ok(None)
}

/// Takes the longest requirement that is still unmet, again and again. `None` if one has no test path.
fn cover(
    graph: &Digraph,
    requirements: &[Requirement],
    budget: &mut Budget,
    mut test_path: impl FnMut(&Requirement, &mut Budget) -> Result<Option<Path>, Stopped>,
) -> Result<Option<Vec<Path>>, Stopped> {
    let matcher = matcher_of(graph, requirements);
    budget.spend(matcher.size() + graph.next.len())?;
    let (mut marks, mut rest) = (vec![None; matcher.size()], &matcher.ends[..]);
    let mut waiting: Vec<(&Requirement, &[usize])> = requirements
        .iter()
        .filter_map(|requirement| Some((requirement, rest.split_off(..requirement.options.len())?)))
        .collect();
    waiting.sort_by_key(|(requirement, _)| std::cmp::Reverse(requirement.options.iter().map(Vec::len).min()));
    let (mut suite, mut listed) = (vec![], 0);
    for (requirement, ends) in waiting {
        if ends.iter().all(|&end| marks[end].is_none()) {
            let Some(path) = test_path(requirement, budget)? else { return Ok(None) };
            listed += path.len();
            budget.spend(if listed > MOST_LISTED { usize::MAX } else { path.len() })?;
            matcher.mark(&path, &mut marks, 0);
            suite.push(path);
        }
    }
    if listed.max(matcher.size()) <= MOST_TRIMMED {
        trim(&mut suite, requirements);
    }
    suite.sort();
    Ok(Some(suite))
}

/// Drops each path whose requirements the others all meet.
fn trim(suite: &mut Vec<Path>, requirements: &[Requirement]) {
    let met_by = |path: &Path| -> Vec<usize> {
        let is_met = |&index: &usize| requirements[index].options.iter().any(|option| contains(path, option));
        (0..requirements.len()).filter(is_met).collect()
    };
    let mut times_met = vec![0; requirements.len()];
    suite.iter().flat_map(met_by).for_each(|index| times_met[index] += 1);
    suite.retain(|path| {
        let met = met_by(path);
        let is_needed = met.iter().any(|&index| times_met[index] == 1);
        met.into_iter().filter(|_| !is_needed).for_each(|index| times_met[index] -= 1);
        is_needed
    });
}

/// A shortest test path that meets the requirement and holds none of the banned paths.
fn avoiding(
    graph: &Digraph,
    requirement: &Requirement,
    banned: &Matcher,
    budget: &mut Budget,
) -> Result<Option<Path>, Stopped> {
    let wanted = matcher_of(graph, std::slice::from_ref(requirement));
    // A node, how far into a banned path it is, and how far into a wanted one until that is found.
    type State = (usize, usize, Option<usize>);
    let enter = |(_, ban, want): State, node: usize| {
        let ban = banned.after(ban, node);
        let want = want.map(|want| wanted.after(want, node)).filter(|&want| !wanted.is_match(want));
        (!banned.is_match(ban)).then_some((node, ban, want))
    };
    let outside = (0, Matcher::START, Some(Matcher::START));
    let mut came_from: IndexMap<State, Option<usize>> =
        graph.initial.iter().filter_map(|&node| Some((enter(outside, node)?, None))).collect();
    let mut at = 0;
    while let Some((&state, _)) = came_from.get_index(at) {
        if state.2.is_none() && graph.finals.contains(&state.0) {
            let states = std::iter::successors(Some(at), |&at| came_from[at]);
            let mut path: Path = states.filter_map(|at| Some(came_from.get_index(at)?.0.0)).collect();
            path.reverse();
            return Ok(Some(path));
        }
        budget.spend(20 * graph.next[state.0].len())?;
        for next in graph.next[state.0].iter().filter_map(|&node| enter(state, node)) {
            came_from.entry(next).or_insert(Some(at));
        }
        at += 1;
    }
    Ok(None)
}
