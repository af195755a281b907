//! What only code has: the path that each test takes, anomalies, and the number of paths.

use super::Given;
use super::forms::{Item, Paths, sorted};
use super::program::Program;
use crate::base::ratio::whole;
use crate::base::words::{agree, and, count, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, Order};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::names::Names;
use crate::testing::flow::{Action, Anomaly, Loop, Pattern};
use crate::testing::graph::Path;
use crate::topics::shared::code::{brief, verdict};
use crate::topics::shared::first_rows;
use indexmap::IndexSet;
use num_bigint::BigUint;

/// Only so many test paths are results of their own, and only so long ones.
const MOST_PATHS: usize = 50;
const LONGEST_PATH: usize = 1000;
const MOST_EXPLAINED: usize = 8;

impl Given {
    pub(super) fn has_path_result(&self, test: usize) -> bool {
        self.program.as_ref().is_some_and(|program| !program.has_written_paths)
            && test < MOST_PATHS
            && self.tests[test].len() <= LONGEST_PATH
    }

    pub(super) fn path_id(&self, test: usize) -> String {
        format!("path.{}", self.test_names[test])
    }

    /// The test paths to go on with.
    pub(super) fn ask_test_paths(&self, sheet: &mut Sheet) -> Vec<Path> {
        let mut tests = self.tests.clone();
        let Some(program) = &self.program else { return tests };
        let calls = program
            .code
            .tests
            .iter()
            .zip(&program.traces)
            .flat_map(|(test, trace)| (0..trace.paths.len()).map(move |call| (test, trace, call)));
        for (index, (test, trace, call)) in
            calls.enumerate().filter(|(index, _)| self.has_path_result(*index))
        {
            let (id, name, model, function) =
                (self.path_id(index), &self.test_names[index], &self.tests[index], &program.lines.function);
            let what = match call {
                0 => format!("{name}, {},", brief(&test.written.call)),
                _ => format!("{name}, the next call of {function} in {} to go another way,", test.name),
            };
            tests[index] = sheet.ask(&id, Order::separated(&self.names, " "), model.clone(), |ask| {
                let once: IndexSet<usize> = model.iter().copied().collect();
                ask.label(format!("Path of {name}"))
                    .prompt(format!("Which path does {what} take through {function}?"))
                    .hint("Run the code by hand, and write down each node as you come to it.")
                    .hint(
                        "The path starts at the def line. A loop's header comes before every turn, \
                 and once more to leave.",
                    )
                    .hint(format!(
                        "It has {}, and starts {}.",
                        count(model.len(), "node"),
                        self.path(&model[..model.len().div_ceil(2).min(6)])
                    ))
                    .mistake(
                        "entry-left-out",
                        if model.len() > 1 { model[1..].to_vec() } else { model.clone() },
                        "A test path starts at the initial node, which is the def line.",
                    )
                    .mistake(
                        "repeats-left-out",
                        once.into_iter().collect(),
                        "A path lists a node each time that it is visited.",
                    )
                    .admit(|path| self.graph.is_path(path))
            });
            let path = &tests[index];
            sheet.explain(&id, || {
                let ending = match self.graph.is_test_path(path) {
                    true => "",
                    false => " An exception cuts the path short; what it tours until then still counts.",
                };
                Step::new(format!("The path of {name}"))
                    .figures(self.listing(path, Some(&id)).into_iter().chain(self.lit_after(
                        path,
                        Role::Focus,
                        &id,
                    )))
                    .say(match call {
                        0 => format!("{}{ending}", verdict(test, &trace.result)),
                        _ => format!(
                            "{} calls {function} again. Each call is a test path of its own.{ending}",
                            test.name
                        ),
                    })
            });
        }
        tests
    }

    pub(super) fn ask_about_code(&self, sheet: &mut Sheet) {
        let Some(program) = &self.program else { return };
        match &program.anomalies {
            Some(anomalies) => self.ask_anomalies(sheet, program, anomalies),
            None => sheet.omit_results(
                ["anomalies".into()],
                "The function has too many variables to search for anomalies.".into(),
            ),
        }
        if let Some(bound) = program.loop_bound {
            match program.lines.path_count(bound) {
                Some((total, loops)) => self.ask_path_count(sheet, program, bound, &total, &loops),
                None => sheet.omit_results(
                    ["path_count".into()],
                    "There are more than 10^300 paths, so they are not counted.".into(),
                ),
            }
        }
    }

