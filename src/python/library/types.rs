//! Asking for a value's type, named tuples, and copies.

use super::Builtin;
use crate::python::runtime::call::Keywords;
use crate::python::runtime::dict::Dict;
use crate::python::runtime::exception::{Fallible, type_error, unsupported};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::collect;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter;
use crate::python::runtime::object::{Name, Object, UserClass};
use crate::python::runtime::value::Value;
use std::collections::HashMap;
use std::rc::Rc;

impl Builtin {
    pub fn is_type(self) -> bool {
        use Builtin as B;
        matches!(
            self,
            B::Bool
                | B::Counter
                | B::Defaultdict
                | B::Deque
                | B::Dict
                | B::Enumerate
                | B::Filter
                | B::Float
                | B::Frozenset
                | B::Int
                | B::List
                | B::Map
                | B::NoneType
                | B::Object
                | B::OrderedDict
                | B::Range
                | B::Reversed
                | B::Set
                | B::Str
                | B::Tuple
                | B::Type
                | B::Zip
        )
    }

    pub fn has_instance(self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Object, _) | (Self::Int, Value::Bool(_)) | (Self::Dict, Value::Dict(_))
        ) || built_in_type(value) == Some(self)
    }
}

#[inline]
pub fn built_in_type(value: &Value) -> Option<Builtin> {
    Some(match value {
        Value::List(_) => Builtin::List,
        Value::Str(_) => Builtin::Str,
        Value::Dict(dict) => dict.read().flavour.maker(),
        Value::Set(_) => Builtin::Set,
        Value::Deque(_) => Builtin::Deque,
        Value::Tuple(_) => Builtin::Tuple,
        Value::None => Builtin::NoneType,
        Value::Object(_) => return None,
        _ => return Builtin::named(value.type_name()),
    })
}

pub fn type_of(value: &Value) -> Fallible<Value> {
    match (value.class(), value, built_in_type(value)) {
        (Some(class), ..) => Ok(Value::Type(class.clone())),
        (_, Value::Object(object), _) => {
            Ok(object.read().error.map_or(Value::Builtin(Builtin::Object), Value::Class))
        }
        (.., Some(builtin)) => Ok(Value::Builtin(builtin)),
        _ => unsupported(format!("the type of a {}", value.type_name())),
    }
}

pub fn is_instance(value: &Value, types: &Value) -> Fallible<bool> {
    let one = |class: &Value| match class {
        Value::Builtin(builtin) if builtin.is_type() => Ok(builtin.has_instance(value)),
        Value::Class(class) => Ok(
            matches!(value, Value::Object(object) if object.read().error.is_some_and(|own| own.is_a(*class))),
        ),
        Value::Type(class) => Ok(value.class().is_some_and(|own| own.is_a(class))),
        Value::Tuple(_) => unsupported("nested tuples in `isinstance`"),
        _ => type_error("isinstance() arg 2 must be a type, a tuple of types, or a union"),
    };
    match types {
        Value::Tuple(items) => {
            meter::spend(items.read().len() as u64 / 8)?;
            items.read().iter().try_fold(false, |found, class| Ok(found || one(class)?))
        }
        _ => one(types),
    }
}

/// `namedtuple(name, fields)`.
pub fn record_class(m: &mut Machine, name: &Value, fields: &Value) -> Fallible<Value> {
    let names: Vec<Name> = match fields {
        Value::Str(_) => {
            fields.str()?.replace(',', " ").split_whitespace().take(256).map(Name::from).collect()
        }
        _ => collect(m, fields)?.iter().map(|field| field.str().map(Name::from)).collect::<Fallible<_>>()?,
    };
    let is_plain = |(at, field): (usize, &Name)| {
        field.starts_with(char::is_alphabetic)
            && field.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !names[..at].contains(field)
    };
    // No meter holds a class, so it is kept small and costs a step for each letter.
    let letters = name.str()?.len() + names.iter().map(|field| field.len()).sum::<usize>();
    meter::spend(letters as u64)?;
    if names.len() > 255 || letters > 10_000 || !names.iter().enumerate().all(is_plain) {
        return unsupported("a named tuple with such fields");
    }
    Ok(Value::Type(Rc::new(UserClass {
        record: Some(names),
        ..UserClass::new(name.str()?, &Value::Unbound, vec![])?
    })))
}

pub fn record(
    class: &Rc<UserClass>,
    fields: &[Name],
    arguments: &[Value],
    keywords: Keywords,
) -> Fallible<Value> {
    meter::reserve(0)?;
    let named = fields
        .iter()
        .skip(arguments.len())
        .map(|field| keywords.iter().find(|(name, _)| name == field).map(|(_, value)| value.clone()));
    match arguments.iter().cloned().map(Some).chain(named).collect::<Option<Vec<_>>>() {
        Some(values) if arguments.len() + keywords.len() == fields.len() => {
            Ok(Value::Tuple(Heap::of_class(values, Some(class.clone()))))
        }
        _ => super::wrong_arguments(&class.name),
    }
}

/// What `deepcopy` has copied so far, by address. `copy` has none, and stops at the first level.
pub type Copies = Option<HashMap<Option<*const ()>, Value>>;

pub fn copy(m: &mut Machine, value: &Value, copies: &mut Copies) -> Fallible<Value> {
    meter::spend(if value.address().is_some() { 10 } else { 1 })?;
    if let Some(known) = copies.as_ref().and_then(|copies| copies.get(&value.address())) {
        return Ok(known.clone());
    }
    let inner = |m: &mut Machine, part: &Value, copies: &mut Copies| {
        if copies.is_some() { m.nested(|m| copy(m, part, copies)) } else { Ok(part.clone()) }
    };
    let made = match value {
        Value::List(_) => Value::list(vec![]),
        Value::Dict(dict) => Value::Dict(Dict::empty(dict.read().flavour.clone())),
        Value::Object(object) => Value::Object(Heap::of_class(
            Object { serial: m.next_serial(), ..object.read().clone() },
            object.class.clone(),
        )),
        Value::Tuple(items) => {
            let parts = items.read().iter().map(|item| inner(m, item, copies)).collect::<Fallible<_>>()?;
            Value::Tuple(Heap::of_class(parts, items.class.clone()))
        }
        Value::Set(_) | Value::Frozen(_) | Value::Deque(_) => {
            let parts =
                collect(m, value)?.iter().map(|item| inner(m, item, copies)).collect::<Fallible<_>>()?;
            let most = m.attribute(value, "maxlen").ok();
            m.call(&type_of(value)?, &[Value::list(parts)].into_iter().chain(most).collect::<Vec<_>>())?
        }
        Value::Iterator(_) | Value::View(..) => {
            return unsupported(format!("copying a {}", value.type_name()));
        }
        _ => return Ok(value.clone()),
    };
    copies.iter_mut().for_each(|copies| drop(copies.insert(value.address(), made.clone())));
    match (value, &made) {
        (Value::List(items), Value::List(own)) => {
            let parts =
                items.snapshot()?.iter().map(|item| inner(m, item, copies)).collect::<Fallible<_>>()?;
            own.change(|values| Ok(std::mem::replace(values, parts)))?;
        }
        (Value::Dict(dict), Value::Dict(own)) => {
            for entry in dict.pairs()? {
                let (key, value) = (inner(m, &entry.key, copies)?, inner(m, &entry.value, copies)?);
                own.set(m, &key, value)?;
            }
        }
        (Value::Object(object), Value::Object(own)) => {
            for (name, field) in &object.read().fields {
                own.set_field(name, inner(m, field, copies)?)?;
            }
        }
        _ => {}
    }
    Ok(made)
}
