//! The paths that a test takes through a function's graph: one for each call of the function.

use super::{Branch, Flow, Kind, definition};
use crate::python::tree::{Stmt, StmtKind};
use crate::python::{Evaluation, Frame, Module, Program, Tracer};
use crate::testing::graph::Path;
use crate::testing::suite::{Ending, Runner, TRACED_STEPS, Test, TestResult, Trouble};
use indexmap::IndexMap;
use std::collections::HashMap;

/// The most nodes that the paths of all the tests may hold together.
pub const MOST_RECORDED: usize = 1_000_000;

pub struct Trace {
    pub result: TestResult,
    /// The distinct paths, in the order of their calls. One that an exception cuts short ends where
    /// that was raised. A test that runs out of steps has none.
    pub paths: Vec<Path>,
    /// False where the paths are too long to keep, or calls of a generator take turns.
    pub is_whole: bool,
}

impl Flow {
    /// Runs the tests. The graph must be one of lines, made from this module.
    pub fn trace(&self, module: &Module, tests: &[Test], runner: &Runner) -> Result<Vec<Trace>, Trouble> {
        let (module, entering) = (self.with_markers(module), module.statements.len());
        let program = Program::new(&module);
        let nodes_by = |site: fn(&super::Node) -> Option<usize>| -> HashMap<usize, usize> {
            self.nodes.iter().enumerate().filter_map(|(index, node)| Some((site(node)?, index))).collect()
        };
        let (statements, decisions) = (nodes_by(|node| node.site), nodes_by(|node| node.decision));
        let mut room = MOST_RECORDED;
        runner.trace_each(tests, TRACED_STEPS, |test| {
            let mut recorder = Recorder {
                flow: self,
                entering,
                statements: &statements,
                decisions: &decisions,
                open: vec![],
                calls: 0,
                paths: IndexMap::new(),
                room: Some(room),
            };
            let result = runner.run(&module, &program, test, runner.max_steps, Some(&mut recorder))?;
            // A generator may be left at a `yield`.
            for Call { number, path, .. } in recorder.open {
                recorder.paths.entry(path).or_insert(number);
            }
            let is_endless = result.ending == Ending::TimedOut;
            let left = recorder.room.filter(|_| !is_endless);
            room = left.unwrap_or(room);
            recorder.paths.sort_by(|_, call, _, other| call.cmp(other));
            let paths = recorder.paths.into_keys().filter(|_| left.is_some()).collect();
            Ok(Trace { result, paths, is_whole: is_endless || left.is_some() })
        })
    }

    /// A copy in which the function announces its start and its end, as two more statements.
    fn with_markers(&self, module: &Module) -> Module {
        let (mut module, entering) = (module.clone(), module.statements.len());
        if let Some((line, function)) = definition(&mut module.main.body, &self.function) {
            let marker = |site| Stmt { line, site: Some(site), kind: StmtKind::Pass };
            let (body, finally) = (std::mem::take(&mut function.body), vec![marker(entering + 1)]);
            // The interpreter has no `yield` beside a `finally`.
            let rest = if function.is_generator {
                [body, finally].concat()
            } else {
                vec![Stmt {
                    line,
                    site: None,
                    kind: StmtKind::Try { body, handlers: vec![], otherwise: vec![], finally },
                }]
            };
            function.body = [vec![marker(entering)], rest].concat();
        }
        module
    }
}

struct Recorder<'a> {
    flow: &'a Flow,
    /// The site that starts a call. The next one ends it.
    entering: usize,
    statements: &'a HashMap<usize, usize>,
    decisions: &'a HashMap<usize, usize>,
    open: Vec<Call>,
    calls: usize,
    /// Each path with the first call that took it.
    paths: IndexMap<Path, usize>,
    room: Option<usize>,
}

struct Call {
    number: usize,
    path: Path,
    /// Whether the last node has ended without raising.
    is_done: bool,
    /// The first node of each `finally` that an exception was the last to enter.
    unwinding: Vec<usize>,
}

impl Call {
    fn last(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// Goes on to a node, or out of the function, through the nodes of which the interpreter says
    /// nothing: `except` lines, and a loop's header that raises when it is tried again.
    fn go(&mut self, flow: &Flow, to: Option<usize>) {
        let (last, end) = (self.last(), flow.nodes.len() - 1);
        let to = to.or((flow.nodes[end].kind == Kind::End).then_some(end));
        let (node, branch) = (&flow.nodes[last], |from: usize| flow.branches.get(&(from, to?)).copied());
        let held = node.closes.iter().position(|first| self.unwinding.contains(first));
        let held = held.filter(|_| self.is_done && branch(last) != Some(Branch::True));
        if self.is_done && held.is_none() && branch(last).is_some_and(|branch| branch != Branch::Raises) {
            self.unwinding.retain(|&first| Some(first) != to || first <= last);
        } else {
            let mut next = match held {
                Some(held) => node.reraises_to.get(held).copied().or(to.filter(|_| branch(last).is_some())),
                None if self.is_done => {
                    flow.graph.next[last].iter().rfind(|&&next| next < last).and_then(|&header| {
                        self.path.push(header);
                        flow.nodes[header].raises_to
                    })
                }
                None => node.raises_to,
            };
            let mut is_caught = false;
            while let Some(handler) = next.filter(|&node| flow.nodes[node].kind == Kind::Handler) {
                self.path.push(handler);
                is_caught = branch(handler) == Some(Branch::True);
                next = if is_caught { to } else { flow.nodes[handler].raises_to };
            }
            if next != to {
                return;
            }
            self.unwinding.extend(to.filter(|to| !is_caught && !self.unwinding.contains(to)));
        }
        self.path.extend(to);
        self.is_done = false;
    }
}

impl Recorder<'_> {
    fn go(&mut self, to: Option<usize>) {
        let (Some(call), Some(room)) = (self.open.last_mut(), self.room) else { return };
        let before = call.path.len();
        call.go(self.flow, to);
        self.room = room.checked_sub(call.path.len() - before);
    }
}

impl Tracer for Recorder<'_> {
    fn statement(&mut self, site: usize) {
        if self.room.is_none() {
            return;
        }
        if site == self.entering {
            self.room = self.room.filter(|_| !self.flow.is_generator || self.open.is_empty());
            self.calls += 1;
            self.open.push(Call { number: self.calls, path: vec![0], is_done: true, unwinding: vec![] });
        } else if site == self.entering + 1 {
            self.go(None);
            let Some(Call { number, path, .. }) = self.open.pop() else { return };
            match self.paths.get_mut(&path) {
                Some(first) => {
                    *first = number.min(*first);
                    self.room = self.room.map(|room| room + path.len() - 1);
                }
                None => drop(self.paths.insert(path, number)),
            }
        } else if let Some(&node) = self.statements.get(&site) {
            self.go(Some(node));
            // The interpreter never says that a `try` line is over.
            if let Some(call) = self.open.last_mut() {
                call.is_done = self.flow.nodes[node].kind == Kind::Try;
            }
        }
    }

    fn finished(&mut self, site: usize, _: &Frame) {
        if let Some(call) =
            self.open.last_mut().filter(|call| self.flow.nodes[call.last()].site == Some(site))
        {
            call.is_done = true;
        }
    }

    fn decision(&mut self, site: usize, _: Evaluation, _: &Frame) {
        let Some(&node) = self.decisions.get(&site).filter(|_| self.room.is_some()) else { return };
        // A loop's header is announced only on the way in.
        if self.open.last().is_some_and(|call| call.last() != node) {
            self.go(Some(node));
        }
        self.open.last_mut().into_iter().for_each(|call| call.is_done = true);
    }
}
