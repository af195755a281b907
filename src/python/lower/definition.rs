//! Lowering functions, lambdas, generator expressions and classes.

use super::scope::{self, Scope};
use super::{Lowered, Lowerer};
use crate::python::syntax::is_docstring;
use crate::python::tree::{
    Arguments, Builtin, Constant, Decision, Expr, Function, Stmt, StmtKind, Test, Variables,
};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

const SPECIAL_METHODS: &str = "init repr str eq ne lt le gt ge hash len bool iter next getitem setitem delitem \
    contains call neg abs slots";
const OPERATOR_METHODS: &str = "add sub mul truediv floordiv mod pow and or xor lshift rshift";

impl Lowerer<'_> {
    pub(super) fn function(&mut self, node: &ast::StmtFunctionDef) -> Lowered<StmtKind> {
        if node.is_async {
            return self.refuse(node, "`async def`");
        }
        let decorators = node
            .decorator_list
            .iter()
            .map(|decorator| self.expression(&decorator.expression))
            .collect::<Lowered<_>>()?;
        let (names, signature) = self.signature(Some(&node.parameters))?;
        let mut scope = Scope::of_function(names.clone(), &node.body);
        if !scope.locals.starts_with(&names) {
            return self.invalid(node, "a parameter cannot be declared `global` or `nonlocal`");
        }
        let index = self.scopes.len();
        (scope.index, scope.bindings) = (index, (0..names.len()).collect());
        self.scopes.push(None);
        let (body, scope) = self.within(scope, |this| this.block(without_docstring(&node.body)));
        let binders = (0..scope.locals.len())
            .map(|slot| scope.bindings.iter().filter(|bound| **bound == slot).count())
            .collect();
        let function = signature(scope.into_function(&node.name, body?));
        if self.outer.is_empty() && self.class.is_none() {
            self.functions.push(node.name.to_string());
            if function.shared.is_empty() && !function.is_generator {
                self.scopes[index] = Some(Variables { names: function.locals.as_slice().into(), binders });
            }
        }
        Ok(StmtKind::Define(self.name_target(&node.name), Box::new(Function { decorators, ..function })))
    }

    pub(super) fn lambda(&mut self, node: &ast::ExprLambda) -> Lowered<Expr> {
        let (names, signature) = self.signature(node.parameters.as_deref())?;
        let mut scope = Scope::of_expression(names, &node.body);
        scope.in_function = self.scope.in_function;
        let (result, scope) = self.within(scope, |this| this.expression(&node.body));
        let body = vec![Stmt { line: self.line(node), site: None, kind: StmtKind::Return(result?) }];
        Ok(Expr::Lambda(Box::new(signature(scope.into_function("<lambda>", body)))))
    }

    /// Only the first iterable is evaluated at once, and passed to a function that yields the rest.
    pub(super) fn generator(&mut self, node: &ast::ExprGenerator) -> Lowered<Expr> {
        self.check_clauses(node, &node.generators)?;
        if !scope::target_names(&ast::Expr::Generator(node.clone())).is_empty() {
            return self.refuse(node, "`:=` in a generator expression");
        }
        let first = call(
            Expr::Constant(Constant::Builtin(Builtin::Iter)),
            self.expression(&node.generators[0].iter)?,
        );
        let targets = node.generators.iter().flat_map(|clause| scope::target_names(&clause.target));
        let mut scope = Scope::with_locals(std::iter::once(String::new()).chain(targets).collect());
        (scope.in_function, scope.is_generator) = (self.scope.in_function, true);
        let line = self.line(node);
        let block = |kind| vec![Stmt { line, site: None, kind }];
        let (body, scope) = self.within(scope, |this| {
            let mut body = block(StmtKind::Yield(this.expression(&node.elt)?));
            for (position, clause) in node.generators.iter().enumerate().rev() {
                let filters =
                    clause.ifs.iter().map(|filter| Ok(Test::Condition(0, this.expression(filter)?)));
                let test = Decision { site: None, test: Test::And(filters.collect::<Lowered<_>>()?) };
                if !clause.ifs.is_empty() {
                    body = block(StmtKind::If { test, then: body, otherwise: vec![] });
                }
                let items = if position == 0 { Expr::Local(0) } else { this.expression(&clause.iter)? };
                body = block(StmtKind::For {
                    site: None,
                    target: this.target(&clause.target)?,
                    items,
                    body,
                    otherwise: vec![],
                });
            }
            Ok(body)
        });
        let function =
            Function { positional: 1, defaults: vec![None], ..scope.into_function("<genexpr>", body?) };
        Ok(call(Expr::Lambda(Box::new(function)), first))
    }

    pub(super) fn class(&mut self, node: &ast::StmtClassDef) -> Lowered<StmtKind> {
        if let Some(decorator) = node.decorator_list.first() {
            return self.refuse(node, &format!("`{}` on a class", self.written(decorator.range())));
        }
        if self.scope.in_function || self.class.is_some() {
            return self.refuse(node, "a class inside a function or a class");
        }
        if node.bases().len() > 1 || !node.keywords().is_empty() {
            return self.refuse(node, "a class with several bases or a metaclass");
        }
        let base = self.optional(node.bases().first())?;
        if let Some(Expr::Constant(Constant::Builtin(built_in))) = &base
            && *built_in != Builtin::Object
        {
            return self.refuse(node, &format!("inheriting from `{}`", built_in.name()));
        }
        let statements = without_docstring(&node.body);
        let is_member = |statement: &&ast::Stmt| {
            matches!(
                statement,
                ast::Stmt::FunctionDef(_)
                    | ast::Stmt::Assign(_)
                    | ast::Stmt::AnnAssign(_)
                    | ast::Stmt::Pass(_)
                    | ast::Stmt::Expr(_)
            )
        };
        if let Some(other) = statements.iter().find(|statement| !is_member(statement)) {
            return self.refuse(other, "anything but methods and assignments in a class body");
        }
        (self.class, self.scope.members) = (Some(node.name.to_string()), Some(vec![]));
        let body = self.block(statements)?;
        self.class = None;
        let members = self.scope.members.take().unwrap_or_default();
        if let Some((name, _)) = members.iter().find(|(name, _)| is_unknown_special(name)) {
            let method = statements.iter().find(|statement| {
                statement.as_function_def_stmt().is_some_and(|method| method.name.as_str() == name)
            });
            return self.refuse(&method.map_or(node.range(), Ranged::range), &format!("`{name}`"));
        }
        self.classes.push(node.name.to_string());
        Ok(StmtKind::Class {
            target: self.name_target(&node.name),
            name: node.name.to_string(),
            base,
            body,
            members,
        })
    }

    /// The names of the parameters, and what completes a function that has them.
    fn signature(
        &mut self,
        parameters: Option<&ast::Parameters>,
    ) -> Lowered<(Vec<String>, impl FnOnce(Function) -> Function + use<>)> {
        let none = ast::Parameters::default();
        let parameters = parameters.unwrap_or(&none);
        let named = parameters.iter_non_variadic_params();
        let defaults =
            named.map(|parameter| self.optional(parameter.default.as_deref())).collect::<Lowered<_>>()?;
        let starred =
            [&parameters.vararg, &parameters.kwarg].into_iter().flatten().map(|parameter| &parameter.name);
        let mut names: Vec<String> = vec![];
        for name in
            parameters.iter_non_variadic_params().map(|parameter| &parameter.parameter.name).chain(starred)
        {
            if names.iter().any(|known| known == name.as_str()) {
                return self.invalid(name, format!("the parameter `{name}` is named twice"));
            }
            names.push(name.to_string());
        }
        let positional_only = parameters.posonlyargs.len();
        let (positional, has_rest, has_named_rest) = (
            positional_only + parameters.args.len(),
            parameters.vararg.is_some(),
            parameters.kwarg.is_some(),
        );
        Ok((names, move |function| Function {
            positional_only,
            positional,
            defaults,
            has_rest,
            has_named_rest,
            ..function
        }))
    }
}

pub(super) fn call(callee: Expr, argument: Expr) -> Expr {
    Expr::Call(Box::new(callee), Arguments { positional: vec![argument], keywords: vec![] })
}

fn without_docstring(body: &[ast::Stmt]) -> &[ast::Stmt] {
    &body[usize::from(body.first().is_some_and(is_docstring))..]
}

fn is_unknown_special(name: &str) -> bool {
    let Some(stem) = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")) else { return false };
    let is_operator = |known: &str| stem == known || stem.strip_prefix(['r', 'i']) == Some(known);
    !SPECIAL_METHODS.split_whitespace().any(|known| known == stem)
        && !OPERATOR_METHODS.split(' ').any(is_operator)
}
