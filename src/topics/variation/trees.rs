//! The operators of genetic programming, on trees that are drawn as trees.

use super::{CHILDREN, IDS, PARENTS, bracketed, choices, closing, heading, opening, question, sides};
use crate::base::dice::Dice;
use crate::base::words::{self, and, count};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::forms::{Form, Members};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step, Value};
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Sequence, Shape};
use crate::search::Genome;
use crate::search::problem::Space;
use crate::search::tree::{self, Primitives};
use crate::search::variation::{Operator, Origin, alleles, traced};
use crate::topics::Problem;
use crate::topics::shared::are_distinct;
use crate::topics::shared::operators::{self, Application, VariationKeys, gene_cells, genome, strip, trees};
use indexmap::IndexSet;

const REGION: &str = "common_region";
/// Deeper trees do not fit a small screen.
const DEEPEST: usize = 3;

pub struct Trees {
    application: Application,
    symbols: Symbols,
}

/// Every label in the problem, with its arity. It is also the form of a tree as an answer.
#[derive(Clone, Default)]
struct Symbols(IndexSet<(String, usize)>);

/// A set of nodes, which are reported as numbers.
struct Nodes(Members);

fn arity(node: u32) -> usize {
    tree::arity(node).unwrap_or(0)
}

fn indices(nodes: &[u32]) -> Vec<usize> {
    nodes.iter().map(|&node| node as usize).collect()
}

fn depth(nodes: &[u32]) -> usize {
    let above = |node: usize| (0..node).filter(|&root| tree::subtree(nodes, root).contains(&node)).count();
    (0..nodes.len()).map(above).max().unwrap_or(0)
}

impl Symbols {
    fn learn(&mut self, text: &str) -> Result<Genome, String> {
        trees::read(text, &mut |label, arity| Ok(self.0.insert_full((label.into(), arity)).0))
    }

    fn name(&self) -> impl Fn(usize, u32) -> String {
        |_, node| self.0[tree::label(node)].0.clone()
    }

    fn spell(&self, nodes: &[u32]) -> String {
        trees::write(nodes, &self.name())
    }

    fn primitives(&self) -> Primitives {
        let nodes = self.0.iter().enumerate().map(|(label, (_, arity))| tree::node(label, *arity));
        let (terminals, functions) = nodes.partition(|&node| arity(node) == 0);
        Primitives { functions, terminals, most_nodes: usize::MAX }
    }
}

impl Form for Symbols {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "a tree in brackets, each operator before its arguments".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        let mut find = |label: &str, arity: usize| {
            let is_alike =
                |(known, takes): &(String, usize)| *takes == arity && known.eq_ignore_ascii_case(label);
            let exact = self.0.get_index_of(&(label.to_string(), arity));
            exact.or_else(|| self.0.iter().position(is_alike)).ok_or_else(|| {
                format!("no `{}` in this problem has {}", words::shorten(label, 40), count(arity, "argument"))
            })
        };
        trees::read(text, &mut find).map(|nodes| indices(&nodes))
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        self.spell(&genome(answer))
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Text(self.write(answer))
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        answer.last().map(|&leaf| vec![leaf])
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        let agreeing = given.iter().zip(right).take_while(|(given, right)| given == right).count();
        format!("Reading your tree from the left, it first goes wrong at node {}.", agreeing + 1)
    }
}

impl Form for Nodes {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "node numbers, in any order".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        self.0.read(text)
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        self.0.write(answer)
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Set(answer.iter().map(|node| Value::Exact(crate::base::ratio::whole(node + 1))).collect())
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        self.0.spoil(answer)
    }

    fn locate(&self, text: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        self.0.locate(text, given, right)
    }
}

/// The text of a tree, which must not be split at its spaces.
fn one_tree(written: &Sequence) -> Result<&str, String> {
    match written {
        Shape::Word(word) => Ok(&word.text),
        Shape::List(words) if words.len() == 1 => Ok(&words[0].text),
        _ => Err("this is not one tree".into()),
    }
}

