//! What the graph is like: what each node reaches, its cyclomatic complexity, and its edge pairs.

use super::Given;
use super::figures::gate;
use super::forms::{Item, sorted};
use crate::base::ratio::whole;
use crate::base::words::{agree, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Number};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::graph::simple::is_simple;
use crate::testing::graph::{Path, is_cycle};
use crate::topics::shared::first_rows;

const MOST_REACHED: usize = 1000;
/// In a larger graph a node's reach is a detail, which has no step of its own.
const MOST_EXPLAINED: usize = 20;

impl Given {
    pub(super) fn ask_structure(&self, sheet: &mut Sheet) {
        if self.names.len() <= MOST_REACHED {
            self.graph.nodes().for_each(|node| self.ask_reach(sheet, node));
        } else {
            sheet.omit_results(["reach".into()], format!("Reach is listed for up to {MOST_REACHED} nodes."));
        }
        self.ask_complexity(sheet);
    }

    fn ask_reach(&self, sheet: &mut Sheet, node: usize) {
        let (name, next) = (&self.names[node], &self.graph.next[node]);
        let (id, is_small) = (format!("reach.{name}"), self.names.len() <= MOST_EXPLAINED);
        let model = self.graph.reach(node);
        let reach = sheet.ask(&id, Members::of(&self.names).never_empty(), model.clone(), |ask| {
            let others = model.iter().copied().filter(|&other| other != node).collect();
            let ask = if is_small { ask } else { ask.detail() };
            ask.label(format!("Reach of {name}"))
                .prompt(format!("Which nodes can be reached from {name}? A node reaches itself."))
                .hint("Follow the arrows as far as they go, loops included.")
                .hint(
                    "Start with the node. Add the successors of every node that you have, until nothing is \
                     new.",
                )
                .hint(format!(
                    "One edge from {name} leads to {}. Go on from there.",
                    self.nodes(next.iter().copied())
                ))
                .mistake(
                    OTHER_CONVENTION,
                    others,
                    "That counts only paths with an edge. Here a path of length 0 counts, so a node reaches \
                     itself.",
                )
                .mistake(
                    "one-step-only",
                    Members::sorted(next.iter().copied().chain([node])),
                    "Those are only the neighbours. Keep following the edges.",
                )
        });
        if is_small {
            sheet.explain(&id, || {
                let figure = self.drawn("Graph", |picture| {
                    reach.iter().for_each(|&other| picture.nodes[other].name.role = Role::Good);
                    picture
                        .edges
                        .iter_mut()
                        .filter(|edge| reach.contains(&edge.from))
                        .for_each(|edge| edge.label.role = Role::Good);
                    gate(picture, &id);
                });
                let out = self.graph.nodes().filter(|other| !reach.contains(other));
                Step::new(format!("What {name} reaches")).figures(figure).say(
                    match self.names.len() - reach.len() {
                        0 => format!("Some path leads from {name} to every node."),
                        _ => format!(
                            "Following the edges from {name} finds {}. No path leads to {}.",
                            count(reach.len(), "node"),
                            self.nodes(out)
                        ),
                    },
                )
            });
        }
    }

    fn ask_complexity(&self, sheet: &mut Sheet) {
        let (graph, id) = (&self.graph, "cyclomatic_complexity");
        let ((edges, nodes), model) = (graph.joined_size(), graph.cyclomatic_complexity());
        let (own_edges, own_nodes) = (graph.edges().count(), self.names.len());
        let counts = format!("There are {} and {}.", count(own_edges, "edge"), count(own_nodes, "node"))
            + &[(&graph.initial, "initial"), (&graph.finals, "final")]
                .into_iter()
                .filter(|(ends, _)| ends.len() > 1)
                .map(|(ends, kind)| {
                    format!(
                        " Joining the {0} {kind} nodes to a new one adds {0} edges and 1 node.",
                        ends.len()
                    )
                })
                .collect::<String>();
        sheet.ask(id, Number::Count, whole(model), |ask| {
            ask.label("Cyclomatic complexity")
                .prompt("What is the cyclomatic complexity?")
                .hint("Count the edges and the nodes. Is there just one way out?")
                .hint("E − N + 2, once several exits have been joined to a new node.")
                .hint(format!("{edges} − {nodes} + 2"))
                .mistake(
                    "exits-not-joined",
                    whole(own_edges as i64 - own_nodes as i64 + 2),
                    "The formula needs one entry and one exit. Join the others to a new node first.",
                )
                .mistake(
                    "one-too-few",
                    whole(model - 1),
                    "That counts the choices. The path that you start from counts too: E − N + 2.",
                )
        });
        sheet.explain(id, || {
            let forks = self.drawn("Graph", |picture| {
                graph
                    .nodes()
                    .filter(|&node| graph.next[node].len() > 1)
                    .for_each(|node| picture.nodes[node].name.role = Role::Focus);
            });
            Step::new("Cyclomatic complexity")
                .lead("It counts the independent paths: one, and one more for each extra way out of a node.")
                .figures(self.listing(&[], None).into_iter().chain(forks))
                .say(counts)
                .formula(format!("E − N + 2 = {edges} − {nodes} + 2 = {model}"))
        });
    }