    /// The code, with what each line does to the variables that `shows` picks.
    pub(super) fn annotated_listing(
        program: &Program,
        focus: usize,
        shows: impl Fn(usize) -> bool,
    ) -> Figure {
        let flow = &program.lines;
        let listing = program.code.listing(focus, |line| {
            let accesses = flow
                .nodes
                .iter()
                .filter(|node| node.lines.contains(&line.number))
                .flat_map(|node| &node.accesses);
            let accesses: Vec<_> = accesses
                .filter(|access| !flow.locals[access.slot].is_empty() && shows(access.slot))
                .collect();
            let kinds = [
                (Action::PUse, "p", 2),
                (Action::CUse, "c", 2),
                (Action::Define, "d", 1),
                (Action::Kill, "k", 3),
            ];
            let notes = kinds.into_iter().filter_map(|(action, letter, colour)| {
                let names: IndexSet<&str> = accesses
                    .iter()
                    .filter(|access| access.action == action)
                    .map(|access| flow.locals[access.slot].as_str())
                    .collect();
                (!names.is_empty()).then(|| {
                    (format!("{letter}({}) ", crate::base::words::join(names, ",")), Role::Series(colour))
                })
            });
            (line.note, line.is_focus) = (Cell::joined(notes), line.number == focus);
        });
        Figure::new("Code", listing)
    }

    fn ask_anomalies(&self, sheet: &mut Sheet, program: &Program, anomalies: &[Anomaly]) {
        let (id, flow) = ("anomalies", &program.lines);
        let variables = flow.locals.iter().filter(|name| !name.is_empty()).cloned();
        let lines = flow.nodes.iter().flat_map(|node| &node.lines).map(ToString::to_string);
        let symbols: IndexSet<String> =
            Pattern::NAMES.iter().map(ToString::to_string).chain(variables).chain(lines).collect();
        let at = |text: &str| symbols.get_index_of(text).unwrap_or(0);
        let aliases = symbols
            .iter()
            .zip(0..)
            .filter(|(symbol, _)| symbol.parse::<usize>().is_ok())
            .map(|(line, index)| (format!("L{line}"), index));
        let undefined = ["ubd", "~u", "use-before-definition"]
            .map(|alias| (alias.to_string(), Pattern::UsedUndefined as usize));
        let form = Paths::of(&Names::new(&symbols).with_aliases(aliases.chain(undefined)), Item::Anomaly);
        let only = |keep: fn(&Anomaly) -> bool| {
            sorted(anomalies.iter().filter(|anomaly| keep(anomaly)).map(|anomaly| {
                vec![anomaly.pattern as usize, at(&flow.locals[anomaly.slot]), at(&anomaly.line.to_string())]
            }))
        };
        sheet.ask(id, form, only(|_| true), |ask| {
            let suspects: IndexSet<&String> =
                anomalies.iter().map(|anomaly| &flow.locals[anomaly.slot]).collect();
            ask.label("Anomalies")
                .prompt(
                    "List the anomalies on any path as pattern, variable and line of the second \
                 action: dd, dk, ku or ubd (use before definition). A value that is never \
                 used is dk where it is defined.",
                )
                .hint("Take one variable at a time, and write its d, u and k along each path.")
                .hint(
                    "dd: defined twice with no use between. dk: defined, then killed unused. \
                 ku: used after a kill.",
                )
                .hint(if suspects.is_empty() {
                    "Check that each value is used before it is replaced or lost.".into()
                } else {
                    format!("Look closely at {}.", and(suspects))
                })
                .mistake(
                    OTHER_CONVENTION,
                    only(|anomaly| !anomaly.is_lost_at_the_end),
                    "That counts only `del` as a kill. Here the end of the function kills too, \
                 so a value that is never used is dk.",
                )
                .mistake(
                    "faults-only",
                    only(|anomaly| {
                        matches!(anomaly.pattern, Pattern::UsedAfterKill | Pattern::UsedUndefined)
                    }),
                    "Those can crash, but dd and dk are anomalies too: a wasted value often \
                 points to a slip.",
                )
        });
        for anomaly in anomalies.iter().filter(|_| anomalies.len() <= MOST_EXPLAINED) {
            sheet.work(id, || self.explain_anomaly(program, anomaly));
        }
        sheet.explain(id, || {
            let row = |anomaly: &Anomaly| {
                Row::new(
                    [
                        anomaly.line.to_string(),
                        flow.locals[anomaly.slot].clone(),
                        anomaly.pattern.to_string(),
                    ]
                    .map(Cell::from),
                )
            };
            let table = Table::new(["line", "of", "pattern"], first_rows(anomalies.iter().map(row)));
            let table = (!anomalies.is_empty()).then(|| Figure::new("Anomalies", table).after(id));
            Step::new("Anomalies").figures(self.listing(&[], None).into_iter().chain(table)).say(
                match anomalies.len() {
                    0 => "On every path each value is defined before it is used, and none is wasted.".into(),
                    many => format!(
                        "{many} {} found without running anything. Each is a reason to look: its \
                 path may be infeasible, or harmless.",
                        agree(many, "anomaly is", "anomalies are")
                    ),
                },
            )
        });
    }

