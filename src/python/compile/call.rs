//! Compiling calls.

use super::collection::Elements;
use super::expression::Operand;
use super::{Compiler, Evaluate};
use crate::python::runtime::call::{Function, Keywords};
use crate::python::runtime::exception::{Fallible, type_error};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::machine::{Machine, discard, emplace};
use crate::python::runtime::meter::Held;
use crate::python::runtime::object::{Name, Object, intern};
use crate::python::runtime::value::Value;
use crate::python::tree::{self, Builtin, Constant, Expr, Method, SPREAD};
use std::rc::Rc;

type Instance = Rc<Heap<Object>>;

struct Arguments {
    positional: Elements,
    named: Vec<(Name, Operand)>,
    /// Whether none is named or starred.
    is_plain: bool,
}

impl Compiler<'_> {
    pub(super) fn call(&self, callee: &Expr, arguments: &tree::Arguments) -> Evaluate {
        if let Expr::Attribute(owner, name) = callee {
            return self.method_call(owner, name, arguments);
        }
        let arguments = self.arguments(arguments);
        match *callee {
            Expr::Constant(Constant::Builtin(Builtin::Len))
                if arguments.is_plain && arguments.positional.0.len() == 1 =>
            {
                Box::new(move |m| {
                    let value = arguments.positional.0[0].0.get(m)?;
                    value.length().map_or_else(
                        || Builtin::Len.call(m, std::slice::from_ref(&value), vec![]),
                        |length| Ok(Value::count(length)),
                    )
                })
            }
            Expr::Constant(Constant::Builtin(builtin)) => {
                Box::new(move |m| arguments.pass(m, |m, values, keywords| builtin.call(m, values, keywords)))
            }
            Expr::Global(slot, _) => {
                let callee = self.operand(callee);
                Box::new(move |m| match &m.state.globals[slot] {
                    Value::Function(function) => {
                        let function = function.clone();
                        arguments.start(m, &function, None)
                    }
                    _ => callee.get(m).and_then(|callee| arguments.call(m, &callee)),
                })
            }
            _ => {
                let callee = self.operand(callee);
                Box::new(move |m| callee.get(m).and_then(|callee| arguments.call(m, &callee)))
            }
        }
    }

    /// Binds no method where it can be called at once.
    pub(super) fn method_call(&self, owner: &Expr, name: &str, arguments: &tree::Arguments) -> Evaluate {
        let (owner, arguments) = (self.operand(owner), self.arguments(arguments));
        let (built_in, name) = (Method::named(name), intern(name));
        Box::new(move |m| {
            let owner = match owner.get(m) {
                Ok(Value::Object(object)) => match object.method(&name) {
                    Some(function) => return arguments.start(m, &function, Some(object)),
                    None => Value::Object(object),
                },
                owner => owner?,
            };
            if let Some(method) =
                built_in.filter(|method| owner.class().is_none() && method.applies_to(&owner))
            {
                return arguments.pass(m, |m, values, keywords| method.call(m, &owner, values, keywords));
            }
            m.attribute(&owner, &name).and_then(|callee| arguments.call(m, &callee))
        })
    }

    fn arguments(&self, arguments: &tree::Arguments) -> Arguments {
        let positional = self.elements(&arguments.positional);
        let named: Vec<_> = arguments
            .keywords
            .iter()
            .map(|(name, value)| (name.as_str().into(), self.operand(value)))
            .collect();
        Arguments {
            is_plain: named.is_empty() && positional.0.iter().all(|(_, is_starred)| !is_starred),
            positional,
            named,
        }
    }
}

impl Arguments {
    #[inline(never)]
    fn call(&self, m: &mut Machine, callee: &Value) -> Fallible<Value> {
        match callee {
            Value::Function(function) => self.start(m, function, None),
            _ => self.pass(m, |m, values, keywords| m.call_with(callee, values, keywords)),
        }
    }

    /// Evaluates them straight into the function's variables.
    #[inline(always)]
    fn start(&self, m: &mut Machine, function: &Function, owner: Option<Instance>) -> Fallible<Value> {
        if !self.is_plain {
            return self.start_spread(m, function, owner);
        }
        let start = m.state.stack.len();
        if let Some(owner) = owner {
            emplace(&mut m.state.stack, || Value::Object(owner));
        }
        for (argument, _) in &self.positional.0 {
            match argument.quickly(m) {
                Some(number) => emplace(&mut m.state.stack, || Value::Int(number)),
                None => argument
                    .get(m)
                    .map(|value| m.state.stack.push(value))
                    .inspect_err(|_| m.cut_stack(start))?,
            }
        }
        if function.code.takes_just == Some(m.state.stack.len() - start) {
            return m.run_at(&function.code, start);
        }
        m.start(function, start, vec![])
    }

    #[inline(never)]
    fn start_spread(&self, m: &mut Machine, function: &Function, owner: Option<Instance>) -> Fallible<Value> {
        let (values, keywords, start) = (self.positional.values(m)?, self.keywords(m)?, m.state.stack.len());
        m.state.stack.extend(owner.map(Value::Object).into_iter().chain(values));
        m.start(function, start, keywords)
    }

    #[inline]
    fn pass(
        &self,
        m: &mut Machine,
        callee: impl FnOnce(&mut Machine, &[Value], Keywords) -> Fallible<Value>,
    ) -> Fallible<Value> {
        // A few plain arguments need no vector.
        match (&self.positional.0[..], self.is_plain) {
            ([(only, _)], true) => {
                let only = only.get(m)?;
                let result = callee(m, std::slice::from_ref(&only), vec![]);
                discard(only);
                result
            }
            ([(first, _), (second, _)], true) => {
                let values = [first.get(m)?, second.get(m)?];
                let result = callee(m, &values, vec![]);
                let [first, second] = values;
                discard(first);
                discard(second);
                result
            }
            ([(first, _), (second, _), (third, _)], true) => {
                let values = [first.get(m)?, second.get(m)?, third.get(m)?];
                callee(m, &values, vec![])
            }
            _ => {
                let (values, keywords) = (self.positional.values(m)?, self.keywords(m)?);
                let _held = Held::values(&values);
                callee(m, &values, keywords)
            }
        }
    }

    fn keywords(&self, m: &mut Machine) -> Fallible<Keywords> {
        let mut keywords: Keywords = vec![];
        for (name, argument) in &self.named {
            match (argument.get(m)?, &**name == SPREAD) {
                (value, false) => keywords.push((name.clone(), value)),
                (Value::Dict(dict), true) => {
                    for entry in dict.pairs()? {
                        keywords.push((entry.key.str()?.into(), entry.value));
                    }
                }
                (other, true) => {
                    return type_error(format!(
                        "argument after ** must be a mapping, not {}",
                        other.type_name()
                    ));
                }
            }
        }
        let mut names = std::collections::HashSet::new();
        if self.named.len() > 1
            && let Some((name, _)) = keywords.iter().find(|(name, _)| !names.insert(name))
        {
            return type_error(format!("got multiple values for keyword argument '{name}'"));
        }
        Ok(keywords)
    }
}
