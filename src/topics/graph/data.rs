//! Data flow: where each variable is defined and used, its du-pairs and its du-paths.

use super::figures::list;
use super::forms::{Item, sorted};
use super::{Given, MOST_BY_HAND};
use crate::base::words::{agree, count, join};
use crate::base::work::Progress;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::testing::graph::data::Variable;
use crate::testing::graph::{Budget, Path, is_cycle};
use crate::topics::shared::first_rows;

/// A variable with more definitions has no step for each.
const MOST_FOLLOWED: usize = 4;
/// Later variables have no steps, unless the file asks about them by name.
const MOST_EXPLAINED: usize = 12;

impl Given {
    pub(super) fn ask_data_flow(
        &self,
        sheet: &mut Sheet,
        pairs: &[Vec<Path>],
        paths: Option<&[Vec<Path>]>,
    ) -> Option<Vec<Vec<Path>>> {
        let mut carried = vec![];
        for (index, (variable, pairs)) in self.variables.iter().zip(pairs).enumerate() {
            let paths = paths.map(|paths| &paths[index][..]);
            let is_explained = index < MOST_EXPLAINED || sheet.asks_about(&[&variable.name]);
            self.ask_du_pairs(sheet, variable, pairs);
            if is_explained {
                self.explain_du_pairs(sheet, variable, pairs, paths.unwrap_or_default());
            }
            let own = paths.map(|paths| self.ask_du_paths(sheet, variable, paths));
            if let Some(own) = own.as_ref().filter(|_| is_explained) {
                self.explain_du_paths(sheet, variable, own);
            }
            carried.extend(own);
        }
        paths.map(|_| carried)
    }

    pub(super) fn def_use_table(&self) -> Figure {
        let nodes = |nodes: &std::collections::BTreeSet<usize>| {
            self.cell(&Vec::from_iter(nodes.iter().copied()), Role::Plain)
        };
        let row = |variable: &Variable| {
            Row::new([variable.name.as_str().into(), nodes(&variable.defs), nodes(&variable.uses)])
        };
        Figure::new(
            "Definitions and uses",
            Table::new(["", "defined at", "used at"], first_rows(self.variables.iter().map(row))),
        )
    }

    /// The graph with what each node does to a variable, and some paths lit.
    pub(super) fn annotated<'a>(
        &self,
        variable: &Variable,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Option<Figure> {
        self.drawn(&format!("Flow of {}", variable.name), |picture| {
            for (index, node) in picture.nodes.iter_mut().enumerate() {
                let actions = [(&variable.uses, "use"), (&variable.defs, "def"), (&variable.kills, "kill")];
                let note = join(
                    actions.into_iter().filter(|(nodes, _)| nodes.contains(&index)).map(|(_, action)| action),
                    ",",
                );
                node.note =
                    Cell::new(note, if variable.survives(index) { Role::Series(2) } else { Role::Series(1) });
            }
            paths.into_iter().for_each(|path| picture.light(path, Role::Focus));
        })
    }

    fn places(&self, variable: &Variable) -> String {
        let at = |nodes: &std::collections::BTreeSet<usize>| {
            if nodes.is_empty() {
                "nowhere".into()
            } else {
                format!("at {}", self.nodes(nodes.iter().copied()))
            }
        };
        format!("{} is defined {} and used {}.", variable.name, at(&variable.defs), at(&variable.uses))
    }

    /// The du-paths that there would be if no definition got in the way, in a small graph.
    fn unblocked(&self, variable: &Variable) -> Option<Vec<Path>> {
        let progress = Progress::default();
        let (mut steps, mut room) =
            (Budget::new(20 * MOST_BY_HAND, &progress), Budget::new(20 * MOST_BY_HAND, &progress));
        let alone = |&def: &usize| {
            Variable { defs: [def].into(), uses: variable.uses.clone(), ..Variable::default() }
                .du_paths(&self.graph, &mut steps, &mut room)
                .ok()
        };
        let is_small = self.names.len() <= MOST_BY_HAND;
        Some(is_small.then(|| variable.defs.iter().map(alone).collect::<Option<Vec<_>>>())??.concat())
    }

