//! Classes that a program defines, their instances, and attributes.

use super::call::{Callable, Function, Keywords};
use super::dict::Flavour;
use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::heap::{Contents, Heap};
use super::machine::Machine;
use super::meter;
use super::value::Value;
use crate::python::library::{self, Builtin, Method};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

/// Looking through this many fields takes about a step.
const FIELDS_PER_STEP: usize = 16;

pub type Name = Rc<str>;

thread_local! {
    static NAMES: RefCell<HashSet<Name>> = RefCell::default();
}

/// The one copy of a name in the source, which can be recognised by its address.
pub fn intern(name: &str) -> Name {
    NAMES.with_borrow_mut(|names| {
        names.get(name).cloned().unwrap_or_else(|| {
            let name = Name::from(name);
            names.insert(name.clone());
            name
        })
    })
}

pub struct UserClass {
    pub name: String,
    pub base: Option<Rc<UserClass>>,
    /// The built-in exception that it descends from.
    pub error: Option<Class>,
    pub members: Rc<Heap<Object>>,
    /// The fields of a named tuple.
    pub record: Option<Vec<Name>>,
}

#[derive(Clone, Default)]
pub struct Object {
    pub fields: Vec<(Name, Value)>,
    /// The built-in exception that it is an instance of.
    pub error: Option<Class>,
    /// Stands in for its address, so that every run gives the same hash.
    pub serial: i64,
}

impl Contents for Object {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.fields.capacity() * size_of::<(Name, Value)>()
    }
}

impl Object {
    pub fn exception(class: Class, arguments: Vec<Value>) -> Self {
        Self { fields: vec![("args".into(), Value::tuple(arguments))], error: Some(class), serial: 0 }
    }

    #[inline(always)]
    pub fn place(&self, name: &str) -> Option<&Value> {
        meter::toll(self.fields.len() / FIELDS_PER_STEP);
        self.fields.iter().find(|(known, _)| is_same(known, name)).map(|(_, value)| value)
    }

    #[inline]
    pub fn field(&self, name: &str) -> Option<Value> {
        self.place(name).cloned()
    }
}

/// Most names differ in length or are interned, and the rest are too short to repay a call of `memcmp`.
#[inline(always)]
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.as_ptr() == b.as_ptr() || a.bytes().eq(b.bytes()))
}

impl Heap<Object> {
    /// The function of its class that has this name, unless a field hides it.
    #[inline(always)]
    pub fn method(&self, name: &str) -> Option<Rc<Function>> {
        for class in self.class.as_ref()?.lineage() {
            match class.members.read().place(name) {
                Some(Value::Function(function)) if self.read().place(name).is_none() => {
                    return Some(function.clone());
                }
                Some(_) => break,
                None => {}
            }
        }
        None
    }

    pub fn set_field(self: &Rc<Self>, name: &Name, value: Value) -> Fallible<()> {
        self.change(|object| {
            meter::toll(object.fields.len() / FIELDS_PER_STEP);
            match object.fields.iter_mut().find(|(known, _)| is_same(known, name)) {
                Some((_, held)) => *held = value,
                None => object.fields.push((name.clone(), value)),
            }
            Ok(())
        })
    }
}

impl UserClass {
    pub fn new(name: &str, base: &Value, fields: Vec<(Name, Value)>) -> Fallible<Self> {
        let (base, error) = match base {
            Value::Unbound | Value::Builtin(Builtin::Object) => (None, None),
            Value::Class(error) => (None, Some(*error)),
            Value::Type(base) if base.record.is_none() && base.lineage().count() < 50 => {
                (Some(base.clone()), base.error)
            }
            _ => return unsupported("inheriting from this"),
        };
        let members = Heap::new(Object { fields, ..Object::default() });
        Ok(Self { name: name.into(), base, error, members, record: None })
    }

    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.base.as_deref())
    }

    pub fn is_a(&self, ancestor: &Self) -> bool {
        self.lineage().any(|class| std::ptr::eq(class, ancestor))
    }

    #[inline]
    pub fn member(&self, name: &str) -> Option<Value> {
        self.lineage().find_map(|class| class.members.read().field(name))
    }

    /// Its `__hash__`, which is `None` in a class that defines `__eq__` alone.
    pub fn hashing(&self) -> Option<Value> {
        self.lineage().find_map(|class| {
            let members = class.members.read();
            members.field("__hash__").or_else(|| members.field("__eq__").map(|_| Value::None))
        })
    }
}

