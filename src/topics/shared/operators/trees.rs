//! Trees as people write them: `(+ x (* y 2))`.

use crate::base::words;
use crate::search::Genome;
use crate::search::tree::{self, MAX_ARITY};

const MAX_NODES: usize = 500;

/// With printed signs as a keyboard has them.
pub fn plain(text: &str) -> String {
    text.replace(['×', '·', '∗'], "*").replace(['−', '–', '—'], "-").replace('÷', "/")
}

/// The nodes in pre-order. `label` numbers a label that has so many children, or says why it cannot.
pub fn read(
    text: &str,
    label: &mut dyn FnMut(&str, usize) -> Result<usize, String>,
) -> Result<Genome, String> {
    let spaced = plain(text).replace(", ", " ").replace('(', " ( ").replace(')', " ) ");
    let (mut tokens, mut nodes, mut open) =
        (spaced.split_whitespace(), Vec::<(&str, usize)>::new(), Vec::<usize>::new());
    while let Some(token) = tokens.next() {
        if token == ")" {
            open.pop().ok_or("a bracket closes that was never opened")?;
            continue;
        }
        match open.last() {
            Some(&parent) => nodes[parent].1 += 1,
            None if !nodes.is_empty() => {
                return Err("a tree is written as (+ x (* y 2)), with each operator first".into());
            }
            None => {}
        }
        let name = if token == "(" {
            tokens
                .next()
                .filter(|name| !"()".contains(name))
                .ok_or("an operator must follow an opening bracket")?
        } else {
            token
        };
        open.extend((token == "(").then_some(nodes.len()));
        nodes.push((name, 0));
    }
    if !open.is_empty() || nodes.is_empty() {
        return Err("the tree is empty, or a bracket is never closed".into());
    }
    if let Some((sign, _)) = nodes
        .iter()
        .find(|(name, arity)| *arity == 0 && nodes.len() > 1 && ["+", "-", "*", "/"].contains(name))
    {
        return Err(format!("`{sign}` comes before its arguments, as in ({sign} x 1)"));
    }
    if nodes.len() > MAX_NODES || nodes.iter().any(|(_, arity)| *arity > MAX_ARITY) {
        return Err(format!(
            "a tree can have at most {MAX_NODES} nodes, and a node at most {MAX_ARITY} children"
        ));
    }
    nodes.into_iter().map(|(name, arity)| Ok(tree::node(label(name, arity)?, arity))).collect()
}

pub fn write(nodes: &[u32], name: super::Namer) -> String {
    words::bracketed(nodes.iter().enumerate().map(|(at, &node)| (name(at, node), tree::branches(node))))
}
