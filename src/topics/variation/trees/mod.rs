//! The operators of genetic programming, on trees that are drawn as trees.

mod forms;
mod load;
mod region;

use super::{
    CHILDREN, IDS, PARENTS, bracketed, choices, closing, heading, opening, question, sibling, sides,
};
use crate::base::dice::Dice;
use crate::base::words::{self, and, count};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::edit::Edit;
use crate::search::Genome;
use crate::search::problem::Space;
use crate::search::tree::{self, branches};
use crate::search::variation::{Operator, Origin, alleles, traced};
use crate::topics::Problem;
use crate::topics::shared::are_distinct;
use crate::topics::shared::operators::{self, Application, gene_cells, new_genes, strip};
use forms::Symbols;
use region::REGION;

/// Deeper trees do not fit a small screen.
const DEEPEST: usize = 3;

pub struct Trees {
    application: Application,
    symbols: Symbols,
}

fn depth(nodes: &[u32]) -> usize {
    let above = |node: usize| (0..node).filter(|&root| tree::subtree(nodes, root).contains(&node)).count();
    (0..nodes.len()).map(above).max().unwrap_or(0)
}

impl Trees {
    fn operator(&self) -> Operator {
        self.application.variation.operator
    }

    fn parent(&self, side: usize) -> &[u32] {
        self.application.parent(side)
    }

    fn child(&self, side: usize) -> Genome {
        alleles(&self.application.child(side == 1))
    }

    fn region(&self) -> Vec<[usize; 2]> {
        tree::common_region(self.parent(0), self.parent(1))
    }

    /// Each chosen node, as its place in either parent.
    fn chosen(&self) -> Vec<[usize; 2]> {
        let places = self.application.variation.positions.chunks(self.application.parents.len());
        places.map(|nodes| [nodes[0], nodes[nodes.len() - 1]]).collect()
    }

    fn branch(&self, side: usize, root: usize) -> String {
        self.symbols.spell(&self.parent(side)[tree::subtree(self.parent(side), root)])
    }

    /// The numbered parents, with brackets round the `marked` nodes once `gate` is known.
    fn parents(&self, title: &str, marked: &[[usize; 2]], gate: Option<&str>) -> Figure {
        let parent = |side: usize| {
            let nodes = traced(self.parent(side), [Origin::First, Origin::Second][side]);
            let cell = |(at, node): (usize, Cell)| {
                // A common node goes by its number in parent 1.
                let number = if side == 1 && self.operator().needs_common_region() {
                    String::new()
                } else {
                    format!("{}:", at + 1)
                };
                let plain = format!("{number}{}", node.text);
                let mut cell = match marked.iter().any(|nodes| nodes[side] == at) {
                    true => bracketed(Cell::new(&plain, node.role)),
                    false => Cell::joined([(number, Role::Muted), (node.text, node.role)]),
                };
                cell.arity = node.arity;
                gate.into_iter().fold(cell, |cell, id| cell.until(id, &plain))
            };
            strip(
                PARENTS[side],
                gene_cells(&nodes, &self.symbols.name()).into_iter().enumerate().map(cell).collect(),
            )
        };
        Figure::new(title, Strips::uncut(sides(self.operator()).map(parent)))
    }

    fn children(&self, sides: std::ops::Range<usize>) -> Figure {
        let child = |side: usize| {
            let cells = gene_cells(&self.application.child(side == 1), &self.symbols.name());
            strip(CHILDREN[side], cells.into_iter().map(|cell| cell.after(IDS[side])).collect())
        };
        Figure::new("Result", Strips::uncut(sides.map(child)))
    }

    /// What happens at one chosen node.
    fn exchange(&self, side: usize, index: usize, nodes: [usize; 2]) -> String {
        let (name, values) = (self.symbols.name(), new_genes(&self.application.variation));
        let (at, number) =
            (nodes[side], nodes[if self.operator().needs_common_region() { 0 } else { side }] + 1);
        let (own, other) = (self.parent(side)[at], self.parent(1 - side)[nodes[1 - side]]);
        let (old, new) = (self.branch(side, at), self.branch(1 - side, nodes[1 - side]));
        match self.operator() {
            Operator::NodeReplacement => {
                format!(
                    "At node {number}, the label {} becomes {}. Nothing below it changes.",
                    name(0, own),
                    name(0, values[index])
                )
            }
            Operator::SubtreeMutation => {
                format!(
                    "Node {number} is the root of {old}. All of that goes, and {} takes its place.",
                    self.symbols.spell(&values)
                )
            }
            Operator::TreeUniform if branches(own) == branches(other) => format!(
                "At node {number} both trees have {}, so only the label moves: {} becomes {}.",
                count(branches(own), "argument"),
                name(0, own),
                name(0, other)
            ),
            Operator::TreeUniform => format!(
                "At node {number} the trees have {} and {} arguments, so the whole subtree moves: {old} \
                 becomes {new}.",
                branches(own),
                branches(other)
            ),
            _ => format!(
                "Cut {old} out of parent {} at node {number}, and put parent {}'s {new} in its place.",
                side + 1,
                2 - side
            ),
        }
    }

