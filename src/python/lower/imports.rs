//! Imports, which are settled before the program runs.

use super::{Lowered, Lowerer};
use crate::python::library::modules;
use crate::python::syntax::descend;
use crate::python::tree::{Constant, Import};
use ruff_python_ast as ast;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};

/// Annotations are never evaluated, so what is imported only for them is not needed.
const FOR_ANNOTATIONS: [&str; 3] = ["typing", "__future__", "collections.abc"];

struct Imports<'a>(Vec<&'a ast::Stmt>);

impl<'a> StatementVisitor<'a> for Imports<'a> {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        match statement {
            ast::Stmt::Import(_) | ast::Stmt::ImportFrom(_) => self.0.push(statement),
            _ => descend(|| walk_stmt(self, statement)),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn read_imports(&mut self, body: &[ast::Stmt]) -> Lowered<()> {
        let mut imports = Imports(vec![]);
        imports.visit_body(body);
        for statement in imports.0 {
            match statement {
                ast::Stmt::Import(import) => {
                    import.names.iter().try_for_each(|alias| self.import(alias, None))?
                }
                ast::Stmt::ImportFrom(from) => {
                    let module = from.module.as_deref().filter(|_| from.level == 0).unwrap_or(".");
                    from.names.iter().try_for_each(|alias| self.import(alias, Some(module)))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn import(&mut self, alias: &ast::Alias, from: Option<&str>) -> Lowered<()> {
        let (path, bound) =
            (from.unwrap_or(&alias.name), alias.asname.as_ref().unwrap_or(&alias.name).to_string());
        let found: Vec<(String, Import)> = match (modules::named(path), from) {
            _ if FOR_ANNOTATIONS.contains(&path) => vec![(bound, Import::Module("typing"))],
            (None, _) => return self.refuse(alias, &format!("`import {path}`")),
            (Some(module), None) => vec![(bound, Import::Module(module))],
            (Some(module), _) if &alias.name == "*" => {
                modules::members(module).map(|(name, member)| (name.into(), Import::Member(member))).collect()
            }
            (Some(module), _) => vec![(bound, Import::Member(self.member(alias, module, &alias.name)?))],
        };
        self.imports.to_mut().extend(found);
        Ok(())
    }

    pub(super) fn member(
        &self,
        node: &impl ruff_text_size::Ranged,
        module: &'static str,
        name: &str,
    ) -> Lowered<Constant> {
        let found = modules::members(module).find(|(known, _)| *known == name);
        found.map_or_else(|| self.refuse(node, &format!("`{module}.{name}`")), |(_, member)| Ok(member))
    }

    pub(super) fn imported(&self, name: &str) -> Option<&Import> {
        self.imports.iter().rfind(|(known, _)| known == name).map(|(_, import)| import)
    }

    /// The module that an expression names.
    pub(super) fn module(&mut self, node: &ast::Expr) -> Option<&'static str> {
        let name = node.as_name_expr()?.id.as_str();
        let Some(&Import::Module(module)) = self.imported(name) else { return None };
        (self.variable(name).is_none() && self.globals.iter().all(|known| known != name)).then_some(module)
    }
}