    pub(super) fn ask_edge_pairs(&self, sheet: &mut Sheet, model: &[Path]) -> Vec<Path> {
        let (graph, id) = (&self.graph, "edge_pairs");
        let through = |node: usize| graph.before[node].len() * graph.next[node].len();
        let busiest = graph.nodes().rev().max_by_key(|&node| through(node)).unwrap_or(0);
        let busy = format!(
            "{} is entered from {} and left for {}, which makes {} × {}.",
            self.names[busiest],
            self.nodes(graph.before[busiest].iter().copied()),
            self.nodes(graph.next[busiest].iter().copied()),
            graph.before[busiest].len(),
            graph.next[busiest].len()
        );
        let only =
            |keep: fn(&Path) -> bool| model.iter().filter(|path| keep(path)).cloned().collect::<Vec<_>>();
        let pairs = sheet.ask(id, self.form(Item::Path), model.to_vec(), |ask| {
            ask.label("Edge pairs")
                .prompt("List the requirements of edge-pair coverage.")
                .hint("Take each node in turn as the middle of a path of two edges.")
                .hint(
                    "Pair every edge into a node with every edge out of it. An edge that is in no pair \
                     counts alone.",
                )
                .hint(&busy)
                .mistake(
                    "not-simple-left-out",
                    only(|path| is_simple(path)),
                    "An edge pair need not be a simple path: a self-loop pairs with its neighbours, and \
                     with itself.",
                )
                .mistake("cycles-left-out", only(|path| !is_cycle(path)), "A pair may end where it began.")
                .mistake(
                    "lone-edge-left-out",
                    only(|path| path.len() == 3),
                    "An edge that is in no pair is a requirement by itself.",
                )
                .mistake(
                    "edges-not-pairs",
                    sorted(graph.edges().map(|(from, to)| vec![from, to])),
                    "Those are single edges. An edge pair has two edges, so three nodes.",
                )
                .admit(|paths| paths.iter().all(|path| graph.is_path(path)))
        });
        sheet.work(id, || {
            let figure = self.drawn("Graph", |picture| {
                model
                    .iter()
                    .filter(|pair| pair.len() == 3 && pair[1] == busiest)
                    .take(100)
                    .for_each(|pair| picture.light(pair, Role::Focus));
                picture.focus = Some(busiest);
            });
            let names = |nodes: &[usize]| self.cell(nodes, Role::Plain);
            let middles: Vec<usize> = graph.nodes().filter(|&node| through(node) > 0).collect();
            let row = |&node: &usize| {
                let cells = [
                    names(&graph.before[node]),
                    names(&[node]),
                    names(&graph.next[node]),
                    Cell::new(through(node), Role::Plain),
                ];
                Row::new(cells).focus(node == busiest)
            };
            let table = Table::new(["from", "via", "to", "pairs"], first_rows(middles.iter().map(row)));
            Step::new("Edge pairs")
                .figures(self.beside(figure, Figure::new("Ways through each node", table), &[]))
                .say("An edge pair is a way through a node: any edge in, then any edge out.")
                .say(&busy)
        });
        sheet.explain(id, || {
            let lone: Vec<&Path> = pairs.iter().filter(|path| path.len() == 2).collect();
            let step = Step::new("Edge pairs")
                .figures(self.beside(self.plain(), self.path_list("Edge pairs", &pairs).after(id), &[]))
                .say(format!(
                    "The ways through all the nodes come to {}.",
                    count(pairs.len() - lone.len(), "edge pair")
                ));
            step.say(match lone.len() {
                0 => String::new(),
                many => format!(
                    "{} {} in no pair, and so required alone.",
                    self.paths(lone),
                    agree(many, "is", "are")
                ),
            })
        });
        pairs
    }
}
