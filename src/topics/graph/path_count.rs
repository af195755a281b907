//! The number of paths through code whose loops are bounded.

use super::Given;
use super::program::Program;
use crate::base::ratio::whole;
use crate::base::words::{join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::testing::flow::Loop;
use crate::testing::graph::Path;
use indexmap::IndexSet;
use num_bigint::BigUint;

/// More loops than this have no step each.
const MOST_EXPLAINED: usize = 8;

impl Given {
    pub(super) fn ask_path_count(&self, sheet: &mut Sheet, program: &Program) {
        let (id, flow) = ("path_count", &program.lines);
        let Some(bound) = program.loop_bound else { return };
        let Some((total, loops)) = &flow.path_count(bound) else {
            return sheet.omit_results(
                [id.into()],
                "There are more than 10^300 paths, so they are not counted.".into(),
            );
        };
        let with = |bound: u32| flow.path_count(bound).map(|(total, _)| total);
        let hint = loops.first().map_or(
            "There is no loop. Multiply the choices that follow one another.".into(),
            |first| {
                format!(
                    "The loop on line {} gives {}.",
                    flow.nodes[first.header].lines[0],
                    working(first, bound)
                )
            },
        );
        sheet.ask(id, Number::Count, whole(total.clone()), |ask| {
            let (fewer, none) = (bound.checked_sub(1).and_then(with), with(0).filter(|_| bound > 0));
            ask.label("Paths")
                .prompt(format!(
                    "How many paths are there, feasible or not, if each loop turns 0 to {bound} times?"
                ))
                .hint(
                    "Count the ways through one turn first. Choices that follow one another multiply; \
                     alternatives add.",
                )
                .hint("With a ways through one turn, k turns go in a^k ways. Add those up from k = 0.")
                .hint(hint)
                .each(fewer.clone(), |ask, fewer| {
                    ask.mistake(
                        "exactly-the-bound",
                        whole(total - fewer),
                        format!(
                            "That counts only the paths with all {bound} turns. Those with fewer count too."
                        ),
                    )
                })
                .each(none, |ask, none| {
                    ask.mistake("zero-turns-left-out", whole(total - none), "A loop can also turn 0 times.")
                })
                .each(fewer, |ask, fewer| {
                    ask.mistake(
                        "one-turn-short",
                        whole(fewer),
                        format!("That stops one turn early. From 0 to {bound} is {} cases.", bound + 1),
                    )
                })
                .mistake(
                    "branches-ignored",
                    whole(bound + 1),
                    "That counts the numbers of turns, but not the branches that can be taken.",
                )
        });
        for each in loops.iter().filter(|_| loops.len() <= MOST_EXPLAINED) {
            sheet.work(id, || {
                let line = flow.nodes[each.header].lines[0];
                let body: Path = flow.body_of(each.header).filter_map(|node| program.starts[node]).collect();
                let graph = self.drawn("Graph", |picture| {
                    body.iter().for_each(|&node| picture.nodes[node].name.role = Role::Focus);
                    picture
                        .edges
                        .iter_mut()
                        .filter(|edge| body.contains(&edge.from) && body.contains(&edge.to))
                        .for_each(|edge| edge.label.role = Role::Focus);
                });
                let early = if each.midway == BigUint::ZERO {
                    String::new()
                } else {
                    format!(", and be left midway in {}", big(&each.midway))
                };
                Step::new(format!("The loop on line {line}"))
                    .figures(self.listing(&body, None).into_iter().chain(graph))
                    .say(format!(
                        "One turn can go in {} {}{early}. Each turn chooses afresh, so add up over 0 to \
                         {bound} turns.",
                        big(&each.turn),
                        if each.turn == 1_u8.into() { "way" } else { "ways" }
                    ))
                    .formula(format!("{} = {}", working(each, bound), big(&each.total)))
            });
        }
        sheet.explain(id, || {
            let bounds: IndexSet<u32> =
                [0, 1, 2, 3, 5, 10, 20].into_iter().filter(|&less| less < bound).chain([bound]).collect();
            let row = |&turns: &u32| {
                Row::new(
                    [turns.to_string(), with(turns).as_ref().map(big).unwrap_or_default()].map(Cell::from),
                )
                .focus(turns == bound)
            };
            let table = Figure::new("Path explosion", Table::new(["bound", "paths"], bounds.iter().map(row)))
                .after(id);
            Step::new("How many paths?")
                .figures(
                    self.listing(&[], None).into_iter().chain([table]).chain(self.plain().map(Figure::spare)),
                )
                .say(format!(
                    "Through the whole function there {} {}. {}",
                    if *total == 1_u8.into() { "is" } else { "are" },
                    big(total),
                    if loops.is_empty() {
                        "With no loop, the bound makes no difference."
                    } else if loops.iter().all(|each| each.turn == BigUint::ZERO) {
                        "No loop can go round again, so a higher bound than 1 adds none."
                    } else {
                        "With no bound there is no end to them, which is why criteria ask for less than \
                         every path."
                    }
                ))
        });
    }
}

/// A long number as its first digits and a power of ten.
fn big(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= 15 {
        digits
    } else {
        format!("about {}.{} × 10^{}", &digits[..1], &digits[1..3], digits.len() - 1)
    }
}

/// `1 + 2 + 2^2 + … + 2^20`, with the ways to leave in the middle of a turn.
fn working(each: &Loop, bound: u32) -> String {
    let turn = big(&each.turn);
    let turn = if turn.contains(' ') { format!("({turn})") } else { turn };
    let series = |terms: u32| {
        let power = |power: u32| {
            if power == 0 {
                "1".into()
            } else if power == 1 {
                turn.clone()
            } else {
                format!("{turn}^{power}")
            }
        };
        match terms {
            0 => "0".into(),
            1..=4 => join((0..terms).map(power), " + "),
            _ => format!("1 + {turn} + … + {}", power(terms - 1)),
        }
    };
    let parts = [(&each.at_header, bound + 1), (&each.midway, bound)]
        .into_iter()
        .filter(|(ways, _)| **ways != BigUint::ZERO);
    let parts: Vec<String> = parts
        .map(|(ways, terms)| {
            if *ways == 1_u8.into() && each.midway == BigUint::ZERO {
                series(terms)
            } else {
                format!("{} × ({})", big(ways), series(terms))
            }
        })
        .collect();
    if parts.is_empty() { "0".into() } else { shorten(&parts.join(" + "), 140) }
}
