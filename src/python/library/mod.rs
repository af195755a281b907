//! The built-in functions, and the methods of strings, lists and tuples.

mod convert;
mod functions;
mod lists;
mod strings;

use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::machine::{Keywords, Machine};
use super::value::Value;

macro_rules! named {
    ($name:ident { $($variant:ident $text:literal)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub fn named(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

// After the macro, which it uses.
pub mod math;

named! { Builtin {
    Abs "abs" All "all" Any "any" Bin "bin" Bool "bool" Chr "chr" Divmod "divmod" Enumerate "enumerate"
    Float "float" Int "int" Isinstance "isinstance" Len "len" List "list" Max "max" Min "min" Ord "ord"
    Pow "pow" Print "print" Range "range" Repr "repr" Reversed "reversed" Round "round" Sorted "sorted"
    Str "str" Sum "sum" Tuple "tuple" Type "type" Zip "zip"
} }

named! { Method {
    Append "append" Clear "clear" Copy "copy" Count "count" Extend "extend" Index "index" Insert "insert"
    Pop "pop" Remove "remove" Reverse "reverse" Sort "sort"
    Capitalize "capitalize" Endswith "endswith" Find "find" Isalnum "isalnum" Isalpha "isalpha"
    Isdigit "isdigit" Islower "islower" Isspace "isspace" Isupper "isupper" Join "join" Lower "lower"
    Lstrip "lstrip" Replace "replace" Rfind "rfind" Rstrip "rstrip" Split "split" Startswith "startswith"
    Strip "strip" Upper "upper" Zfill "zfill"
} }

/// Whether CPython has a builtin of this name, so that `NameError` would be the wrong outcome.
pub fn is_missing(name: &str) -> bool {
    const FUNCTIONS: &str = "aiter anext ascii breakpoint bytearray bytes callable classmethod compile complex \
        copyright credits delattr dict dir eval exec exit filter format frozenset getattr globals hasattr hash \
        help hex id input issubclass iter license locals map memoryview next object oct open property quit set \
        setattr slice staticmethod super vars Ellipsis NotImplemented BaseExceptionGroup ExceptionGroup \
        GeneratorExit KeyboardInterrupt StopAsyncIteration SystemExit";
    const ERRORS: &str = "BlockingIO BrokenPipe Buffer ChildProcess Connection ConnectionAborted ConnectionRefused \
        ConnectionReset Environment FileExists IO Import Indentation Interrupted IsADirectory ModuleNotFound \
        NotADirectory ProcessLookup Reference Syntax System Tab Unicode UnicodeDecode UnicodeEncode UnicodeTranslate";
    let is_in = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
    is_in(FUNCTIONS, name)
        || name.strip_suffix("Error").is_some_and(|stem| is_in(ERRORS, stem))
        || name.ends_with("Warning")
        || name.starts_with("__")
}

impl Builtin {
    pub fn is_type(self) -> bool {
        use Builtin::{Bool, Enumerate, Float, Int, List, Range, Reversed, Str, Tuple, Type, Zip};
        matches!(self, Bool | Enumerate | Float | Int | List | Range | Reversed | Str | Tuple | Type | Zip)
    }
}

impl Method {
    /// Calls with the positional arguments that lie on the stack from `start`.
    pub fn call(
        self,
        m: &mut Machine,
        receiver: &Value,
        start: usize,
        mut keywords: Keywords,
    ) -> Fallible<Value> {
        if let (Self::Sort, Value::List(items), true) = (self, receiver, m.stack.len() == start) {
            let sorted = lists::sorted(m, items.snapshot()?, &mut keywords)?;
            return items.change(|values| Ok(std::mem::replace(values, sorted))).map(|_| Value::None);
        }
        no_more(self.name(), &keywords)?;
        match receiver {
            Value::Str(_) => strings::call(self, receiver, &m.stack[start..]),
            _ => lists::call(self, receiver, &m.stack[start..]),
        }
    }

    /// Python finds a method before it evaluates the arguments.
    #[inline]
    pub fn look_up(self, receiver: &Value) -> Fallible<()> {
        use Method::{Append, Clear, Copy, Count, Extend, Index, Insert, Pop, Remove, Reverse, Sort};
        let is_for_lists =
            matches!(self, Append | Clear | Copy | Extend | Insert | Pop | Remove | Reverse | Sort);
        match receiver {
            Value::Str(_) if !is_for_lists => Ok(()),
            Value::List(_) if is_for_lists => Ok(()),
            Value::List(_) | Value::Tuple(_) | Value::Range(_) if matches!(self, Count | Index) => Ok(()),
            Value::Builtin(_) => unsupported("calling a method through its type"),
            _ => raise(
                Class::AttributeError,
                format!("'{}' object has no attribute '{}'", receiver.type_name(), self.name()),
            ),
        }
    }
}

fn take_keyword(keywords: &mut Keywords, name: &str) -> Option<Value> {
    keywords.iter().position(|(given, _)| *given == name).map(|at| keywords.remove(at).1)
}

/// CPython may or may not take a keyword that is left over, so neither outcome is guessed.
fn no_more(function: &str, keywords: &Keywords) -> Fallible<()> {
    keywords.first().map_or(Ok(()), |(keyword, _)| unsupported(format!("`{function}({keyword}=…)`")))
}

fn wrong_arguments<T>(function: &str) -> Fallible<T> {
    type_error(format!("{function}() was given the wrong number of arguments"))
}
