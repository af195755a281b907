//! The keys with which a file names an operator and fixes its random choices.

use crate::base::dice::Dice;
use crate::base::words;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::{Exact, Sequence};
use crate::search::problem::Space;
use crate::search::tree;
use crate::search::variation::{Fill, Operator, Variation};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VariationKeys {
    pub operator: Option<Operator>,
    /// One for a mutation, two for a crossover.
    #[serde(default)]
    pub parents: Vec<Sequence>,
    /// A cut k lies after position k.
    pub cuts: Option<Vec<usize>>,
    /// Counted from 1. For `insert`, from and to.
    pub positions: Option<Vec<usize>>,
    /// The two genes that `swap` exchanges, in place of their positions.
    pub genes: Option<Sequence>,
    /// For `uniform`: 1 takes the first parent's gene.
    pub mask: Option<Sequence>,
    /// The new genes, labels or subtree; for `creep`, the amounts to add.
    pub values: Option<Sequence>,
    /// For the operators on trees: numbered from 1 in pre-order.
    pub nodes: Option<Vec<usize>>,
    /// For `arithmetic`: the first parent's share. The default is 0.5.
    pub weight: Option<Exact>,
    /// For `order`.
    pub fill: Option<Fill>,
}

/// Finds the allele that a text names at a position.
pub type Finder<'a> = &'a dyn Fn(usize, &str) -> Option<u32>;

/// Why an operator cannot be used on a space.
pub fn misfit(operator: Operator, space: &Space) -> Result<(), Fault> {
    let kin = Operator::ALL
        .iter()
        .filter(|other| other.is_crossover() == operator.is_crossover() && other.fits(space));
    let cause = match space {
        _ if operator.fits(space) => return Ok(()),
        Space::Trees(_) => "does not work on trees",
        _ if operator.needs_trees() => "works only on trees",
        Space::Permutation(_) => "would repeat or lose genes of a permutation",
        _ if operator.needs_permutations() => "works only on permutations",
        _ if operator == Operator::OnePoint => "has no place to cut a single gene",
        _ => "does not fit the values that these genes take",
    };
    Err(Fault::new(format!("{} {cause}", super::title(operator)), format!("use {}", words::or(kin)))
        .at(key!["operator"]))
}

impl VariationKeys {
    /// The operator with the choices that the file fixes. Those that it leaves open stay empty.
    pub fn fixed(
        &self,
        operator: Operator,
        [first, second]: [&[u32]; 2],
        space: &Space,
        find: Finder,
    ) -> Result<Variation, Fault> {
        use Operator as O;
        misfit(operator, space)?;
        let (name, length) = (super::title(operator), first.len());
        let refuse = |key: &str, cause: String, remedy: &str| Err(Fault::new(cause, remedy).at(key![key]));
        for (key, is_given, is_taken) in [
            ("cuts", self.cuts.is_some(), operator.cut_count() > 0),
            (
                "positions",
                self.positions.is_some(),
                matches!(operator, O::BitFlip | O::Reset | O::Creep | O::Swap | O::Insert),
            ),
            ("genes", self.genes.is_some(), operator == O::Swap && self.positions.is_none()),
            ("mask", self.mask.is_some(), operator == O::Uniform),
            ("values", self.values.is_some(), operator == O::Reset),
            ("nodes", self.nodes.is_some(), operator.needs_trees()),
            ("weight", self.weight.is_some(), operator == O::Arithmetic),
            ("fill", self.fill.is_some(), operator == O::Order),
        ] {
            if is_given && !is_taken {
                return refuse(key, format!("{name} has no use for `{key}` here"), "remove the key");
            }
        }
        let mut variation =
            Variation { fill: self.fill.unwrap_or(Fill::LeftToRight), ..Variation::new(operator) };
        if let Some(weight) = crate::topics::shared::evolution::within("weight", &self.weight, 0, 1)? {
            variation.weight = crate::base::ratio::float(&weight);
        }
        if let Some(nodes) = &self.nodes {
            variation.positions =
                places(operator, nodes, [first, second]).map_err(|fault| fault.at(key!["nodes"]))?;
        }
        if let Some(cuts) = &self.cuts {
            if cuts.len() != operator.cut_count()
                || !cuts.is_sorted_by(|a, b| a < b)
                || cuts.iter().any(|&cut| cut > length)
            {
                let cause = format!(
                    "{name} needs {} from 0 to {length}, in rising order",
                    words::count(operator.cut_count(), "cut")
                );
                return refuse("cuts", cause, "a cut k lies after position k");
            }
            variation.cuts.clone_from(cuts);
        }
        variation.positions.extend(self.positions.iter().flatten().map(|position| position.wrapping_sub(1)));
        for gene in self.genes.iter().flat_map(Sequence::genes) {
            match (0..length).filter(|&at| find(at, &gene) == Some(first[at])).collect::<Vec<_>>()[..] {
                [at] => variation.positions.push(at),
                _ => {
                    return refuse(
                        "genes",
                        format!("the parent does not have exactly one gene `{gene}`"),
                        "give `positions` instead",
                    );
                }
            }
        }
        if self.positions.is_some() || self.genes.is_some() {
            let distinct = variation
                .positions
                .iter()
                .filter(|&&at| at < length)
                .collect::<std::collections::HashSet<_>>()
                .len();
            let (wanted, amount) =
                if matches!(operator, O::Swap | O::Insert) { (2, "two ") } else { (distinct.max(1), "") };
            if distinct != wanted || variation.positions.len() != wanted {
                let key = if self.genes.is_some() { "genes" } else { "positions" };
                return refuse(
                    key,
                    format!("{name} needs {amount}different positions"),
                    &format!("count them from 1 to {length}"),
                );
            }
        }
        if let Some(bits) = self.mask.as_ref().map(Sequence::genes) {
            if bits.len() != length || bits.iter().any(|bit| bit != "0" && bit != "1") {
                return refuse(
                    "mask",
                    format!("the mask is not {length} zeros and ones"),
                    "give one for each gene, in quotes",
                );
            }
            variation.mask = bits.iter().map(|bit| bit == "1").collect();
        }
        if let Some(values) = self.values.as_ref().map(Sequence::items) {
            if values.len() > length
                || (self.positions.is_some() && values.len() != variation.positions.len())
            {
                return refuse(
                    "values",
                    "there is not one value for each position".into(),
                    "give as many values as positions",
                );
            }
            for (index, value) in values.iter().enumerate() {
                let places = variation.positions.get(index).map_or(0..length, |&at| at..at + 1);
                match places.map(|at| find(at, value)).reduce(|a, b| a.filter(|_| a == b)).flatten() {
                    Some(allele) => variation.values.push(allele.into()),
                    None => {
                        return refuse(
                            "values",
                            format!("`{value}` is not a value that this gene can take"),
                            "use one that it can, and give its position",
                        );
                    }
                }
            }
        }
        Ok(variation)
    }

