//! From a function's statements to nodes and edges.

use super::accesses::Effects;
use super::{Access, Action, Branch, Flow, Kind, Node};
use crate::python::tree::{Constant, Expr, Function, Handler, Stmt, StmtKind, Test};
use crate::testing::coverage::name_by_line;
use crate::testing::graph::Digraph;
use std::collections::{BTreeMap, HashMap};

/// Edges that have left their nodes and have nowhere to go yet.
type Ends = Vec<(usize, Branch)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Jump {
    Break,
    Continue,
    Return,
    Raise,
    /// An exception that no `raise` stands for. It has an edge only inside a `try`.
    Fail,
}

/// A statement round the current one that may take over a jump.
enum Enclosure {
    Loop { header: usize, breaks: Ends },
    Try { raised: Ends },
    Finally { held: BTreeMap<Jump, Ends> },
}

struct Builder<'a> {
    lines: Vec<&'a str>,
    nodes: Vec<Node>,
    branches: HashMap<(usize, usize), Branch>,
    enclosures: Vec<Enclosure>,
    exits: Ends,
    dead_lines: Vec<usize>,
}

pub fn flow(function: &Function, line: usize, text: &str) -> Flow {
    let mut builder = Builder {
        lines: text.lines().collect(),
        nodes: vec![],
        branches: HashMap::new(),
        enclosures: vec![],
        exits: vec![],
        dead_lines: vec![],
    };
    let captured = function.captures.iter().map(|&(_, own)| own);
    let count =
        function.defaults.len() + usize::from(function.has_rest) + usize::from(function.has_named_rest);
    let parameters = (0..count).chain(captured.clone()).map(|slot| Access { slot, action: Action::Define });
    let entry = builder.add(Some(line), Kind::Plain, parameters.collect());
    let ends = builder.block(&function.body, vec![(entry, Branch::Next)]);
    builder.jump(Jump::Return, ends);
    let finals = builder.finals();
    let Builder { nodes, branches, dead_lines, .. } = builder;
    let graph = Digraph::new(nodes.len(), branches.keys().copied(), vec![entry], finals);
    Flow {
        function: function.name.clone(),
        nodes,
        graph,
        branches,
        locals: function.locals.clone(),
        shared: function.shared.iter().copied().chain(captured).collect(),
        is_generator: function.is_generator,
        dead_lines,
    }
}