impl Trees {
    pub fn read(operator: Operator, keys: &VariationKeys, dice: &mut Dice) -> Result<Self, Fault> {
        let (mut symbols, mut parents) = (Symbols::default(), vec![]);
        let unreadable =
            |why: String| Fault::new(why, "write a tree as one string, such as \"(+ x (* y 2))\"");
        for (side, written) in keys.parents.iter().enumerate() {
            let nodes = one_tree(written).and_then(|text| symbols.learn(text));
            parents.push((
                PARENTS[side].to_lowercase(),
                nodes.map_err(|why| unreadable(why).at(key!["parents", side]))?,
            ));
        }
        let pair: [&[u32]; 2] = [&parents[0].1, &parents[parents.len() - 1].1];
        let mut shared = keys.clone();
        let values = shared.values.take_if(|_| !operator.is_crossover());
        let mut variation =
            shared.fixed(operator, pair, &Space::Trees(symbols.primitives()), &|_, _| None)?;
        let refuse = |cause: String, remedy: &str| Fault::new(cause, remedy).at(key!["values"]);
        let mut new = vec![];
        match &values {
            Some(values) if operator == Operator::SubtreeMutation => {
                new = one_tree(values)
                    .and_then(|text| symbols.learn(text))
                    .map_err(|why| unreadable(why).at(key!["values"]))?;
            }
            Some(values)
                if values.items().len() != variation.positions.len() || values.items().is_empty() =>
            {
                return Err(refuse(
                    "there is not one value for each node".into(),
                    "give `nodes`, and a label for each",
                ));
            }
            Some(values) => {
                for (label, &at) in values.items().into_iter().zip(&variation.positions) {
                    let wanted = arity(pair[0][at]);
                    let label = trees::read(&label, &mut |_, _| Ok(0))
                        .ok()
                        .filter(|nodes| nodes.len() == 1)
                        .map(|_| trees::plain(&label))
                        .ok_or_else(|| {
                            refuse(
                                format!("`{label}` is not a single label"),
                                "use subtree-mutation for a whole subtree",
                            )
                        })?;
                    let known = symbols.0.iter().find(|(known, _)| *known == label).map(|(_, takes)| *takes);
                    if let Some(takes) = known.filter(|_| !symbols.0.contains(&(label.clone(), wanted))) {
                        let cause = format!(
                            "`{label}` takes {}, but node {} has {wanted}",
                            count(takes, "argument"),
                            at + 1
                        );
                        return Err(refuse(cause, "give a label of the same arity"));
                    }
                    new.push(tree::node(symbols.0.insert_full((label, wanted)).0, wanted));
                }
            }
            None => {}
        }
        variation.values = new.into_iter().map(i64::from).collect();
        // Uniform crossover may draw no node at all, which leaves nothing to work out.
        loop {
            variation.draw(pair[0], pair[1], &Space::Trees(symbols.primitives()), dice);
            if !variation.positions.is_empty() {
                break;
            }
        }
        let own = Self { application: Application { variation, parents }, symbols };
        if operator == Operator::NodeReplacement && values.is_none() && own.child(0) == own.parent(0) {
            return Err(refuse(
                "the tree has no other label for that node".into(),
                "give `nodes` and `values`",
            ));
        }
        Ok(own)
    }

    fn operator(&self) -> Operator {
        self.application.variation.operator
    }

    fn parent(&self, side: usize) -> &[u32] {
        &self.application.parents[side % self.application.parents.len()].1
    }

    fn child(&self, side: usize) -> Genome {
        alleles(&self.application.child(side == 1))
    }