impl Machine<'_> {
    /// Calls a method such as `__len__`, if the class of the first argument has it.
    pub fn special(&mut self, name: &str, arguments: &[Value]) -> Fallible<Option<Value>> {
        let method = arguments[0].class().and_then(|class| class.member(name));
        method.map(|method| self.call(&method, arguments)).transpose()
    }

    /// The same for an operator, which may decline with `NotImplemented`.
    pub fn operate(&mut self, name: &str, own: &Value, other: &Value) -> Fallible<Option<Value>> {
        let result = self.special(name, &[own.clone(), other.clone()])?;
        Ok(result.filter(|result| !matches!(result, Value::NotImplemented)))
    }

    pub fn instantiate(
        &mut self,
        class: &Rc<UserClass>,
        arguments: &[Value],
        keywords: Keywords,
    ) -> Fallible<Value> {
        if let Some(fields) = &class.record {
            return library::record(class, fields, arguments, keywords);
        }
        meter::reserve(0)?;
        let object =
            class.error.map_or_else(Object::default, |error| Object::exception(error, arguments.to_vec()));
        let instance = Value::Object(Heap::of_class(
            Object { serial: self.next_serial(), ..object },
            Some(class.clone()),
        ));
        match class.member("__init__") {
            Some(method) => match self.call_on(&instance, &method, arguments, keywords)? {
                Value::None => Ok(instance),
                other => type_error(format!("__init__() should return None, not '{}'", other.type_name())),
            },
            None if keywords.is_empty() && (arguments.is_empty() || class.error.is_some()) => Ok(instance),
            None => type_error(format!("{}() takes no arguments", class.name)),
        }
    }

    #[inline]
    pub fn attribute(&mut self, owner: &Value, name: &str) -> Fallible<Value> {
        if let Value::Object(object) = owner
            && let Some(value) = object.read().field(name)
        {
            return Ok(value);
        }
        let class = if let Value::Type(class) = owner { Some(class) } else { owner.class() };
        match class.and_then(|class| class.member(name)) {
            Some(member) => self.bind_member(owner, member),
            None => built_in_attribute(owner, name),
        }
    }

    /// `super().name` in a method of `class`.
    pub fn inherited(&mut self, class: &Value, owner: &Value, name: &str) -> Fallible<Value> {
        let Value::Type(class) = class else {
            return unsupported("`super()` in a class whose name is reused");
        };
        match class.base.as_ref().and_then(|base| base.member(name)) {
            Some(member) => self.bind_member(owner, member),
            None if name == "__init__" => Ok(Callable::Method(owner.clone(), Method::Init).into()),
            None if name.starts_with("__") => unsupported(format!("the built-in `{name}`")),
            None => raise(Class::AttributeError, format!("'super' object has no attribute '{name}'")),
        }
    }

    /// What a member of a class becomes when it is read through an instance, or through the class.
    fn bind_member(&mut self, owner: &Value, member: Value) -> Fallible<Value> {
        let wrapped =
            if let Value::Callable(callable) = &member { Some(callable.read().clone()) } else { None };
        Ok(match (wrapped, &member, owner) {
            (Some(Callable::Marked(Builtin::Staticmethod, function)), ..) => function,
            (Some(Callable::Marked(Builtin::Classmethod, function)), ..) => {
                Callable::Bound(owner.class().cloned().map_or_else(|| owner.clone(), Value::Type), function)
                    .into()
            }
            (.., Value::Type(_)) => member,
            (Some(Callable::Marked(_, getter)), ..) => self.call(&getter, std::slice::from_ref(owner))?,
            (Some(Callable::Cached(..)), ..) | (_, Value::Function(_), _) => {
                Callable::Bound(owner.clone(), member).into()
            }
            _ => member,
        })
    }
}

