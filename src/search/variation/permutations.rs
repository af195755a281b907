//! The crossovers whose children are permutations again.

use super::{Fill, Gene, Operator, Variation};

impl Variation {
    /// Davis's order crossover.
    pub(super) fn order<G: Gene>(
        &self,
        first: &[G],
        second: &[G],
        child: &mut Vec<G>,
        is_free: &mut Vec<u32>,
    ) {
        let (start, end, length) = (self.cuts[0], self.cuts[1], first.len());
        is_free.clear();
        is_free.resize(length, 1);
        first[start..end].iter().for_each(|gene| is_free[gene.allele()] = 0);
        let (later, sooner) = second.split_at(if self.fill == Fill::Wrap { end } else { 0 });
        // Writing every gene and advancing only past the free ones avoids an unpredictable branch.
        child.push(first[0]);
        let (mut filled, places, is_free) = (0, &mut child[..], &is_free[..]);
        for genes in [sooner, later] {
            for &gene in genes {
                places[filled] = gene;
                filled += is_free[gene.allele()] as usize;
            }
        }
        child.pop();
        if self.fill == Fill::Wrap {
            child[..filled].rotate_left(length - end);
        }
        child.copy_within(start..filled, end);
        child[start..end].copy_from_slice(&first[start..end]);
    }

    /// Goldberg and Lingle's partially mapped crossover.
    pub(super) fn partially_mapped<G: Gene>(
        &self,
        first: &[G],
        second: &[G],
        child: &mut [G],
        position_in_first: &mut Vec<u32>,
    ) {
        let segment = self.cuts[0]..self.cuts[1];
        locate(first, position_in_first);
        for at in (0..segment.start).chain(segment.end..first.len()) {
            child[at] = second[at];
            while segment.contains(&(position_in_first[child[at].allele()] as usize)) {
                child[at] = second[position_in_first[child[at].allele()] as usize];
            }
        }
    }
}

/// Gives each position the number, from 1, of its cycle. Cycles go by their leftmost position.
pub fn number_cycles<G: Gene>(first: &[G], second: &[G], cycle_at: &mut Vec<u32>) {
    let length = first.len();
    locate(first, cycle_at);
    cycle_at.resize(2 * length, 0);
    cycle_at.rotate_left(length);
    let ((cycles, position_in_first), mut count) = (cycle_at.split_at_mut(length), 0);
    for mut at in 0..length {
        count += u32::from(cycles[at] == 0);
        while cycles[at] == 0 {
            cycles[at] = count;
            at = position_in_first[second[at].allele()] as usize;
        }
    }
    cycle_at.truncate(length);
}

fn locate<G: Gene>(permutation: &[G], position_of: &mut Vec<u32>) {
    position_of.clear();
    position_of.resize(permutation.len(), 0);
    permutation.iter().enumerate().for_each(|(at, gene)| position_of[gene.allele()] = at as u32);
}

/// Every setting of the permutation operators on this many genes, the simplest operators first.
pub fn permutation_variations(length: usize) -> impl Iterator<Item = Variation> {
    use Operator::{Cycle, Insert, Inversion, Order, Pmx, Swap};
    let pairs = move |limit: usize| (0..limit).flat_map(move |a| (0..limit).map(move |b| vec![a, b]));
    let moving = move |operator| {
        let useful =
            pairs(length).filter(move |pair| pair[0] < pair[1] || (operator == Insert && pair[0] > pair[1]));
        useful.map(move |positions| Variation { positions, ..Variation::new(operator) })
    };
    let cutting = move |(operator, fill)| {
        pairs(length + 1).filter(|cuts| cuts[0] < cuts[1]).map(move |cuts| Variation {
            cuts,
            fill,
            ..Variation::new(operator)
        })
    };
    let cuts = [
        (Inversion, Fill::LeftToRight),
        (Order, Fill::LeftToRight),
        (Pmx, Fill::LeftToRight),
        (Order, Fill::Wrap),
    ];
    [Swap, Insert]
        .into_iter()
        .flat_map(moving)
        .chain(cuts.into_iter().flat_map(cutting))
        .chain([Variation::new(Cycle)])
}
