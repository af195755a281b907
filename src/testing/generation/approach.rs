//! The guards on the way to a branch, which are its control dependencies, and their approach levels.

use super::Branch;
use crate::python::Module;
use crate::python::tree::{Expr, Function, Stmt, StmtKind};
use crate::testing::domain::definition;
use crate::testing::flow::{self, Flow};

/// A decision that only one outcome leads from to the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guard {
    pub wanted: Branch,
    /// How many guards lie beyond it.
    pub level: usize,
}

pub struct Approach {
    pub target: Branch,
    /// From the outermost to the target itself.
    pub guards: Vec<Guard>,
    /// The graph of the function that holds the target, and its node there. A method or lambda has none.
    pub home: Option<(Flow, usize)>,
    /// Each decision's place in `guards`.
    places: Vec<Option<usize>>,
}

/// A statement that holds something, and the conditional expressions that it lies in, outermost first.
struct Place {
    site: usize,
    within: Vec<Branch>,
}

impl Approach {
    /// `text` is the code as it is shown, and `entry` the function that inputs call.
    pub fn to(target: Branch, module: &Module, text: &str, entry: &str) -> Self {
        let mut approach =
            Self { target, guards: vec![Guard { wanted: target, level: 0 }], home: None, places: vec![] };
        let mut waiting = functions(&module.main.body);
        waiting.sort_by_key(|function| function.name != entry);
        let mut callee: Option<usize> = None;
        // From the target's own function out through its callers, as far as the entry point.
        loop {
            let is_sought = |expression: &Expr| match (expression, callee) {
                (Expr::Conditional(parts), None) => parts.0.site == Some(target.decision),
                (Expr::Global(slot, _), Some(callee)) => *slot == callee,
                _ => false,
            };
            let header = callee.is_none().then_some(target.decision);
            let found = waiting.iter().map(|function| places(&function.body, header, &is_sought));
            let Some((at, found)) = found.enumerate().find(|(_, found)| !found.is_empty()) else { break };
            let name = &waiting.remove(at).name;
            Flow::of(module, text, name).into_iter().for_each(|flow| approach.lead_to(&found, flow));
            callee = module.globals.iter().position(|global| global == name);
            if name == entry || callee.is_none() || definition(module, name).is_none() {
                break;
            }
        }
        approach.places = vec![None; module.decisions.len()];
        for (place, guard) in approach.guards.iter().enumerate() {
            approach.places[guard.wanted.decision] = Some(place);
        }
        approach
    }

    #[inline]
    pub fn guard(&self, decision: usize) -> Option<Guard> {
        self.places[decision].map(|place| self.guards[place])
    }

    /// The outermost guard that is nearer to the target than this level.
    pub fn next_guard(&self, level: usize) -> Option<Guard> {
        self.guards.iter().copied().filter(|guard| guard.level < level).max_by_key(|guard| guard.level)
    }

    /// Puts the guards of these places in front of those that are known.
    fn lead_to(&mut self, places: &[Place], flow: Flow) {
        let is_goal = |node: &usize| places.iter().any(|place| flow.nodes[*node].site == Some(place.site));
        let goals: Vec<usize> = flow.graph.nodes().filter(is_goal).collect();
        if let [only] = places {
            for &wanted in only.within.iter().rev() {
                self.guards.insert(0, Guard { wanted, level: self.guards.len() });
            }
        }
        let beyond = self.guards.len();
        let outer =
            guards(&flow, &goals).into_iter().map(|guard| Guard { level: guard.level + beyond, ..guard });
        self.guards.splice(..0, outer);
        if self.home.is_none() {
            self.home = goals.first().map(|&goal| (flow, goal));
        }
    }
}