    fn ask_du_pairs(&self, sheet: &mut Sheet, variable: &Variable, model: &[Path]) {
        let (name, id) = (&variable.name, format!("du_pairs.{}", variable.name));
        sheet.ask(&id, self.form(Item::Tuple(2, "pairs of a definition and a use")), model.to_vec(), |ask| {
            let reachable = self.unblocked(variable).map(|paths| sorted(paths.iter().map(|path| ends(path))));
            let own: Vec<Path> =
                variable.defs.intersection(&variable.uses).map(|&node| vec![node, node]).collect();
            ask.label(format!("Du-pairs of {name}"))
                .prompt(format!("List the du-pairs of {name}, each as [definition, use]."))
                .hint(
                    "Follow the value from each definition. Which uses can it get to before it is \
                         replaced?",
                )
                .hint(
                    "A du-pair needs a path from the definition to the use with no definition between. \
                         In one node the use comes first.",
                )
                .hint(self.places(variable))
                .each(reachable, |ask, pairs| {
                    ask.mistake(
                        "not-def-clear",
                        pairs,
                        "A path is not enough. The value must arrive without being defined again on the \
                             way.",
                    )
                })
                .mistake(
                    "loop-left-out",
                    model.iter().filter(|pair| !is_cycle(pair)).cloned().collect(),
                    "A loop can carry a value back to the use in its own node.",
                )
                .mistake(
                    "def-before-use",
                    sorted(model.iter().cloned().chain(own)),
                    "In one node the use comes first, so it sees that node's definition only by way of \
                         a loop.",
                )
        });
    }

    fn explain_du_pairs(&self, sheet: &mut Sheet, variable: &Variable, pairs: &[Path], paths: &[Path]) {
        let (name, id) = (&variable.name, format!("du_pairs.{}", variable.name));
        for &def in variable
            .defs
            .iter()
            .filter(|_| variable.defs.len() <= MOST_FOLLOWED && paths.len() <= MOST_BY_HAND)
        {
            sheet.work(&id, || self.follow(variable, def, pairs, paths));
        }
        sheet.explain(&id, || {
            let table = self.pair_table(variable, pairs, usize::MAX).after(&id);
            Step::new(format!("Du-pairs of {name}"))
                .lead(self.places(variable))
                .figures(self.beside(self.annotated(variable, []), table, &[]))
                .say(format!(
                    "That makes {}: a definition, and a use that its value can reach.",
                    count(pairs.len(), "du-pair")
                ))
        });
    }

    /// A row for each definition up to `last`, with the uses that it reaches.
    fn pair_table(&self, variable: &Variable, pairs: &[Path], last: usize) -> Figure {
        let defs: Vec<usize> = variable.defs.range(..=last).copied().collect();
        let row = |&def: &usize| {
            let uses: Path = pairs.iter().filter(|pair| pair[0] == def).map(|pair| pair[1]).collect();
            let uses = if uses.is_empty() {
                Cell::new("no use", Role::Muted)
            } else {
                self.cell(&uses, Role::Plain)
            };
            Row::new([self.cell(&[def], Role::Plain), uses]).focus(def == last)
        };
        Figure::new(
            format!("Du-pairs of {}", variable.name),
            Table::new(["def", "reaches"], first_rows(defs.iter().map(row))),
        )
    }

    fn follow(&self, variable: &Variable, def: usize, pairs: &[Path], paths: &[Path]) -> Step {
        let reached: Vec<usize> = pairs.iter().filter(|pair| pair[0] == def).map(|pair| pair[1]).collect();
        let beyond: Vec<usize> =
            self.graph.next[def].iter().flat_map(|&next| self.graph.reach(next)).collect();
        let blocked: Vec<usize> = variable
            .uses
            .iter()
            .copied()
            .filter(|used| beyond.contains(used) && !reached.contains(used))
            .collect();
        let figure = self.annotated(variable, paths.iter().filter(|path| path[0] == def));
        let found = match reached.len() {
            0 => "reaches no use".into(),
            many => format!("reaches the {} at {}", agree(many, "use", "uses"), self.nodes(reached)),
        };
        Step::new(format!("Following {} from {}", variable.name, self.names[def]))
            .figures(self.beside(figure, self.pair_table(variable, pairs, def), &[def]))
            .say(format!(
                "Follow the edges from {} until {} loses this value. It {found}.",
                self.names[def], variable.name
            ))
            .say(if blocked.is_empty() {
                String::new()
            } else {
                format!("Paths lead to {} too, but none of them keeps the value.", self.nodes(blocked))
            })
    }