    fn ask_child(&self, sheet: &mut Sheet, side: usize, first_child: Option<Vec<usize>>) -> Vec<usize> {
        let (id, operator, name, chosen) = (IDS[side], self.operator(), self.symbols.name(), self.chosen());
        let child =
            sheet.ask(id, self.symbols.clone(), sibling::model(&self.application, first_child), |q| {
                let q = question(q, operator, side).uses(operator.needs_common_region().then_some(REGION));
                self.application.tutor(q, side == 1, &name, None)
            });
        sheet.usually_ask(id);
        for (index, &nodes) in chosen.iter().enumerate().take(super::MOST_WORKED) {
            sheet.work(id, || {
                Step::new(format!("Building child {}", side + 1))
                    .figure(self.parents(&heading(operator), &[nodes], None))
                    .say(self.exchange(side, index, nodes))
            });
        }
        sheet.explain(id, || {
            Step::new(CHILDREN[side])
                .lead(format!("{}, {}.", heading(operator), self.application.choices(&name)))
                .figures([self.parents(&heading(operator), &chosen, None), self.children(side..side + 1)])
                .say(operators::rule(&self.application.variation))
        });
        child
    }

    fn knobs(&self) -> Vec<Knob> {
        let (variation, name) = (&self.application.variation, self.symbols.name());
        let rivals = [Operator::TreeOnePoint, Operator::TreeUniform];
        let rivals = if self.chosen().len() == 1 { &rivals[..] } else { &[] };
        let line = |label: String, path, nodes: &[u32]| {
            Knob::new(label, path, Control::Line(self.symbols.spell(nodes)))
                .with(choices::pinned(variation, &name))
        };
        let mut knobs =
            choices::knobs(variation, &name, rivals, self.parent(0).len().max(self.parent(1).len()));
        knobs.extend(
            sides(self.operator())
                .map(|side| line(PARENTS[side].into(), key!["parents", side], self.parent(side))),
        );
        if self.operator() == Operator::SubtreeMutation {
            knobs.push(line("New subtree".into(), key!["values"], &new_genes(variation)));
        }
        knobs
    }
}

impl Problem for Trees {
    fn teach(&self, sheet: &mut Sheet) {
        let operator = self.operator();
        sheet.open(|| {
            let written = sides(operator).map(|side| {
                format!(
                    "parent {} is {}",
                    side + 1,
                    words::shorten(&self.symbols.spell(self.parent(side)), 200)
                )
            });
            opening(
                operator,
                &self.application.choices(&self.symbols.name()),
                self.parents("Nodes numbered in pre-order", &[], None),
            )
            .say(format!("Written out, {}.", and(written)))
        });
        if self.operator().needs_common_region() {
            self.ask_region(sheet);
        }
        sides(operator).fold(None, |first_child, side| Some(self.ask_child(sheet, side, first_child)));
        sheet.close(|| {
            closing(
                operator,
                [self.children(sides(operator)), self.parents("Before", &self.chosen(), None).spare()],
            )
        });
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let trees: Vec<Genome> =
            sides(self.operator()).flat_map(|side| [self.parent(side).to_vec(), self.child(side)]).collect();
        let (chosen, is_branch) =
            (self.chosen(), |side: usize, at: usize| branches(self.parent(side)[at]) > 0);
        let is_edge = |&[a, b]: &[usize; 2]| branches(self.parent(0)[a]) != branches(self.parent(1)[b]);
        are_distinct(&trees)
            && trees.iter().all(|nodes| nodes.len() <= 10 && depth(nodes) <= DEEPEST)
            && chosen.iter().any(|&[a, b]| is_branch(0, a) || is_branch(1, b))
            && (!self.operator().needs_common_region()
                || (4..self.parent(0).len()).contains(&self.region().len()))
            && match self.operator() {
                Operator::TreeUniform => {
                    chosen.len() <= 3
                        && chosen.iter().any(is_edge)
                        && chosen.iter().any(|nodes| !is_edge(nodes) && is_branch(0, nodes[0]))
                }
                Operator::NodeReplacement => true,
                _ => !chosen[0].contains(&0),
            }
    }

    /// Other labels on the same shapes, so that the chosen nodes stay valid.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let primitives = self.symbols.primitives();
        let mut edits = vec![];
        for side in
            sides(self.operator()).filter(|&side| !wording.contains(&self.symbols.spell(self.parent(side))))
        {
            let relabel =
                |&node: &u32| if dice.chance(0.7) { primitives.other_than(node, dice) } else { node };
            let nodes: Genome = self.parent(side).iter().map(relabel).collect();
            edits.push(Edit::set(key!["parents", side], self.symbols.spell(&nodes)));
        }
        if !choices::are_mentioned(wording) {
            let mut variation = self.application.variation.clone();
            variation.forget_choices();
            variation.draw(self.parent(0), self.parent(1), &Space::Trees(primitives), dice);
            edits.extend(choices::pinned(&variation, &self.symbols.name()));
        }
        edits
    }
}