/// The guards of some nodes, each with the number of others that lie between it and them.
fn guards(flow: &Flow, goals: &[usize]) -> Vec<Guard> {
    // Another turn of a loop round the goal is another attempt, and no way on from this one.
    let holds_a_goal = |header: usize| match flow.nodes[header].kind {
        flow::Kind::While(last) | flow::Kind::For(last) => {
            goals.iter().any(|goal| (header..=last).contains(goal))
        }
        _ => false,
    };
    let leading_to = |ends: &[usize]| {
        let (mut leads, mut waiting) = (vec![false; flow.nodes.len()], ends.to_vec());
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut leads[node], true) {
                for &from in &flow.graph.before[node] {
                    if from < node || !holds_a_goal(node) {
                        waiting.push(from);
                    }
                }
            }
        }
        leads
    };
    let leads = leading_to(goals);
    let guard = |node: usize| {
        let leads_on = |wanted: flow::Branch| {
            let to = *flow.graph.next[node].iter().find(|&&to| flow.branches[&(node, to)] == wanted)?;
            Some(leads[to] && (to > node || !holds_a_goal(to)))
        };
        let (decision, outcome) = (flow.nodes[node].decision?, leads_on(flow::Branch::True)?);
        (outcome != leads_on(flow::Branch::False)?).then_some((node, Branch { decision, outcome }))
    };
    let found: Vec<(usize, Branch)> =
        flow.graph.nodes().filter(|node| !goals.contains(node)).filter_map(guard).collect();
    let mut guards: Vec<Guard> = found.iter().map(|&(_, wanted)| Guard { wanted, level: 0 }).collect();
    for (later, (node, _)) in found.iter().enumerate() {
        let leads = leading_to(&[*node]);
        (0..later).for_each(|earlier| guards[earlier].level += usize::from(leads[found[earlier].0]));
    }
    guards
}

/// Every `def` outside a class, at any depth.
fn functions(body: &[Stmt]) -> Vec<&Function> {
    let mut found = vec![];
    for statement in body {
        match &statement.kind {
            StmtKind::Define(_, function) => {
                found.extend([vec![&**function], functions(&function.body)].concat())
            }
            StmtKind::Class { .. } => {}
            _ => found.extend(statement.blocks().into_iter().flat_map(functions)),
        }
    }
    found
}

/// The statements that are headed by the decision `header`, or that hold such an expression.
fn places(body: &[Stmt], header: Option<usize>, is_sought: &dyn Fn(&Expr) -> bool) -> Vec<Place> {
    let mut found = vec![];
    for statement in body {
        let within = match header.is_some() && heading(&statement.kind) == header {
            true => Some(vec![]),
            false => statement.expressions().into_iter().find_map(|expression| way_to(expression, is_sought)),
        };
        found.extend(statement.site.zip(within).map(|(site, within)| Place { site, within }));
        found.extend(statement.blocks().into_iter().flat_map(|block| places(block, header, is_sought)));
    }
    found
}

/// The decision that heads a statement.
fn heading(kind: &StmtKind) -> Option<usize> {
    match kind {
        StmtKind::If { test, .. } | StmtKind::While { test, .. } => test.site,
        StmtKind::For { site, .. } => *site,
        _ => None,
    }
}

fn way_to(expression: &Expr, is_sought: &dyn Fn(&Expr) -> bool) -> Option<Vec<Branch>> {
    if is_sought(expression) {
        return Some(vec![]);
    }
    let inside = |child| stacker::maybe_grow(64 * 1024, 1024 * 1024, || way_to(child, is_sought));
    let Expr::Conditional(parts) = expression else {
        return expression.children().into_iter().find_map(inside);
    };
    parts.0.test.conditions().into_iter().find_map(inside).or_else(|| {
        match (inside(&parts.1), inside(&parts.2)) {
            (Some(_), Some(_)) => Some(vec![]),
            (then, otherwise) => {
                let arm = parts.0.site.map(|decision| Branch { decision, outcome: then.is_some() });
                Some(arm.into_iter().chain(then.or(otherwise)?).collect())
            }
        }
    })
}
