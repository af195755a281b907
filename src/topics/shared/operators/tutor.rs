//! The hints and the usual mistakes of making a child.

use super::{Application, MOST_GENES, Namer, indices, rule, title, trees};
use crate::base::words;
use crate::lesson::{Ask, OTHER_CONVENTION};
use crate::notation::names::Names;
use crate::search::tree;
use crate::search::variation::{Fill, Operator, Origin, Variation};
use crate::topics::shared::matrices::permutation_flaw;

impl Application {
    /// Describes the first child, or with `exchanged` the second. `permuted` names the genes, if they
    /// are a permutation.
    pub fn tutor<'a>(
        &self,
        q: Ask<'a, Vec<usize>>,
        exchanged: bool,
        name: Namer,
        permuted: Option<&'a Names>,
    ) -> Ask<'a, Vec<usize>> {
        let (own, side) = (&self.variation, usize::from(exchanged));
        let not_a_permutation = |q: Ask<'a, Vec<usize>>, names: &'a Names| {
            let mut repeated = self.answer(exchanged);
            repeated.push(repeated[0]);
            let feedback = "That repeats or loses a gene. The child must have every gene exactly once.";
            q.mistake_if(
                "not-a-permutation",
                repeated,
                |given| permutation_flaw(given, names).is_some(),
                feedback,
            )
        };
        q.hint(format!(
            "Start from {}, and settle first which of its genes are not touched.",
            self.parents[side].0
        ))
        .hint(rule(own))
        .hint(self.last_hint(exchanged, name))
        .each(permuted, not_a_permutation)
        .each(own.operator.is_crossover().then(|| self.answer(!exchanged)), |q, other| {
            let feedback = "That is the other child: you have the parents the other way round.";
            q.mistake("parents-exchanged", other, feedback)
        })
        .each(self.misreadings(), |q, (mistake, variation, feedback)| {
            q.mistake(mistake, indices(&variation.child(self.pair(), side)), feedback)
        })
    }

    fn last_hint(&self, exchanged: bool, name: Namer) -> String {
        let Variation { operator, positions, .. } = &self.variation;
        let branch = |side: usize| {
            let nodes = self.parent(side);
            trees::write(&nodes[tree::subtree(nodes, positions[side])], name)
        };
        match positions[..] {
            [at, _, ..] if operator.needs_trees() && operator.is_crossover() => format!(
                "Node {} is the root of {} in {}, and its partner in {} is {}.",
                at + 1,
                branch(0),
                self.parents[0].0,
                self.parents[1].0,
                branch(1)
            ),
            [at, ..] if operator.needs_trees() => format!("Node {} is the root of {}.", at + 1, branch(0)),
            _ => {
                let kept = if exchanged { Origin::Second } else { Origin::First };
                let genes = self.child(exchanged).into_iter().enumerate().take(MOST_GENES);
                let skeleton = genes
                    .map(|(at, gene)| if gene.origin == kept { name(at, gene.allele) } else { "_".into() });
                format!("Fill the gaps in {}", words::join(skeleton, " "))
            }
        }
    }

    /// What a student may apply in place of this variation, with the mistake and what to say of it.
    fn misreadings(&self) -> Vec<(&'static str, Variation, String)> {
        use Operator as O;
        let (own, mut misreadings) = (&self.variation, vec![]);
        let mut add =
            |mistake, variation, feedback: &str| misreadings.push((mistake, variation, feedback.into()));
        if own.operator == O::Order {
            let (fill, feedback) = match own.fill {
                Fill::LeftToRight => (
                    Fill::Wrap,
                    "That fills from after the second cut (the wrap convention). Here the places are filled \
                     from left to right.",
                ),
                Fill::Wrap => (
                    Fill::LeftToRight,
                    "That fills from position 1 (the left-to-right convention). Here filling starts after \
                     the second cut.",
                ),
            };
            add(OTHER_CONVENTION, Variation { fill, ..own.clone() }, feedback);
        }
        for pair in [[O::Order, O::Pmx], [O::Swap, O::Insert], [O::TreeOnePoint, O::TreeUniform]] {
            if let Some(place) = pair.iter().position(|&operator| operator == own.operator) {
                let operator = pair[1 - place];
                let feedback = format!("That is what {} gives.", title(operator));
                add("other-operator", Variation { operator, ..own.clone() }, &feedback);
            }
        }
        if let Some((first @ 1.., rest)) = own.cuts.split_first() {
            let early = Variation { cuts: [&[first - 1], rest].concat(), ..own.clone() };
            add("off-by-one", early, "That cuts one place early. A cut at k lies after position k.");
        }
        let is_movable =
            !own.operator.needs_common_region() && !matches!(own.operator, O::NodeReplacement | O::Creep);
        let length = self.parent(0).len().min(self.parent(1).len());
        if is_movable && own.positions.iter().max().is_some_and(|last| last + 1 < length) {
            let late =
                Variation { positions: own.positions.iter().map(|at| at + 1).collect(), ..own.clone() };
            add("off-by-one", late, "That counts positions from 0. Here the first is position 1.");
        }
        misreadings
    }
}
