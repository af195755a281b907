//! Compiling what makes a function or a class.

use super::expression::Operand;
use super::{Compiler, Evaluate};
use crate::python::runtime::call::Function;
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::heap::Heap;
use crate::python::runtime::meter;
use crate::python::runtime::object::{Name, UserClass, intern};
use crate::python::runtime::value::Value;
use crate::python::tree::{self, Expr, Stmt};
use std::rc::Rc;

impl Compiler<'_> {
    pub(super) fn function(&self, function: &tree::Function) -> Evaluate {
        let code = Rc::new(Compiler::code(function, self.globals, self.measures));
        let defaults: Option<Vec<Operand>> = function
            .defaults
            .iter()
            .any(Option::is_some)
            .then(|| function.defaults.iter().map(|default| self.or_unbound(default.as_ref())).collect());
        let (decorators, captures) = (self.operands(&function.decorators), function.captures.clone());
        Box::new(move |m| {
            meter::reserve(0)?;
            let decorators: Vec<Value> =
                decorators.iter().map(|decorator| decorator.get(m)).collect::<Fallible<_>>()?;
            let defaults = defaults
                .as_ref()
                .map(|defaults| defaults.iter().map(|default| default.get(m)).collect::<Fallible<_>>());
            let captured =
                captures.iter().map(|(outer, _)| m.state.stack[m.state.base + outer].clone()).collect();
            let function =
                Function { code: code.clone(), defaults: defaults.transpose()?.map(Heap::new), captured };
            decorators
                .iter()
                .rev()
                .try_fold(Value::Function(Rc::new(function)), |inner, decorator| m.call(decorator, &[inner]))
        })
    }

    pub(super) fn class(
        &self,
        name: &str,
        base: Option<&Expr>,
        body: &[Stmt],
        members: &[(String, usize)],
    ) -> Evaluate {
        let (name, base, body) = (name.to_string(), self.or_unbound(base), self.block(body));
        // The last binding of a name is the one that counts.
        let members: Vec<(Name, usize)> =
            members.iter().rev().map(|(name, slot)| (intern(name), *slot)).collect();
        Box::new(move |m| {
            let base = base.get(m)?;
            body(m)?;
            let fields = members
                .iter()
                .map(|(name, slot)| (name.clone(), std::mem::take(&mut m.state.stack[m.state.base + slot])))
                .collect();
            UserClass::new(&name, &base, fields).map(|class| Value::Type(Rc::new(class)))
        })
    }

    fn or_unbound(&self, expression: Option<&Expr>) -> Operand {
        expression.map_or(Operand::Constant(Value::Unbound), |expression| self.operand(expression))
    }
}