fn built_in_attribute(owner: &Value, name: &str) -> Fallible<Value> {
    let record = owner.class().and_then(|class| class.record.as_ref());
    if let (Value::Tuple(items), Some(at)) =
        (owner, record.and_then(|fields| fields.iter().position(|field| &**field == name)))
    {
        return Ok(items.read()[at].clone());
    }
    Ok(match (owner, name, Method::named(name)) {
        (Value::Type(class), "__name__", _) => Value::text(&class.name),
        (Value::Class(class), "__name__", _) => Value::text(class.name()),
        (Value::Builtin(builtin), "__name__", _) => Value::text(builtin.name()),
        (Value::Function(function), "__name__", _) => Value::text(&function.code.name),
        (_, "__class__", _) => library::type_of(owner)?,
        (Value::Deque(deque), "maxlen", _) => deque.read().most.map_or(Value::None, Value::count),
        (Value::Dict(dict), "default_factory", _) if let Flavour::Default(factory) = &dict.read().flavour => {
            factory.clone()
        }
        (Value::Class(_) | Value::Builtin(Builtin::Object), _, Some(Method::Init)) => {
            Callable::Unbound(Builtin::Object, Method::Init).into()
        }
        (Value::Builtin(Builtin::Dict), "fromkeys", _) => Value::Builtin(Builtin::Fromkeys),
        (Value::Builtin(Builtin::Chain), "from_iterable", _) => Value::Builtin(Builtin::FromIterable),
        (Value::Builtin(class), _, Some(method)) if method.belongs_to(*class) => {
            Callable::Unbound(*class, method).into()
        }
        (.., Some(method)) if method.applies_to(owner) => Callable::Method(owner.clone(), method).into(),
        _ if library::is_missing_attribute(owner, name) => {
            let class = if let Value::Builtin(class) = owner { class.name() } else { owner.type_name() };
            return unsupported(format!("`{class}.{name}`"));
        }
        _ => return no_attribute(owner, name),
    })
}

fn no_attribute<T>(owner: &Value, name: &str) -> Fallible<T> {
    raise(Class::AttributeError, format!("'{}' object has no attribute '{name}'", owner.type_name()))
}

/// The fields of `owner`, if `name` can be assigned there.
#[inline]
fn assignable<'a>(owner: &'a Value, name: &str) -> Fallible<&'a Rc<Heap<Object>>> {
    let is_property = |class: &Rc<UserClass>| match class.member(name) {
        Some(Value::Callable(member)) => matches!(*member.read(), Callable::Marked(Builtin::Property, _)),
        _ => false,
    };
    match owner {
        Value::Object(object) if object.read().place(name).is_some() => Ok(object),
        Value::Object(object)
            if object.class.as_ref().map_or(object.read().error.is_some(), |class| !is_property(class)) =>
        {
            Ok(object)
        }
        Value::Type(class) => Ok(&class.members),
        Value::Function(_) | Value::Callable(_) | Value::Dict(_) => {
            unsupported(format!("assigning an attribute of a {}", owner.type_name()))
        }
        Value::Builtin(_) | Value::Class(_) => {
            type_error(format!("cannot set '{name}' attribute of immutable type"))
        }
        _ => no_attribute(owner, name),
    }
}

pub fn set_attribute(owner: &Value, name: &Name, value: Value) -> Fallible<()> {
    assignable(owner, name)?.set_field(name, value)
}

pub fn delete_attribute(owner: &Value, name: &str) -> Fallible<()> {
    let removed = assignable(owner, name)?.change(|object| {
        Ok(object.fields.iter().position(|(known, _)| &**known == name).map(|at| object.fields.remove(at)))
    })?;
    removed.map_or_else(|| no_attribute(owner, name), |_| Ok(()))
}