    fn ask_du_paths(&self, sheet: &mut Sheet, variable: &Variable, model: &[Path]) -> Vec<Path> {
        let (name, id) = (&variable.name, format!("du_paths.{}", variable.name));
        sheet.ask(&id, self.form(Item::Path), model.to_vec(), |ask| {
            let one_each = one_for_each_pair(model);
            let pairs = one_each.len();
            let is_one_each = move |paths: &Vec<Path>| {
                paths.len() == pairs
                    && one_for_each_pair(paths).len() == pairs
                    && paths.iter().all(|path| model.binary_search(path).is_ok())
            };
            ask.label(format!("Du-paths of {name}"))
                .prompt(format!("List the du-paths of {name}."))
                .hint("Take the du-pairs one at a time, and find every way from the definition to the use.")
                .hint(
                    "A du-path is a simple path from a definition to a use, with no definition between its \
                     ends.",
                )
                .hint(format!(
                    "Find every such path for {}.",
                    self.paths(&sorted(model.iter().map(|path| ends(path))))
                ))
                .uses([format!("du_pairs.{name}")])
                .each(self.unblocked(variable), |ask, paths| {
                    ask.mistake(
                        "not-def-clear",
                        paths,
                        "A du-path may not pass another definition of the variable.",
                    )
                })
                .mistake(
                    "cycles-left-out",
                    model.iter().filter(|path| !is_cycle(path)).cloned().collect(),
                    "A du-path may end where it began, when that node uses the value before it defines it.",
                )
                .mistake_if(
                    "one-path-per-pair",
                    one_each,
                    is_one_each,
                    "That is one path for each pair. Where the ways fork, each is a du-path.",
                )
                .admit(|paths| paths.iter().all(|path| path.len() > 1 && self.graph.is_path(path)))
        })
    }

    fn explain_du_paths(&self, sheet: &mut Sheet, variable: &Variable, paths: &[Path]) {
        let (name, id) = (&variable.name, format!("du_paths.{}", variable.name));
        let table = |focus: Option<&Path>| {
            let role = |path: &Path| {
                focus.map_or(Role::Plain, |pair| if ends(path) == *pair { Role::Focus } else { Role::Muted })
            };
            list(&format!("Du-paths of {name}"), paths.iter().map(|path| vec![self.cell(path, role(path))]))
        };
        let pairs =
            if paths.len() <= MOST_BY_HAND { sorted(paths.iter().map(|path| ends(path))) } else { vec![] };
        for pair in pairs.iter().filter(|_| pairs.len() <= 6) {
            sheet.work(&id, || {
                let own: Vec<&Path> = paths.iter().filter(|path| ends(path) == *pair).collect();
                Step::new(format!("Du-paths of {name}"))
                    .figures(self.beside(
                        self.annotated(variable, own.iter().copied()),
                        table(Some(pair)),
                        pair,
                    ))
                    .say(format!(
                        "From the definition at {} to the use at {} there {} {}: {}.",
                        self.names[pair[0]],
                        self.names[pair[1]],
                        agree(own.len(), "is", "are"),
                        count(own.len(), "simple, def-clear path"),
                        self.paths(own.iter().copied())
                    ))
            });
        }
        sheet.explain(&id, || {
            Step::new(format!("Du-paths of {name}"))
                .figures(self.beside(self.annotated(variable, []), table(None).after(&id), &[]))
                .say(format!(
                    "{name} has {}. All-defs requires one from each definition, all-uses one for each pair, \
                     and all-du-paths every one.",
                    count(paths.len(), "du-path")
                ))
        });
    }
}

fn ends(path: &[usize]) -> Path {
    vec![path[0], path[path.len() - 1]]
}

fn one_for_each_pair(paths: &[Path]) -> Vec<Path> {
    let mut seen = std::collections::HashSet::new();
    paths.iter().filter(|path| seen.insert(ends(path))).cloned().collect()
}
