//! Lowering calls, attributes and comprehensions.

use super::{Lowered, Lowerer, scope};
use crate::python::tree::{Arguments, Builtin, Comprehension, Constant, Expr, Method, SPREAD};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

impl Lowerer<'_> {
    pub(super) fn attribute(&mut self, node: &ast::ExprAttribute) -> Lowered<Expr> {
        if let Some(module) = self.module(&node.value) {
            return self.member(node, module, &node.attr).map(Expr::Constant);
        }
        let name = self.private(&node.attr);
        let Some(parent) = node
            .value
            .as_call_expr()
            .filter(|call| call.func.as_name_expr().is_some_and(|name| name.id == "super"))
        else {
            return Ok(Expr::Attribute(self.boxed(&node.value)?, name));
        };
        let class = self.globals.iter().position(|known| Some(known) == self.class.as_ref());
        let is_in_method = self.outer.len() == 1 && self.scope.bindings.first() == Some(&0);
        let pair = match (&*parent.arguments.args, class) {
            ([], Some(class)) if is_in_method => [Expr::Global(class, None), Expr::Local(0)],
            ([class, owner], _) => [self.expression(class)?, self.expression(owner)?],
            _ => return self.refuse(node, "`super()` outside a method"),
        };
        Ok(Expr::Inherited(Box::new(pair), name))
    }

    pub(super) fn call(&mut self, node: &ast::ExprCall) -> Lowered<Expr> {
        use Builtin::{All, Any, Frozenset, List, Max, Min, Set, Sorted, Sum, Tuple};
        let callee = self.expression(&node.func)?;
        let drains = match &callee {
            Expr::Constant(Constant::Builtin(Any)) => Some(Some(true)),
            Expr::Constant(Constant::Builtin(All)) => Some(Some(false)),
            Expr::Constant(Constant::Builtin(Sum | Min | Max | Sorted | List | Tuple | Set | Frozenset)) => {
                Some(None)
            }
            Expr::Attribute(owner, name) if name == "join" && matches!(**owner, Expr::Constant(_)) => {
                Some(None)
            }
            _ => None,
        };
        let arguments = self.arguments(&node.arguments, drains)?;
        Ok(match callee {
            Expr::Attribute(owner, name) if let Some(method) = Method::named(&name) => {
                Expr::Method(owner, method, arguments)
            }
            _ => Expr::Call(Box::new(callee), arguments),
        })
    }

    /// `drains` is set where the callee uses up a generator at once, to where it stops doing so.
    fn arguments(&mut self, node: &ast::Arguments, drains: Option<Option<bool>>) -> Lowered<Arguments> {
        let positional = match (&*node.args, drains) {
            ([ast::Expr::Generator(only)], Some(stop_at)) => {
                vec![self.comprehension(only, &only.generators, stop_at, |this| this.expression(&only.elt))?]
            }
            (all, _) => self.elements(all)?,
        };
        let mut keywords: Vec<(String, Expr)> = vec![];
        for keyword in &node.keywords {
            let name = keyword.arg.as_deref().unwrap_or(SPREAD);
            if name != SPREAD && keywords.iter().any(|(known, _)| known == name) {
                return self.invalid(keyword, format!("the argument `{name}` is given twice"));
            }
            keywords.push((name.into(), self.expression(&keyword.value)?));
        }
        Ok(Arguments { positional, keywords })
    }

    /// Expressions among which some may be starred.
    pub(super) fn elements(&mut self, nodes: &[ast::Expr]) -> Lowered<Vec<Expr>> {
        let element = |node: &ast::Expr| match node {
            ast::Expr::Starred(starred) => self.boxed(&starred.value).map(Expr::Starred),
            _ => self.expression(node),
        };
        nodes.iter().map(element).collect()
    }

    pub(super) fn check_clauses(&self, node: &impl Ranged, clauses: &[ast::Comprehension]) -> Lowered<()> {
        if clauses.len() > 20 || clauses.iter().any(|clause| clause.is_async) {
            return self.refuse(node, "a comprehension that is `async` or has over 20 loops");
        }
        Ok(())
    }

    pub(super) fn comprehension(
        &mut self,
        node: &impl Ranged,
        clauses: &[ast::Comprehension],
        stop_at: Option<bool>,
        element: impl FnOnce(&mut Self) -> Lowered<Expr>,
    ) -> Lowered<Expr> {
        self.check_clauses(node, clauses)?;
        let (outer, mut loops) = (self.scope.hidden.len(), vec![]);
        for clause in clauses {
            let items = self.expression(&clause.iter)?;
            for name in scope::target_names(&clause.target) {
                if self.scope.hidden[outer..].iter().all(|(known, _)| *known != name) {
                    let slot = self.scope.nameless_slot();
                    self.scope.hidden.push((name, slot));
                }
            }
            loops.push((self.target(&clause.target)?, items, self.expressions(&clause.ifs)?));
        }
        let element = element(self)?;
        self.scope.hidden.truncate(outer);
        Ok(Expr::Comprehension(Box::new(Comprehension { element, loops, stop_at })))
    }
}
