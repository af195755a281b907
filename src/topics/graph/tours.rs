//! Whether a test path tours a subpath directly, with a sidetrip, with a detour, or not at all.

use super::Given;
use super::figures::gate;
use crate::base::words::shorten;
use crate::lesson::figure::{Cell, Figure, Role, Strip, Strips};
use crate::lesson::forms::Choice;
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::testing::graph::Path;
use crate::testing::graph::touring::Touring;

const MOST_TOURS: usize = 1000;
const MOST_LINED_UP: usize = 100;
const NONE: usize = 3;

impl Given {
    pub(super) fn tour_ids(&self) -> impl Iterator<Item = (String, usize, usize)> {
        let pairs =
            (0..self.subpaths.len()).flat_map(|part| (0..self.tests.len()).map(move |test| (test, part)));
        let pairs = pairs.filter(|_| self.tests.len() * self.subpaths.len() <= MOST_TOURS);
        pairs.map(|(test, part)| {
            (format!("tour.{}.{}", self.test_names[test], self.subpaths[part].0), test, part)
        })
    }

    pub(super) fn ask_tours(&self, sheet: &mut Sheet, tests: &[Path]) {
        if self.tests.len() * self.subpaths.len() > MOST_TOURS {
            return sheet.omit_results(
                ["tour".into()],
                format!("Tours are listed for up to {MOST_TOURS} pairs of a test path and a subpath."),
            );
        }
        let choices = Names::new(Touring::NAMES.iter().chain(&["none"]));
        for (id, test, part) in self.tour_ids() {
            let (name, path, (part_name, part)) =
                (&self.test_names[test], &tests[test], &self.subpaths[part]);
            let tour = Touring::between(path, part);
            let model = tour.map_or(NONE, |tour| tour as usize);
            sheet.ask(&id, Choice::offered(&choices), model, |ask| {
                let too_strict = [
                    (
                        "not-consecutive",
                        "A direct tour has the nodes one after another, with nothing between.",
                    ),
                    (
                        "edge-skipped",
                        "A sidetrip returns to the node that it left, so every edge of the subpath is still \
                         taken.",
                    ),
                    ("node-skipped", "Even a detour visits every node of the subpath, in order."),
                ];
                ask.label(format!("How {name} tours {part_name}"))
                    .prompt(format!("How does {name} tour {part_name}? Give the strictest that holds."))
                    .hint("Look for the whole subpath first, then for its edges, then for its nodes.")
                    .hint("Direct: unbroken. Sidetrip: every edge, in order. Detour: every node, in order.")
                    .hint(format!("Look for {} in {}.", self.path(part), self.path(path)))
                    .uses(self.has_path_result(test).then(|| self.path_id(test)))
                    .each(0..model, |ask, other| ask.mistake(too_strict[other].0, other, too_strict[other].1))
                    .each(model + 1..NONE, |ask, other| {
                        ask.mistake(
                            "not-strictest",
                            other,
                            "That holds, but so does a stricter kind of tour.",
                        )
                    })
            });
            sheet.explain(&id, || self.explain_tour(&id, (name, path), (part_name, part), tour, test));
        }
    }

    fn explain_tour(
        &self,
        id: &str,
        (name, path): (&str, &Path),
        (part_name, part): (&str, &Path),
        tour: Option<Touring>,
        test: usize,
    ) -> Step {
        let positions = tour.and_then(|tour| tour.positions(path, part)).unwrap_or_default();
        let aside = positions.windows(2).find(|pair| {
            pair[1] > pair[0] + 1
                && (tour != Some(Touring::Detour)
                    || !crate::testing::graph::contains(path, &[path[pair[0]], path[pair[1]]]))
        });
        let by_a_self_loop = positions
            .windows(2)
            .find(|pair| tour == Some(Touring::Sidetrip) && path[pair[0]] == path[pair[1]]);
        let aside = aside
            .or(positions.windows(2).find(|pair| pair[1] > pair[0] + 1))
            .or(by_a_self_loop)
            .map_or(&[][..], |pair| &path[pair[0]..=pair[1]]);
        let figure = self.drawn("Graph", |picture| {
            picture.light(aside, Role::ParentB);
            gate(picture, id);
            for edge in picture
                .edges
                .iter_mut()
                .filter(|edge| part.windows(2).any(|step| step == [edge.from, edge.to]))
            {
                edge.label = Cell::new(&edge.label.text, Role::Focus);
            }
            part.iter().for_each(|&node| {
                picture.nodes[node].name = Cell::new(&picture.nodes[node].name.text, Role::Focus)
            });
        });
        let strip = |label: &str, genes: Vec<Cell>| Strip {
            label: shorten(label, 20).into(),
            genes,
            note: Cell::default(),
        };
        let node = |(at, &node): (usize, &usize)| {
            let role = if positions.contains(&at) {
                Role::Focus
            } else if positions.first() < Some(&at) && Some(&at) < positions.last() {
                Role::ParentB
            } else {
                Role::Muted
            };
            match self.has_path_result(test) {
                true => Cell::new(&self.names[node], role).after(id),
                false => Cell::new(&self.names[node], role).until(id, &self.names[node]),
            }
        };
        let wanted =
            part.iter().take(MOST_LINED_UP).map(|&node| Cell::new(&self.names[node], Role::Focus)).collect();
        let strips = Strips::uncut([
            strip(name, path.iter().enumerate().take(MOST_LINED_UP).map(node).collect()),
            strip(part_name, wanted),
        ]);
        let strips = Figure::new("Test path and subpath", strips);
        let ends = || (&self.names[aside[0]], &self.names[aside[aside.len() - 1]]);
        let why = match tour {
            Some(Touring::Direct) => {
                format!("{name} holds {} unbroken, so the tour is direct.", self.path(part))
            }
            Some(Touring::Sidetrip) => format!(
                "{name} leaves {part_name} at {} for {} and comes back to the same node. Every edge of \
                 {part_name} is still taken in order: a sidetrip.",
                ends().0,
                self.path(aside)
            ),
            Some(Touring::Detour) => format!(
                "{name} gets from {} to {} by {}. It visits the nodes of {part_name} in order, but not its \
                 edges: a detour.",
                ends().0,
                ends().1,
                self.path(aside)
            ),
            None => match (1..part.len())
                .take(MOST_LINED_UP)
                .take_while(|&length| Touring::Detour.tours(path, &part[..length], |_| true))
                .last()
            {
                None => format!(
                    "{name} never visits {}, so it does not tour {part_name} in any way.",
                    self.names[part[0]]
                ),
                Some(length) => format!(
                    "{name} visits {} in order, but not the rest after that. So it does not tour \
                     {part_name} even with a detour.",
                    self.path(&part[..length])
                ),
            },
        };
        Step::new(format!("Does {name} tour {part_name}?"))
            .figures(self.beside(
                figure,
                if self.has_path_result(test) { strips.after(id) } else { strips },
                &[],
            ))
            .lead(format!("{part_name} is {}.", self.path(part)))
            .say(why)
    }
}