    fn has_region(&self) -> bool {
        matches!(self.operator(), Operator::TreeOnePoint | Operator::TreeUniform)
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
                let number =
                    if side == 1 && self.has_region() { String::new() } else { format!("{}:", at + 1) };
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

    fn ask_region(&self, sheet: &mut Sheet) {
        let (region, first, second) = (self.region(), self.parent(0), self.parent(1));
        let those = |test: &dyn Fn(u32, u32) -> bool| -> Vec<usize> {
            region.iter().filter(|[a, b]| test(first[*a], second[*b])).map(|[a, _]| *a).collect()
        };
        let edge = those(&|a, b| arity(a) != arity(b));
        let numbers = |nodes: &[usize]| {
            format!(
                "{} {}",
                words::agree(nodes.len(), "node", "nodes"),
                and(nodes.iter().map(|node| node + 1))
            )
        };
        let rule = "The root is common. Where a common node has equally many children in both trees, they \
                    are common too.";
        sheet.ask(REGION, Nodes(Members::of(&Names::numbered("", first.len()))), those(&|_, _| true), |q| {
            q.label("The common region")
                .prompt("Which nodes of parent 1 lie in the common region?")
                .hint("Walk down both trees together. Only their shapes matter, not their labels.")
                .hint(rule)
                .hint(match edge.len() {
                    0 => "The numbers of children never differ.".into(),
                    _ => format!(
                        "The numbers of children differ at {}, so go no deeper there.",
                        numbers(&edge)
                    ),
                })
                .mistake(
                    "edge-left-out",
                    those(&|a, b| arity(a) == arity(b)),
                    "A node where the numbers of children differ is still common. Only what lies below it \
                     is not.",
                )
                .mistake(
                    "labels-compared",
                    those(&|a, b| a == b),
                    "Those are the nodes whose labels match. The region depends on shape alone.",
                )
                .mistake(
                    "too-deep",
                    (0..first.len()).collect(),
                    "That is the whole tree. The region ends where the numbers of children differ.",
                )
        });
        sheet.usually_ask(REGION);
        sheet.explain(REGION, || {
            Step::new("The common region")
                .lead("This crossover works only where the two trees overlap in shape.")
                .figure(self.parents("Parents", &region, Some(REGION)))
                .say(rule)
                .say(match edge.len() {
                    0 => "These trees have the same shape, so every node is common.".into(),
                    _ => format!(
                        "The region, in brackets, stops at {}, where the numbers of children differ.",
                        numbers(&edge)
                    ),
                })
        });
    }

    /// What happens at one chosen node.
    fn exchange(&self, side: usize, index: usize, nodes: [usize; 2]) -> String {
        let (name, values) = (self.symbols.name(), &self.application.variation.values);
        let (at, number) = (nodes[side], nodes[if self.has_region() { 0 } else { side }] + 1);
        let (own, other) = (self.parent(side)[at], self.parent(1 - side)[nodes[1 - side]]);
        let (old, new) = (self.branch(side, at), self.branch(1 - side, nodes[1 - side]));
        match self.operator() {
            Operator::NodeReplacement => {
                format!(
                    "At node {number}, the label {} becomes {}. Nothing below it changes.",
                    name(0, own),
                    name(0, values[index] as u32)
                )
            }
            Operator::SubtreeMutation => {
                let new: Genome = values.iter().map(|&node| node as u32).collect();
                format!(
                    "Node {number} is the root of {old}. All of that goes, and {} takes its place.",
                    self.symbols.spell(&new)
                )
            }
            Operator::TreeUniform if arity(own) == arity(other) => format!(
                "At node {number} both trees have {}, so only the label moves: {} becomes {}.",
                count(arity(own), "argument"),
                name(0, own),
                name(0, other)
            ),
            Operator::TreeUniform => format!(
                "At node {number} the trees have {} and {} arguments, so the whole subtree moves: {old} \
                 becomes {new}.",
                arity(own),
                arity(other)
            ),
            _ => format!(
                "Cut {old} out of parent {} at node {number}, and put parent {}'s {new} in its place.",
                side + 1,
                2 - side
            ),
        }
    }

    fn ask_child(&self, sheet: &mut Sheet, side: usize) {
        let (id, operator, name, chosen) = (IDS[side], self.operator(), self.symbols.name(), self.chosen());
        sheet.ask(id, self.symbols.clone(), self.application.answer(side == 1), |q| {
            let q = question(q, operator, side).uses(self.has_region().then_some(REGION));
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
            let new: Genome = variation.values.iter().map(|&node| node as u32).collect();
            knobs.push(line("New subtree".into(), key!["values"], &new));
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
        if self.has_region() {
            self.ask_region(sheet);
        }
        sides(operator).for_each(|side| self.ask_child(sheet, side));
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
        let (chosen, is_branch) = (self.chosen(), |side: usize, at: usize| arity(self.parent(side)[at]) > 0);
        let is_edge = |&[a, b]: &[usize; 2]| arity(self.parent(0)[a]) != arity(self.parent(1)[b]);
        are_distinct(&trees)
            && trees.iter().all(|nodes| nodes.len() <= 10 && depth(nodes) <= DEEPEST)
            && chosen.iter().any(|&[a, b]| is_branch(0, a) || is_branch(1, b))
            && (!self.has_region() || (4..self.parent(0).len()).contains(&self.region().len()))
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