    fn explain_anomaly(&self, program: &Program, anomaly: &Anomaly) -> Step {
        let (name, line, flow) = (&program.lines.locals[anomaly.slot], anomaly.line, &program.lines);
        let first = flow.nodes[anomaly.path[0]].lines.first().unwrap_or(&line);
        let what = match anomaly.pattern {
            _ if anomaly.is_lost_at_the_end => format!(
                "gets a value on line {line} that no path uses, so it is lost when the \
                 function ends"
            ),
            Pattern::DefinedTwice => format!(
                "is defined on line {first}, and on this path again on line {line} with no \
                 use between"
            ),
            Pattern::KilledUnused => format!(
                "is defined on line {first}, and on this path killed on line {line} with no \
                 use between"
            ),
            Pattern::UsedAfterKill => format!(
                "is killed on line {first}, and on this path used on line {line}, which \
                 would raise an error"
            ),
            Pattern::UsedUndefined => format!(
                "is used on line {line}, but this path gets there without defining it, \
                 which would raise an error"
            ),
        };
        let block = |&node: &usize| program.starts[..=node].iter().rev().flatten().next().copied();
        let mut path: Path = anomaly.path.iter().filter_map(block).collect();
        path.dedup();
        Step::new(format!("An anomaly of {name}"))
            .figure(Self::annotated_listing(program, line, |slot| slot == anomaly.slot))
            .figures(self.lit(&path, Role::Bad))
            .say(format!("{name} {what}: {}.", anomaly.pattern))
    }

    fn ask_path_count(
        &self,
        sheet: &mut Sheet,
        program: &Program,
        bound: u32,
        total: &BigUint,
        loops: &[Loop],
    ) {
        let (id, flow) = ("path_count", &program.lines);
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
                    "How many paths are there, feasible or not, if each loop turns 0 to {bound} \
                 times?"
                ))
                .hint(
                    "Count the ways through one turn first. Choices that follow one another \
                 multiply; alternatives add.",
                )
                .hint(
                    "With a ways through one turn, k turns go in a^k ways. Add those up from k \
                 = 0.",
                )
                .hint(hint)
                .each(fewer.clone(), |ask, fewer| {
                    ask.mistake(
                        "exactly-the-bound",
                        whole(total - fewer),
                        format!(
                            "That counts only the paths with all {bound} turns. Those with fewer count \
                 too."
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
                        "One turn can go in {} {}{early}. Each turn chooses afresh, so add up over \
                 0 to {bound} turns.",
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
                    } else {
                        "With no bound there is no end to them, which is why criteria ask for less \
                 than every path."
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
            1..=4 => crate::base::words::join((0..terms).map(power), " + "),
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
