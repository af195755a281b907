//! Run-time values. Those on the heap report their size to the meter.

use super::call::{Callable, Function};
use super::dict::{Dict, Part};
use super::exception::{Class, Fallible, raise, type_error};
use super::heap::{Contents, Heap, OBJECT_BYTES};
use super::iterate::Stream;
use super::meter;
use super::object::{Object, UserClass};
use super::set::Set;
use super::text::Text;
use crate::python::library::Builtin;
use crate::python::library::math::Math;
use crate::python::tree::Constant;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;

pub const VALUE_BYTES: usize = size_of::<Value>();

thread_local! {
    /// Looping over a string would otherwise allocate for each character.
    static ASCII: Vec<Value> = (0..128).map(|code| Value::text(char::from(code))).collect();
}

#[derive(Clone, Default)]
#[repr(u32)]
pub enum Value {
    /// The content of a variable that has not been assigned. Programs never see it.
    #[default]
    Unbound,
    None,
    NotImplemented,
    Bool(bool),
    Int(i64),
    Float(f64),
    Builtin(Builtin),
    Math(Math),
    /// A built-in exception class.
    Class(Class),
    /// Always beyond the range of `Int`.
    Big(Rc<Big>),
    Str(Rc<Text>),
    List(Rc<Items>),
    Tuple(Rc<Items>),
    Range(Rc<Range>),
    Dict(Rc<Heap<Dict>>),
    View(Part, Rc<Heap<Dict>>),
    Set(Rc<Heap<Set>>),
    Frozen(Rc<Heap<Set>>),
    Deque(Rc<Heap<Deque>>),
    Iterator(Rc<Heap<Stream>>),
    Function(Rc<Function>),
    Callable(Rc<Heap<Callable>>),
    Type(Rc<UserClass>),
    Object(Rc<Heap<Object>>),
    /// A variable that an inner function shares. Programs never see it.
    Shared(Rc<Heap<Value>>),
}

pub struct Big(pub BigInt);

pub type Items = Heap<Vec<Value>>;

