//! Reading the parents, and a mutation's new nodes.

use super::Trees;
use super::forms::Symbols;
use crate::base::dice::Dice;
use crate::base::words::count;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Shape};
use crate::search::Genome;
use crate::search::problem::Space;
use crate::search::tree::{self, branches};
use crate::search::variation::Operator;
use crate::topics::shared::operators::{Application, VariationKeys, trees};
use crate::topics::variation::PARENTS;

impl Trees {
    pub fn read(operator: Operator, keys: &VariationKeys, dice: &mut Dice) -> Result<Self, Fault> {
        let (mut symbols, mut parents) = (Symbols::default(), vec![]);
        for (side, written) in keys.parents.iter().enumerate() {
            let nodes = read_tree(written, &mut symbols).map_err(|fault| fault.at(key!["parents", side]))?;
            parents.push((PARENTS[side].to_lowercase(), nodes));
        }
        let pair: [&[u32]; 2] = [&parents[0].1, &parents[parents.len() - 1].1];
        let mut shared = keys.clone();
        let values = shared.values.take_if(|_| !operator.is_crossover());
        let mut variation =
            shared.fixed(operator, pair, &Space::Trees(symbols.primitives()), &|_, _| None)?;
        let new = match &values {
            Some(values) if operator == Operator::SubtreeMutation => read_tree(values, &mut symbols),
            Some(values) => read_labels(&values.items(), pair[0], &variation.positions, &mut symbols),
            None => Ok(vec![]),
        };
        variation.values =
            new.map_err(|fault| fault.at(key!["values"]))?.into_iter().map(i64::from).collect();
        // Uniform crossover may draw no node at all, which leaves nothing to work out.
        loop {
            variation.draw(pair[0], pair[1], &Space::Trees(symbols.primitives()), dice);
            if !variation.positions.is_empty() {
                break;
            }
        }
        let own = Self { application: Application { variation, parents }, symbols };
        if operator == Operator::NodeReplacement && values.is_none() && own.child(0) == own.parent(0) {
            let fault = Fault::new("the tree has no other label for that node", "give `nodes` and `values`");
            return Err(fault.at(key!["values"]));
        }
        Ok(own)
    }
}

/// The text of a tree must not be split at its spaces.
fn read_tree(written: &Sequence, symbols: &mut Symbols) -> Result<Genome, Fault> {
    let nodes = match written {
        Shape::Word(word) => symbols.learn(&word.text),
        Shape::List(words) if words.len() == 1 => symbols.learn(&words[0].text),
        _ => Err("this is not one tree".into()),
    };
    nodes.map_err(|why| Fault::new(why, "write a tree as one string, such as \"(+ x (* y 2))\""))
}

/// The nodes that take the place of the parent's at these positions.
fn read_labels(
    labels: &[String],
    parent: &[u32],
    positions: &[usize],
    symbols: &mut Symbols,
) -> Result<Genome, Fault> {
    if labels.is_empty() || labels.len() != positions.len() {
        return Err(Fault::new("there is not one value for each node", "give `nodes`, and a label for each"));
    }
    let read = |(written, &at): (&String, &usize)| {
        if !trees::read(written, &mut |_, _| Ok(0)).is_ok_and(|nodes| nodes.len() == 1) {
            let cause = format!("`{written}` is not a single label");
            return Err(Fault::new(cause, "use subtree-mutation for a whole subtree"));
        }
        let (label, wanted) = (trees::plain(written), branches(parent[at]));
        let known = symbols.0.iter().find(|(known, _)| *known == label).map(|(_, takes)| *takes);
        if let Some(takes) = known.filter(|_| !symbols.0.contains(&(label.clone(), wanted))) {
            let cause =
                format!("`{label}` takes {}, but node {} has {wanted}", count(takes, "argument"), at + 1);
            return Err(Fault::new(cause, "give a label of the same arity"));
        }
        Ok(tree::node(symbols.0.insert_full((label, wanted)).0, wanted))
    };
    labels.iter().zip(positions).map(read).collect()
}