impl Builder<'_> {
    fn add(&mut self, line: Option<usize>, kind: Kind, accesses: Vec<Access>) -> usize {
        let lines = Vec::from_iter(line);
        let place = self.nodes.iter().rev().take_while(|node| node.lines == lines).count();
        let name = line.map_or("end".into(), |line| name_by_line(line, place));
        let node = Node {
            name,
            lines,
            kind,
            site: None,
            decision: None,
            accesses,
            raises_to: None,
            closes: vec![],
            reraises_to: vec![],
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn connect(&mut self, ends: &[(usize, Branch)], to: usize) {
        for &(from, branch) in ends {
            let known = self.branches.entry((from, to)).or_insert(branch);
            *known = branch.min(*known);
        }
    }

    /// Notes that these ends carry an exception to the node.
    fn catch(&mut self, ends: &[(usize, Branch)], to: usize) {
        for &(from, branch) in ends {
            let node = &mut self.nodes[from];
            match branch == Branch::Raises || node.kind == Kind::Handler {
                true => node.raises_to = Some(to),
                false => node.reraises_to.push(to),
            }
        }
    }

    fn jump(&mut self, jump: Jump, ends: Ends) {
        for enclosure in self.enclosures.iter_mut().rev() {
            match (enclosure, jump) {
                (Enclosure::Finally { held }, _) => {
                    return held.entry(jump.min(Jump::Raise)).or_default().extend(ends);
                }
                (Enclosure::Loop { breaks, .. }, Jump::Break) => return breaks.extend(ends),
                (&mut Enclosure::Loop { header, .. }, Jump::Continue) => return self.connect(&ends, header),
                (Enclosure::Try { raised }, Jump::Raise | Jump::Fail) => return raised.extend(ends),
                _ => {}
            }
        }
        self.exits.extend(ends.into_iter().filter(|_| jump != Jump::Fail));
    }

    fn block(&mut self, body: &[Stmt], mut ends: Ends) -> Ends {
        for statement in body {
            match ends.is_empty() {
                true => self.dead_lines.push(statement.line),
                false => {
                    ends = stacker::maybe_grow(64 * 1024, 1024 * 1024, || self.statement(statement, &ends))
                }
            }
        }
        ends
    }

    fn statement(&mut self, statement: &Stmt, ends: &[(usize, Branch)]) -> Ends {
        let effects = Effects::of(&statement.kind);
        let node = self.add(Some(statement.line), Kind::Plain, effects.accesses);
        self.nodes[node].site = statement.site;
        self.connect(ends, node);
        if effects.can_raise && !matches!(statement.kind, StmtKind::Raise(_)) {
            self.jump(Jump::Fail, vec![(node, Branch::Raises)]);
        }
        let (jump, branch) = match &statement.kind {
            StmtKind::Break => (Jump::Break, Branch::Next),
            StmtKind::Continue => (Jump::Continue, Branch::Next),
            StmtKind::Return(_) => (Jump::Return, Branch::Next),
            StmtKind::Raise(_) => (Jump::Raise, Branch::Raises),
            StmtKind::If { test, then, otherwise } => {
                self.nodes[node].decision = test.site;
                let taken = self.block(then, vec![(node, Branch::True)]);
                return [taken, self.block(otherwise, vec![(node, Branch::False)])].concat();
            }
            StmtKind::While { test, body, otherwise } => {
                self.nodes[node].decision = test.site;
                return self.repeat(node, Kind::While, !is_always_true(&test.test), body, otherwise);
            }
            StmtKind::For { site, body, otherwise, .. } => {
                self.nodes[node].decision = *site;
                return self.repeat(node, Kind::For, true, body, otherwise);
            }
            StmtKind::Try { body, handlers, otherwise, finally } => {
                self.nodes[node].kind = Kind::Try;
                return self.guard(finally, |this| this.attempt(node, body, handlers, otherwise));
            }
            _ => return vec![(node, Branch::Next)],
        };
        self.jump(jump, vec![(node, branch)]);
        vec![]
    }

    fn repeat(
        &mut self,
        header: usize,
        kind: fn(usize) -> Kind,
        can_end: bool,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Ends {
        self.enclosures.push(Enclosure::Loop { header, breaks: vec![] });
        let turned = self.block(body, vec![(header, Branch::True)]);
        self.connect(&turned, header);
        self.nodes[header].kind = kind(self.nodes.len() - 1);
        let Some(Enclosure::Loop { breaks, .. }) = self.enclosures.pop() else {
            unreachable!("pushed above")
        };
        [breaks, self.block(otherwise, Vec::from_iter(can_end.then_some((header, Branch::False))))].concat()
    }

    /// An exception tries each `except` line in turn.
    fn attempt(&mut self, node: usize, body: &[Stmt], handlers: &[Handler], otherwise: &[Stmt]) -> Ends {
        if handlers.is_empty() {
            return self.block(body, vec![(node, Branch::Next)]);
        }
        self.enclosures.push(Enclosure::Try { raised: vec![] });
        let passed = self.block(body, vec![(node, Branch::Next)]);
        let Some(Enclosure::Try { mut raised }) = self.enclosures.pop() else { unreachable!("pushed above") };
        let mut ends = vec![];
        for handler in handlers {
            let first = handler.body.first().map_or(0, |statement| statement.line);
            let is_header = |&line: &usize| {
                let rest = self.lines.get(line - 1).and_then(|text| text.trim_start().strip_prefix("except"));
                rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
            };
            let line = (1..=first).rev().find(is_header).unwrap_or(first);
            if raised.is_empty() {
                self.dead_lines.push(line);
                continue;
            }
            let header = self.add(Some(line), Kind::Handler, Effects::of_handler(handler).accesses);
            self.connect(&raised, header);
            self.catch(&raised, header);
            ends.extend(self.block(&handler.body, vec![(header, Branch::True)]));
            raised = Vec::from_iter(handler.classes.as_ref().map(|_| (header, Branch::False)));
        }
        self.jump(Jump::Fail, raised);
        [ends, self.block(otherwise, passed)].concat()
    }

    /// Every way out of `inside` leads into the `finally`, whose end then goes on in each of those ways.
    fn guard(&mut self, finally: &[Stmt], inside: impl FnOnce(&mut Self) -> Ends) -> Ends {
        if finally.is_empty() {
            return inside(self);
        }
        self.enclosures.push(Enclosure::Finally { held: BTreeMap::new() });
        let passed = inside(self);
        let Some(Enclosure::Finally { mut held }) = self.enclosures.pop() else {
            unreachable!("pushed above")
        };
        held.retain(|_, ends| !ends.is_empty());
        let first = self.nodes.len();
        self.catch(held.get(&Jump::Raise).map_or(&[], Vec::as_slice), first);
        let ends = self.block(finally, held.values().flatten().chain(&passed).copied().collect());
        for &(node, _) in ends.iter().filter(|_| held.contains_key(&Jump::Raise)) {
            self.nodes[node].closes.push(first);
        }
        held.into_keys().for_each(|jump| self.jump(jump, ends.clone()));
        if passed.is_empty() { vec![] } else { ends }
    }

    /// A node that only leaves the function is final. The other ways out meet in one more node.
    fn finals(&mut self) -> Vec<usize> {
        let leads_on: std::collections::HashSet<usize> =
            self.branches.keys().map(|&(from, _)| from).collect();
        let (shared, own): (Ends, Ends) = self.exits.iter().partition(|(node, _)| leads_on.contains(node));
        let mut finals: Vec<usize> = own.into_iter().map(|(node, _)| node).collect();
        if !shared.is_empty() {
            let end = self.add(None, Kind::End, vec![]);
            self.connect(&shared, end);
            finals.push(end);
        }
        finals.sort_unstable();
        finals.dedup();
        finals
    }
}

fn is_always_true(test: &Test) -> bool {
    match test {
        Test::Condition(_, Expr::Constant(Constant::Bool(truth))) => *truth,
        Test::Condition(_, Expr::Constant(Constant::Int(number))) => *number != 0.into(),
        _ => false,
    }
}