    /// The operator with every choice made.
    pub fn drawn(
        &self,
        parents: [&[u32]; 2],
        space: &Space,
        find: Finder,
        dice: &mut Dice,
    ) -> Result<Variation, Fault> {
        let fitting = || words::or(Operator::ALL.iter().filter(|operator| operator.fits(space)));
        let operator = self.operator.ok_or_else(|| {
            Fault::new("the key `operator` is missing", format!("add one of {}", fitting()))
        })?;
        let mut variation = self.fixed(operator, parents, space, find)?;
        variation.draw(parents[0], parents[1], space, dice);
        Ok(variation)
    }
}

/// The places of numbered nodes: for a crossover, one in each parent in turn.
fn places(operator: Operator, nodes: &[usize], [first, second]: [&[u32]; 2]) -> Result<Vec<usize>, Fault> {
    let indices = || nodes.iter().map(|node| node.wrapping_sub(1));
    let wanted = match operator {
        Operator::Subtree => 2,
        Operator::TreeOnePoint | Operator::SubtreeMutation => 1,
        _ => nodes.iter().collect::<std::collections::HashSet<_>>().len().max(1),
    };
    if nodes.len() != wanted {
        return Err(Fault::new(
            format!("{} takes {}", super::title(operator), words::count(wanted, "node")),
            "name each once",
        ));
    }
    if operator.needs_common_region() {
        let region = tree::common_region(first, second);
        let outside = || {
            Fault::new(
                "a node lies outside the common region",
                format!("use {}", words::or(region.iter().map(|[at, _]| at + 1))),
            )
        };
        let chosen: Vec<usize> =
            region.iter().filter(|[at, _]| indices().any(|node| node == *at)).flatten().copied().collect();
        return (chosen.len() == 2 * nodes.len()).then_some(chosen).ok_or_else(outside);
    }
    let size = |position: usize| {
        if operator == Operator::Subtree && position == 1 { second.len() } else { first.len() }
    };
    match indices().enumerate().find(|&(position, node)| node >= size(position)) {
        Some((position, _)) => Err(Fault::new(
            format!("there is no node {}", nodes[position]),
            format!("count from 1 to {}, in pre-order", size(position)),
        )),
        None => Ok(indices().collect()),
    }
}
