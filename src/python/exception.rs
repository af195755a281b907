//! The built-in exceptions, and the other reasons for which a program stops.

use super::value::Value;
use std::rc::Rc;

/// Boxed, so that a result is no larger than a value.
pub type Fallible<T> = Result<T, Box<Stop>>;

pub enum Stop {
    Raised(Rc<Exception>),
    OutOfSteps,
    /// A probed condition was about to change something.
    Effect,
    /// Valid Python whose result this interpreter cannot vouch for.
    Unsupported(String),
}

pub struct Exception {
    pub class: Class,
    /// A tuple.
    pub arguments: Value,
}

#[cold]
pub fn raise<T>(class: Class, message: impl Into<String>) -> Fallible<T> {
    let message = message.into();
    let arguments = Value::tuple(if message.is_empty() { vec![] } else { vec![Value::text(message)] });
    Err(Box::new(Stop::Raised(Rc::new(Exception { class, arguments }))))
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
