//! Run-time values. Those on the heap report their size to the meter.

use super::exception::{Class, Exception, Fallible, raise, type_error};
use super::iterate::SharedCursor;
use super::library::Builtin;
use super::machine::Function;
use super::meter;
use super::tree::Constant;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

pub const VALUE_BYTES: usize = size_of::<Value>();
/// What an object costs beyond its contents.
const OBJECT_BYTES: usize = 80;

#[derive(Clone, Default)]
pub enum Value {
    /// The content of a variable that has not been assigned. Programs never see it.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Builtin(Builtin),
    Math(super::library::math::Math),
    Class(Class),
    /// Always beyond the range of `Int`.
    Big(Rc<Big>),
    Str(Rc<Text>),
    List(Rc<Items>),
    Tuple(Rc<Items>),
    Range(Rc<Range>),
    Iterator(Rc<SharedCursor>),
    Function(Rc<Function>),
    Exception(Rc<Exception>),
}

pub struct Big(pub BigInt);

pub struct Text {
    pub string: String,
    pub characters: usize,
}

pub struct Items {
    values: RefCell<Vec<Value>>,
    held: Cell<usize>,
    born: u64,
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
                Self::Big(Rc::new(Big(number)))
            },
            Self::Int,
        )
    }

    pub fn count(number: usize) -> Self {
        i64::try_from(number).map_or_else(|_| Self::big(number.into()), Self::Int)
    }

    pub fn text(string: impl Into<String>) -> Self {
        let string = string.into();
        meter::hold(OBJECT_BYTES + string.len());
        Self::Str(Rc::new(Text { characters: string.chars().count(), string }))
    }

    pub fn list(values: Vec<Self>) -> Self {
        Self::List(Items::new(values))
    }

    pub fn tuple(values: Vec<Self>) -> Self {
        Self::Tuple(Items::new(values))
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::None | Self::Unbound => false,
            Self::Float(value) => *value != 0.0,
            _ => self.length() != Some(0),
        }
    }

    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(text.characters),
            Self::List(items) | Self::Tuple(items) => Some(items.read().len()),
            Self::Range(range) => Some(range.len()),
            _ => None,
        }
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

    pub fn str(&self) -> Fallible<&str> {
        match self {
            Self::Str(text) => meter::scan(text.string.len()).map(|()| &text.string[..]),
            _ => type_error(format!("must be str, not {}", self.type_name())),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None | Self::Unbound => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Big(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Range(_) => "range",
            Self::Iterator(cursor) => cursor.maker.name(),
            Self::Function(_) => "function",
            Self::Math(_) => "builtin_function_or_method",
            Self::Builtin(builtin) if !builtin.is_type() => "builtin_function_or_method",
            Self::Builtin(_) | Self::Class(_) => "type",
            Self::Exception(exception) => exception.class.name(),
        }
    }
}

impl From<&Constant> for Value {
    fn from(constant: &Constant) -> Self {
        match constant {
            Constant::None => Self::None,
            Constant::Bool(value) => Self::Bool(*value),
            Constant::Int(value) => Self::big(value.clone()),
            Constant::Float(value) => Self::Float(*value),
            Constant::Str(value) => Self::text(value),
            Constant::Builtin(builtin) => Self::Builtin(*builtin),
            Constant::Math(function) => Self::Math(*function),
            Constant::Class(class) => Self::Class(*class),
        }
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

impl Text {
    pub fn is_ascii(&self) -> bool {
        self.characters == self.string.len()
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        meter::release(OBJECT_BYTES + self.string.len());
    }
}

impl Items {
    fn new(values: Vec<Value>) -> Rc<Self> {
        let held = OBJECT_BYTES + values.capacity() * VALUE_BYTES;
        meter::hold(held);
        Rc::new(Self { values: RefCell::new(values), held: Cell::new(held), born: meter::epoch() })
    }

    #[inline]
    pub fn read(&self) -> Ref<'_, Vec<Value>> {
        self.values.borrow()
    }

    /// A copy of the values, for work that may run Python code or change the list meanwhile.
    pub fn snapshot(&self) -> Fallible<Vec<Value>> {
        meter::reserve(self.read().len() * VALUE_BYTES)?;
        Ok(self.read().clone())
    }

    #[inline]
    pub fn change<T>(&self, edit: impl FnOnce(&mut Vec<Value>) -> Fallible<T>) -> Fallible<T> {
        meter::change(self.born)?;
        let mut values = self.values.borrow_mut();
        let result = edit(&mut values);
        let held = OBJECT_BYTES + values.capacity() * VALUE_BYTES;
        if held != self.held.get() {
            meter::hold(held);
            meter::release(self.held.replace(held));
            meter::reserve(0)?;
        }
        result
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        meter::release(self.held.get());
        // Lists can nest far deeper than the stack.
        let mut waiting = std::mem::take(self.values.get_mut());
        while let Some(value) = waiting.pop() {
            match value {
                Value::List(inner) | Value::Tuple(inner) => {
                    waiting
                        .extend(Rc::into_inner(inner).map(|inner| inner.values.take()).unwrap_or_default());
                }
                Value::Exception(inner) => waiting.extend(Rc::into_inner(inner).map(|inner| inner.arguments)),
                Value::Iterator(_) => stacker::maybe_grow(64 * 1024, 1 << 20, || drop(value)),
                _ => {}
            }
        }
    }
}

impl Range {
    pub fn len(&self) -> usize {
        let (span, step) = (i128::from(self.stop) - i128::from(self.start), i128::from(self.step));
        ((span + step - step.signum()) / step).max(0) as usize
    }

    pub fn at(&self, position: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }
}
