//! Replacing one statement without reading the rest of the program again.

use super::Lowerer;
use super::scope::Scope;
use crate::python::syntax::with_room_to_parse;
use crate::python::tree::{Module, Patch, Stmt, StmtKind};

impl Module {
    /// `text` in place of a site's span. There is no patch where the text is not valid there, or
    /// where it would change which names are local. The whole program must then be parsed.
    pub fn patch(&self, site: usize, text: &str) -> Option<Patch> {
        let place = &self.statements[site];
        let variables = self.scopes[place.scope].as_ref()?;
        with_room_to_parse(text, || {
            let mut lowerer = Lowerer {
                globals: self.globals.as_slice().into(),
                imports: self.imports.as_slice().into(),
                ..Lowerer::new(text)
            };
            lowerer.scope = Scope::with_locals(variables.names.to_vec());
            let kind = if place.is_header {
                StmtKind::Expr(
                    lowerer.expression(ruff_python_parser::parse_expression(text).ok()?.expr()).ok()?,
                )
            } else {
                match &ruff_python_parser::parse_module(text).ok()?.suite()[..] {
                    [ruff_python_ast::Stmt::Return(back)] => {
                        StmtKind::Return(lowerer.or_none(back.value.as_deref()).ok()?)
                    }
                    [only] if super::statement::is_simple(only) => lowerer.statement_kind(only).ok()?,
                    _ => return None,
                }
            };
            let bindings = std::mem::take(&mut lowerer.scope.bindings);
            let own = |slot: usize| place.binds.iter().filter(|bound| **bound == slot).count();
            let stays_local = |slot: &usize| {
                bindings.contains(slot) || variables.binders.get(*slot).is_some_and(|all| *all > own(*slot))
            };
            let keeps_names =
                !bindings.contains(&usize::MAX) && (place.is_header || place.binds.iter().all(stays_local));
            let function = lowerer.script(vec![]);
            (keeps_names && function.is_plain() && function.locals.len() == variables.names.len())
                .then_some(Patch { site, statement: Stmt { line: place.line, site: None, kind } })
        })
    }
}
