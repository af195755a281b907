//! The built-in exceptions, and the other reasons for which a program stops.

use super::heap::Heap;
use super::object::Object;
use super::value::Value;
use std::rc::Rc;

/// Boxed, so that a result is no larger than a value.
pub type Fallible<T> = Result<T, Box<Stop>>;

pub enum Stop {
    Raised(Rc<Heap<Object>>),
    OutOfSteps,
    /// A probed condition was about to change something.
    Effect,
    /// Valid Python whose result this interpreter cannot vouch for.
    Unsupported(String),
}

impl Stop {
    /// Whether an `except` of this class would catch it.
    pub fn is(&self, class: Class) -> bool {
        matches!(self, Self::Raised(raised) if raised.read().error.is_some_and(|own| own.is_a(class)))
    }
}

#[cold]
pub fn raise<T>(class: Class, message: impl Into<String>) -> Fallible<T> {
    let message = message.into();
    raise_with(class, if message.is_empty() { vec![] } else { vec![Value::text(message)] })
}

#[cold]
pub fn raise_with<T>(class: Class, arguments: Vec<Value>) -> Fallible<T> {
    Err(Box::new(Stop::Raised(Heap::new(Object::exception(class, arguments)))))
}

#[cold]
pub fn value_error<T>(message: impl Into<String>) -> Fallible<T> {
    raise(Class::ValueError, message)
}

#[cold]
pub fn type_error<T>(message: impl Into<String>) -> Fallible<T> {
    raise(Class::TypeError, message)
}

#[cold]
pub fn unsupported<T>(what: impl Into<String>) -> Fallible<T> {
    Err(Box::new(Stop::Unsupported(what.into())))
}

macro_rules! classes {
    ($($class:ident: $parent:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Class { $($class,)* }

        impl Class {
            pub fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($class) => Some(Self::$class),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$class => stringify!($class),)* }
            }

            fn parent(self) -> Self {
                match self { $(Self::$class => Self::$parent,)* }
            }
        }
    };
}

classes! {
    BaseException: BaseException,
    Exception: BaseException,
    ArithmeticError: Exception,
    FloatingPointError: ArithmeticError,
    OverflowError: ArithmeticError,
    ZeroDivisionError: ArithmeticError,
    AssertionError: Exception,
    AttributeError: Exception,
    EOFError: Exception,
    LookupError: Exception,
    IndexError: LookupError,
    KeyError: LookupError,
    MemoryError: Exception,
    NameError: Exception,
    UnboundLocalError: NameError,
    OSError: Exception,
    FileNotFoundError: OSError,
    PermissionError: OSError,
    TimeoutError: OSError,
    RuntimeError: Exception,
    NotImplementedError: RuntimeError,
    RecursionError: RuntimeError,
    StopIteration: Exception,
    TypeError: Exception,
    ValueError: Exception,
}

impl Class {
    pub fn is_a(self, ancestor: Self) -> bool {
        self == ancestor || (self != Self::BaseException && self.parent().is_a(ancestor))
    }
}
