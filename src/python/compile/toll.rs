//! What code costs beyond the one step of each statement or turn, which is next to nothing unless it is long.

use crate::python::syntax::descend;
use crate::python::tree::{Expr, Function, Stmt, StmtKind, Target};

/// Evaluating this many nodes of the tree, or setting up this many variables, takes about a step.
const NODES_PER_STEP: usize = 8;
const VARIABLES_PER_STEP: usize = 4;

pub fn of_statement(statement: &Stmt) -> usize {
    let others = match &statement.kind {
        StmtKind::Assign(targets, _) | StmtKind::Delete(targets) => targets.iter().map(places).sum(),
        StmtKind::For { target, .. } => places(target),
        StmtKind::Define(_, function) => definition(function),
        StmtKind::Class { base, members, .. } => base.iter().map(nodes).sum::<usize>() + members.len(),
        StmtKind::Try { handlers, .. } => {
            handlers.iter().flat_map(|it| &it.classes).map(nodes).sum::<usize>() * NODES_PER_STEP
        }
        _ => 0,
    };
    (statement.expressions().into_iter().map(nodes).sum::<usize>() + others) / NODES_PER_STEP
}

/// For one turn of a loop that assigns to `target` and then evaluates these.
pub fn of_turn<'a>(target: &Target, evaluated: impl IntoIterator<Item = &'a Expr>) -> usize {
    let evaluated = evaluated.into_iter().map(nodes).chain(target.children().into_iter().map(nodes));
    (places(target) + evaluated.sum::<usize>()) / NODES_PER_STEP
}

pub fn of_entering(function: &Function) -> usize {
    function.locals.len() / VARIABLES_PER_STEP
}

fn nodes(expression: &Expr) -> usize {
    let own = match expression {
        // Each keyword is looked for among the others.
        Expr::Call(_, arguments) | Expr::Method(_, _, arguments) => {
            2 * arguments.positional.len() + arguments.keywords.len().pow(2) / 2
        }
        Expr::Compare(_, links) => 2 * links.len(),
        Expr::ShortCircuit { operands, .. } => operands.len(),
        Expr::Format { .. } => NODES_PER_STEP,
        Expr::Lambda(function) => 1 + function.captures.len(),
        _ => 1,
    };
    own + expression.children().into_iter().map(|child| descend(|| nodes(child))).sum::<usize>()
}

fn places(target: &Target) -> usize {
    match target {
        Target::Unpack(targets) => targets.iter().map(places).sum(),
        Target::Starred(target) => places(target),
        _ => 1,
    }
}

fn definition(function: &Function) -> usize {
    function.evaluated_when_defined().map(nodes).sum::<usize>()
        + function.defaults.len()
        + function.captures.len()
}