#[derive(Clone, Default)]
pub struct Deque {
    pub items: VecDeque<Value>,
    pub most: Option<usize>,
    /// Rises with each change, which a loop over the deque must notice.
    pub version: u64,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Value {
    pub fn big(number: BigInt) -> Self {
        number.to_i64().map_or_else(
            || {
                meter::hold(Big::bytes(&number));
                meter::toll(2 * meter::NEW_OBJECT);
                Self::Big(Rc::new(Big(number)))
            },
            Self::Int,
        )
    }

    pub fn count(number: usize) -> Self {
        i64::try_from(number).map_or_else(|_| Self::big(number.into()), Self::Int)
    }

    pub fn text(string: impl Into<String>) -> Self {
        Self::Str(Rc::new(Text::new(string.into())))
    }

    pub fn character(character: char) -> Self {
        ASCII.with(|ascii| ascii.get(character as usize).cloned()).unwrap_or_else(|| Self::text(character))
    }

    #[inline]
    pub fn list(values: Vec<Self>) -> Self {
        Self::List(Heap::new(values))
    }

    #[inline]
    pub fn tuple(values: Vec<Self>) -> Self {
        Self::Tuple(Heap::new(values))
    }

    /// `clone`, with no call for the commonest values.
    #[inline(always)]
    pub fn duplicate(&self) -> Self {
        match self {
            Self::Int(number) => Self::Int(*number),
            Self::Float(number) => Self::Float(*number),
            Self::List(items) => Self::List(items.clone()),
            Self::Object(object) => Self::Object(object.clone()),
            Self::Tuple(items) => Self::Tuple(items.clone()),
            Self::Dict(dict) => Self::Dict(dict.clone()),
            Self::Str(text) => Self::Str(text.clone()),
            _ => self.clone(),
        }
    }

    pub fn is_bound(&self) -> bool {
        !matches!(self, Self::Unbound)
    }

    /// An optional argument, unless it is absent or `None`.
    pub fn given(&self) -> Option<&Self> {
        Some(self).filter(|value| !matches!(value, Self::Unbound | Self::None))
    }

    /// The length of a built-in container.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(text.characters),
            Self::List(items) | Self::Tuple(items) => Some(items.read().len()),
            Self::Range(range) => Some(range.len()),
            Self::Dict(dict) | Self::View(_, dict) => Some(dict.read().len()),
            Self::Set(set) | Self::Frozen(set) => Some(set.read().len()),
            Self::Deque(deque) => Some(deque.read().items.len()),
            _ => None,
        }
    }

    /// Where it lies, if it lies on the heap.
    pub fn address(&self) -> Option<*const ()> {
        Some(match self {
            Self::Big(big) => Rc::as_ptr(big).cast(),
            Self::Str(text) => Rc::as_ptr(text).cast(),
            Self::List(items) | Self::Tuple(items) => Rc::as_ptr(items).cast(),
            Self::Range(range) => Rc::as_ptr(range).cast(),
            Self::Dict(dict) => Rc::as_ptr(dict).cast(),
            Self::Set(set) | Self::Frozen(set) => Rc::as_ptr(set).cast(),
            Self::Deque(deque) => Rc::as_ptr(deque).cast(),
            Self::Iterator(stream) => Rc::as_ptr(stream).cast(),
            Self::Function(function) => Rc::as_ptr(function).cast(),
            Self::Callable(callable) => Rc::as_ptr(callable).cast(),
            Self::Type(class) => Rc::as_ptr(class).cast(),
            Self::Object(object) => Rc::as_ptr(object).cast(),
            _ => return None,
        })
    }

    #[inline]
    pub fn small_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Bool(value) => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub fn any_int(&self) -> Option<Cow<'_, BigInt>> {
        match self {
            Self::Big(big) => Some(Cow::Borrowed(&big.0)),
            _ => self.small_int().map(|value| Cow::Owned(value.into())),
        }
    }

    /// An integer argument; one too large for 64 bits is clamped, as it is out of any range anyway.
    pub fn index(&self) -> Fallible<i64> {
        match (self, self.small_int()) {
            (_, Some(value)) => Ok(value),
            (Self::Big(big), _) => Ok(if big.0.is_negative() { -i64::MAX } else { i64::MAX }),
            _ => type_error(format!("'{}' object cannot be interpreted as an integer", self.type_name())),
        }
    }

    /// An integer argument that has a default.
    pub fn index_or(&self, default: i64) -> Fallible<i64> {
        if self.is_bound() { self.index() } else { Ok(default) }
    }

    /// An integer argument of any size.
    pub fn integer(&self) -> Fallible<BigInt> {
        self.index()?;
        let number = self.any_int().unwrap_or_default();
        meter::reserve(number.bits() as usize / 8)?;
        Ok(number.into_owned())
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Big(_) | Self::Float(_))
    }

    pub fn float(&self) -> Fallible<f64> {
        match (self, self.small_int()) {
            (Self::Float(value), _) => Ok(*value),
            (_, Some(value)) => Ok(value as f64),
            (Self::Big(big), _) => match big.0.to_f64().filter(|value| value.is_finite()) {
                Some(value) => Ok(value),
                None => raise(Class::OverflowError, "int too large to convert to float"),
            },
            _ => type_error(format!("must be real number, not {}", self.type_name())),
        }
    }

    #[inline]
    pub fn str(&self) -> Fallible<&str> {
        match self {
            Self::Str(text) => meter::scan(text.string.len()).map(|()| &text.string[..]),
            _ => type_error(format!("must be str, not {}", self.type_name())),
        }
    }

    /// The class that the program defined for it.
    #[inline]
    pub fn class(&self) -> Option<&Rc<UserClass>> {
        match self {
            Self::Object(object) => object.class.as_ref(),
            Self::Tuple(items) => items.class.as_ref(),
            _ => None,
        }
    }

    pub fn type_name(&self) -> &str {
        if let Some(class) = self.class() {
            return &class.name;
        }
        match self {
            Self::None | Self::Unbound | Self::Shared(_) => "NoneType",
            Self::NotImplemented => "NotImplementedType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Big(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Range(_) => "range",
            Self::Dict(dict) => dict.read().flavour.maker().name(),
            Self::View(Part::Keys, _) => "dict_keys",
            Self::View(Part::Values, _) => "dict_values",
            Self::View(Part::Items, _) => "dict_items",
            Self::Set(_) => "set",
            Self::Frozen(_) => "frozenset",
            Self::Deque(_) => "deque",
            Self::Iterator(stream) => stream.read().name,
            Self::Function(_) => "function",
            Self::Callable(_) => "method",
            Self::Builtin(builtin) if builtin.is_type() => "type",
            Self::Builtin(_) | Self::Math(_) => "builtin_function_or_method",
            Self::Class(_) | Self::Type(_) => "type",
            Self::Object(object) => object.read().error.map_or("object", Class::name),
        }
    }
}

impl From<&Constant> for Value {
    fn from(constant: &Constant) -> Self {
        match constant {
            Constant::None => Self::None,
            Constant::NotImplemented => Self::NotImplemented,
            Constant::Bool(value) => Self::Bool(*value),
            Constant::Int(value) => value.to_i64().map_or_else(|| Self::big(value.clone()), Self::Int),
            Constant::Float(value) => Self::Float(*value),
            Constant::Str(value) => Self::text(value),
            Constant::Builtin(builtin) => Self::Builtin(*builtin),
            Constant::Math(function) => Self::Math(*function),
            Constant::Class(class) => Self::Class(*class),
        }
    }
}

impl Contents for Value {}

impl Contents for Vec<Value> {
    #[inline]
    fn bytes(&self) -> usize {
        self.capacity() * VALUE_BYTES
    }
}

impl Contents for Deque {
    fn bytes(&self) -> usize {
        self.items.capacity() * VALUE_BYTES
    }
}

impl Big {
    fn bytes(number: &BigInt) -> usize {
        OBJECT_BYTES + (number.bits() / 8) as usize
    }
}

impl Drop for Big {
    fn drop(&mut self) {
        meter::release(Self::bytes(&self.0));
    }
}

impl Items {
    /// A copy of the values, for work that may run Python code or change the list meanwhile.
    pub fn snapshot(&self) -> Fallible<Vec<Value>> {
        meter::reserve(self.read().len() * VALUE_BYTES)?;
        Ok(self.read().clone())
    }
}

impl Range {
    pub fn len(&self) -> usize {
        if self.step == 1 {
            return self.stop.saturating_sub(self.start).max(0) as usize;
        }
        let (span, step) = (i128::from(self.stop) - i128::from(self.start), i128::from(self.step));
        ((span + step - step.signum()) / step).max(0) as usize
    }

    pub fn at(&self, position: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }
}
