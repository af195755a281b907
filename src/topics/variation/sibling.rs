//! The second child that goes with a student's first.

use crate::search::tree::{self, branches};
use crate::search::variation::{Operator, Variation};
use crate::topics::shared::operators::{Application, MOST_GENES, genome, indices};

/// The first child, or else the second one that goes with `first_child`.
pub fn model(application: &Application, first_child: Option<Vec<usize>>) -> Vec<usize> {
    let Some(given) = first_child else { return application.answer(false) };
    let operator = application.variation.operator;
    if operator.needs_trees() || matches!(operator, Operator::Order | Operator::Pmx) {
        misread(application, &genome(&given)).unwrap_or_else(|| application.answer(true))
    } else {
        complement(application, &given)
    }
}

/// Where genes keep their positions, child 2 has whatever child 1 left behind.
fn complement(application: &Application, given: &[usize]) -> Vec<usize> {
    let model = application.answer(true);
    let other = |(at, &gene): (usize, &usize)| match application.pair().map(|parent| parent[at] as usize) {
        [first, second] if gene == first => second,
        [first, second] if gene == second => first,
        _ => model[at],
    };
    given.iter().enumerate().map(other).collect()
}

/// The other child of the nearest cuts or nodes that give this one, with the parents either way round.
fn misread(application: &Application, given: &[u32]) -> Option<Vec<usize>> {
    let (own, parents) = (&application.variation, application.pair());
    let other_child = |variation: &Variation, side: usize| {
        (variation.child(parents, side) == given).then(|| indices(&variation.child(parents, 1 - side)))
    };
    (0..2).find_map(|side| other_child(own, side)).or_else(|| {
        let places = |variation: &Variation| [&variation.cuts[..], &variation.positions].concat();
        let distance = |other: &Variation| -> usize {
            places(own).into_iter().zip(places(other)).map(|(own, other)| own.abs_diff(other)).sum()
        };
        let mut others = other_choices(own, parents, given);
        others.sort_by_cached_key(distance);
        others.iter().find_map(|other| other_child(other, 0))
    })
}

/// A cut may be a place off, and a node any other: numbering by levels moves it far.
fn other_choices(own: &Variation, [first, second]: [&[u32]; 2], given: &[u32]) -> Vec<Variation> {
    let at_nodes = |positions| Variation { positions, ..own.clone() };
    match own.operator {
        Operator::Subtree => {
            let shown = |nodes: &[u32]| 0..nodes.len().min(MOST_GENES);
            shown(first).flat_map(|a| shown(second).map(move |b| vec![a, b])).map(at_nodes).collect()
        }
        Operator::TreeOnePoint => {
            tree::common_region(first, second).into_iter().map(Vec::from).map(at_nodes).collect()
        }
        Operator::TreeUniform => changed_nodes(first, second, given).into_iter().map(at_nodes).collect(),
        _ => {
            let near = |cut: usize| cut.saturating_sub(1)..=(cut + 1).min(first.len());
            let cuts = near(own.cuts[0]).flat_map(|start| near(own.cuts[1]).map(move |end| vec![start, end]));
            cuts.filter(|cuts| cuts[0] < cuts[1]).map(|cuts| Variation { cuts, ..own.clone() }).collect()
        }
    }
}

/// The common nodes at which `given` departs from the first parent, if it has their shape.
fn changed_nodes(first: &[u32], second: &[u32], given: &[u32]) -> Option<Vec<usize>> {
    let (mut rest, mut changed) = (given, vec![]);
    for [a, b] in tree::common_region(first, second) {
        rest.first()?;
        let (kept, length) = match branches(first[a]) == branches(second[b]) {
            true => (&first[a..=a], 1),
            false => (&first[tree::subtree(first, a)], tree::subtree(rest, 0).len()),
        };
        if rest.split_off(..length)? != kept {
            changed.extend([a, b]);
        }
    }
    Some(changed)
}
