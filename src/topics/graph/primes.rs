//! Prime paths as they are found by hand: all the simple paths, length by length, and then the maximal ones.

use super::figures::list;
use super::forms::Item;
use super::{Given, MOST_BY_HAND};
use crate::base::ratio::whole;
use crate::base::words::{agree, chain, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{Ask, Sheet, Slip, Step};
use crate::testing::graph::simple::{extensions, is_simple, rounds};
use crate::testing::graph::{Path, contains, is_cycle};
use crate::topics::shared::first_rows;
use std::collections::HashSet;

const COUNT: &str = "simple_path_count";
const PRIMES: &str = "prime_paths";
const TRIPS: &str = "round_trips";

impl Given {
    pub(super) fn ask_primes(&self, sheet: &mut Sheet, model: &[Path], by_length: &[usize]) -> Vec<Path> {
        let is_small = by_length.iter().sum::<usize>() <= MOST_BY_HAND;
        let rounds: Vec<Vec<Path>> = if is_small { rounds(&self.graph).collect() } else { vec![] };
        self.ask_count(sheet, by_length, model.iter().filter(|path| is_cycle(path)).count(), &rounds);
        // The paths that got a mark, longest first.
        let stuck: Vec<&Path> =
            rounds.iter().rev().flatten().filter(|path| extensions(&self.graph, path).is_empty()).collect();
        let only = |keep: &dyn Fn(&Path) -> bool| {
            model.iter().filter(|path| keep(path)).cloned().collect::<Vec<_>>()
        };
        let longest = model.iter().rev().max_by_key(|path| path.len()).map_or(&[][..], Vec::as_slice);
        let primes = sheet.ask(PRIMES, self.form(Item::Path), model.to_vec(), |ask| {
            let ask = ask
                .label("Prime paths")
                .prompt("List the prime paths. Each rotation of a cycle counts.")
                .hint(
                    "Grow the simple paths one edge at a time, and note those that are stuck or have closed \
                     a cycle.",
                )
                .hint("A prime path is a simple path that lies inside no other: it can grow at neither end.")
                .hint(format!(
                    "There {} {}. One of the longest is {}.",
                    agree(model.len(), "is", "are"),
                    model.len(),
                    self.path(longest)
                ))
                .uses([COUNT])
                .accept(|paths| self.judge_primes(paths, model))
                .admit(|paths| paths.iter().all(|path| self.graph.is_path(path)));
            with_one_rotation(ask, model)
                .mistake(
                    "cycles-left-out",
                    only(&|path| !is_cycle(path)),
                    "A simple path may end where it began, so each cycle is a prime path too.",
                )
                .mistake(
                    "longest-only",
                    only(&|path| path.len() == longest.len()),
                    "Prime does not mean longest. A short path is prime if it lies inside no other simple \
                     path.",
                )
                .mistake(
                    "test-paths-only",
                    only(&|path| self.graph.is_test_path(path)),
                    "A prime path need not start at an initial node or end at a final one.",
                )
                .example(
                    "not-maximal",
                    Some(super::forms::sorted(stuck.iter().copied().cloned())).filter(|_| is_small),
                )
        });
        if is_small {
            self.work_sieve(sheet, &stuck, model);
        }
        sheet.explain(PRIMES, || {
            let cycles = primes.iter().filter(|path| is_cycle(path)).count();
            let mut shown: Vec<&Path> = primes.iter().collect();
            shown.sort_by_key(|path| std::cmp::Reverse(path.len()));
            Step::new("Prime paths")
                .figures(self.beside(self.plain(), self.path_list("Prime paths", shown).after(PRIMES), &[]))
                .say(format!(
                    "That leaves {}, of which {cycles} {}. Every simple path lies inside one, so tests that \
                     tour these tour them all.",
                    count(primes.len(), "prime path"),
                    agree(cycles, "ends where it began", "end where they began")
                ))
        });
        self.ask_round_trips(sheet, &primes);
        primes
    }

    fn judge_primes(&self, paths: &Vec<Path>, model: &[Path]) -> Result<(), Slip> {
        let Some(extra) = paths.iter().find(|path| model.binary_search(path).is_err()) else {
            return if paths == model { Ok(()) } else { Err(Slip::default()) };
        };
        let written = self.path(extra);
        Err(match (self.flaw(extra, false), model.iter().find(|prime| contains(prime, extra))) {
            (Some(flaw), _) => Slip::named("not-a-path", format!("{written} is not a path: {flaw}.")),
            _ if !is_simple(extra) => Slip::named(
                "not-simple",
                format!("{written} is not simple. Only its first and last nodes may be the same."),
            ),
            (_, prime) => Slip::named(
                "not-maximal",
                format!("{written} is simple but not prime: it lies inside {}.", self.paths(prime)),
            ),
        })
    }

    fn ask_count(&self, sheet: &mut Sheet, by_length: &[usize], cycles: usize, rounds: &[Vec<Path>]) {
        let (total, sum) = (by_length.iter().sum::<usize>(), chain(by_length, " + "));
        sheet.ask(COUNT, Number::Count, whole(total), |ask| {
            ask.label("Simple paths")
                .prompt("How many simple paths are there, single nodes included?")
                .hint("List them by length: the nodes, the edges, then each of those with one more edge.")
                .hint(
                    "A path may grow by any edge that repeats no node, or that leads back to its first node \
                     and so ends it.",
                )
                .hint(format!("By length, from 0: {sum}"))
                .mistake(
                    "nodes-left-out",
                    whole(total - by_length[0]),
                    "A single node is a simple path too, of length 0.",
                )
                .mistake(
                    "cycles-left-out",
                    whole(total - cycles),
                    "A path that ends where it began is still simple.",
                )
        });
        for (length, paths) in rounds.iter().enumerate() {
            sheet.work(COUNT, || self.round(length, paths, length + 1 == rounds.len()));
        }
        sheet.explain(COUNT, || {
            let most = by_length.iter().copied().max().unwrap_or(1) as f64;
            let row = |(length, &paths): (usize, &usize)| {
                Row::new([
                    Cell::new(length, Role::Plain),
                    Cell::new(paths, Role::Plain).with_bar(paths as f64 / most),
                ])
            };
            let table = Table::new(["length", "paths"], first_rows(by_length.iter().enumerate().map(row)));
            Step::new("Simple paths")
                .lead("A simple path repeats no node, except that it may end where it began.")
                .figures(self.beside(self.plain(), Figure::new("Simple paths", table).after(COUNT), &[]))
                .formula(format!("{sum} = {total}"))
        });
    }

    fn mark(&self, path: &[usize]) -> Cell {
        match extensions(&self.graph, path).is_empty() {
            _ if is_cycle(path) => Cell::new("*", Role::Good),
            true => Cell::new("!", Role::Bad),
            false => Cell::default(),
        }
    }

    fn round(&self, length: usize, paths: &[Path], is_last: bool) -> Step {
        let cycle = paths.iter().find(|path| is_cycle(path));
        let stuck = |path: &&Path| !is_cycle(path) && extensions(&self.graph, path).is_empty();
        let blocked = paths.iter().filter(stuck).max_by_key(|path| self.graph.next[path[length]].len());
        let example = cycle.or(blocked).unwrap_or(&paths[0]);
        let entry = |path: &Path| {
            vec![self.cell(path, if path == example { Role::Focus } else { Role::Plain }), self.mark(path)]
        };
        let table = list(&format!("Length {length}"), paths.iter().map(entry));
        let start = match length {
            0 => format!("Start with the {}: each is a simple path of length 0.", count(paths.len(), "node")),
            _ => format!(
                "Add one edge to each unmarked path, in every way that keeps it simple. That gives {}.",
                count(paths.len(), "path")
            ),
        };
        let closed =
            cycle.map(|path| format!("{} is back at its start, so it stops: mark it *.", self.path(path)));
        let ended = blocked.map(|path| match &self.graph.next[path[length]][..] {
            [] => format!(
                "No edge leaves {}, so {} is stuck: mark it !.",
                self.names[path[length]],
                self.path(path)
            ),
            next => format!(
                "{} could only repeat {}, so it is stuck: mark it !.",
                self.path(path),
                self.nodes(next.iter().copied())
            ),
        });
        Step::new(format!("Simple paths of length {length}"))
            .figures(self.beside(self.lit(example, Role::Focus), table, example))
            .say(if is_last { format!("{start} None can grow further.") } else { start })
            .say(crate::base::words::join(closed.into_iter().chain(ended), " "))
    }

    fn work_sieve(&self, sheet: &mut Sheet, stuck: &[&Path], primes: &[Path]) {
        let is_prime = |path: &Path| primes.binary_search(path).is_ok();
        let table = |focus: &Path| {
            let entry = |&path: &&Path| {
                let role = if path == focus {
                    Role::Focus
                } else if is_prime(path) {
                    Role::Plain
                } else {
                    Role::Muted
                };
                vec![self.cell(path, role), crate::topics::shared::tick(is_prime(path))]
            };
            list("Marked paths: prime?", stuck.iter().map(entry))
        };
        let step = |path: &Path| {
            Step::new("Keeping the maximal paths").figures(self.beside(
                self.lit(path, Role::Focus),
                table(path),
                path,
            ))
        };
        let Some(&longest) = stuck.first() else { return };
        sheet.work(PRIMES, || {
            step(longest)
                .say(format!(
                    "An unmarked path grew into a longer one, so only the {} can be prime.",
                    count(stuck.len(), "marked path")
                ))
                .say(format!(
                    "Take them from the longest down. {} is prime, as nothing is longer.",
                    self.path(longest)
                ))
        });
        let inside = stuck.iter().filter(|path| !is_prime(path));
        if let Some((path, prime)) = inside
            .into_iter()
            .find_map(|&path| Some((path, primes.iter().find(|prime| contains(prime, path))?)))
        {
            sheet.work(PRIMES, || {
                step(path).say(format!(
                    "{} is stuck at its end, but it can grow at its start: it lies inside {}. Cross out \
                     every path like that.",
                    self.path(path),
                    self.path(prime)
                ))
            });
        }
        if let Some(&short) = stuck.iter().rfind(|path| is_prime(path) && path.len() < longest.len()) {
            let why =
                if is_cycle(short) { "a cycle cannot grow at all" } else { "it can grow at neither end" };
            sheet.work(PRIMES, || {
                step(short).say(format!(
                    "{} is shorter, and prime all the same: {why}. Prime means maximal, not longest.",
                    self.path(short)
                ))
            });
        }
    }

    fn ask_round_trips(&self, sheet: &mut Sheet, primes: &[Path]) {
        let model: Vec<Path> = primes.iter().filter(|path| is_cycle(path)).cloned().collect();
        let trips = sheet.ask(TRIPS, self.form(Item::Path), model.clone(), |ask| {
            let ask = ask
                .label("Round trips")
                .prompt("List the round trips. Each rotation of a cycle counts.")
                .hint("Find the loops, and start each one from each of its nodes.")
                .hint("A round trip is a prime path of at least one edge that ends where it began.")
                .hint(format!(
                    "Of the {}, keep those with the same node at both ends.",
                    count(primes.len(), "prime path")
                ))
                .uses([PRIMES]);
            with_one_rotation(ask, &model).mistake(
                "all-prime-paths",
                primes.to_vec(),
                "Only a prime path that ends where it began is a round trip.",
            )
        });
        let cycles = first_rotations(&trips);
        for cycle in cycles.iter().filter(|_| cycles.len() <= 4) {
            sheet.work(TRIPS, || {
                let own = |trip: &Path| rotated(trip) == rotated(cycle);
                let entry =
                    |trip: &Path| vec![self.cell(trip, if own(trip) { Role::Focus } else { Role::Muted })];
                Step::new("Round trips")
                    .figures(self.beside(
                        self.lit(cycle, Role::Focus),
                        list("Round trips", trips.iter().map(entry)),
                        cycle,
                    ))
                    .say(match cycle.len() - 1 {
                        1 => format!("The self-loop {} is a round trip of one edge.", self.path(cycle)),
                        nodes => format!(
                            "The cycle {} has {nodes} nodes. Started from each in turn, it gives {nodes} \
                             round trips.",
                            self.path(cycle)
                        ),
                    })
            });
        }
        sheet.explain(TRIPS, || {
            Step::new("Round trips")
                .figures(self.beside(self.plain(), self.path_list("Round trips", &trips).after(TRIPS), &[]))
                .say(match trips.len() {
                    0 => "The graph has no cycle, so it has no round trip.".into(),
                    all => format!(
                        "{} {} {}. Complete round-trip coverage requires them all; the simple kind, one for \
                         each node on a cycle.",
                        count(cycles.len(), "cycle"),
                        agree(cycles.len(), "gives", "give"),
                        count(all, "round trip")
                    ),
                })
        });
    }
}

/// A cycle from its least node, without the repeated end. Any other path is as it is.
fn rotated(path: &[usize]) -> (bool, Path) {
    let mut nodes = path[usize::from(is_cycle(path))..].to_vec();
    let least = (0..nodes.len()).min_by_key(|&at| nodes[at]).filter(|_| is_cycle(path));
    nodes.rotate_left(least.unwrap_or(0));
    (is_cycle(path), nodes)
}

fn first_rotations(paths: &[Path]) -> Vec<Path> {
    let mut seen = HashSet::new();
    paths.iter().filter(|path| seen.insert(rotated(path))).cloned().collect()
}

fn with_one_rotation<'a>(ask: Ask<'a, Vec<Path>>, model: &'a [Path]) -> Ask<'a, Vec<Path>> {
    let example = first_rotations(model);
    let distinct = example.len();
    let is_made = move |paths: &Vec<Path>| {
        paths.iter().all(|path| model.binary_search(path).is_ok()) && first_rotations(paths).len() == distinct
    };
    ask.mistake_if(
        "rotations-left-out",
        example,
        is_made,
        "Every cycle is there, but not from every start. Each rotation is a path of its own.",
    )
}
