//! Which methods each built-in type has.

use super::{Builtin, deques, dicts, lists, no_more, sets, strings, types, wrong_arguments};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::machine::{Machine, emplace};
use crate::python::runtime::meter;
use crate::python::runtime::value::Value;

named! { Method {
    Append "append" Clear "clear" Copy "copy" Count "count" Extend "extend" Index "index" Insert "insert"
    Pop "pop" Remove "remove" Reverse "reverse" Sort "sort"
    Appendleft "appendleft" Extendleft "extendleft" Popleft "popleft" Rotate "rotate"
    Get "get" Items "items" Keys "keys" Popitem "popitem" Setdefault "setdefault" Update "update" Values "values"
    Elements "elements" MostCommon "most_common" Subtract "subtract" Total "total" MoveToEnd "move_to_end"
    Add "add" Discard "discard" Difference "difference" DifferenceUpdate "difference_update"
    Intersection "intersection" IntersectionUpdate "intersection_update" Isdisjoint "isdisjoint"
    Issubset "issubset" Issuperset "issuperset" SymmetricDifference "symmetric_difference"
    SymmetricDifferenceUpdate "symmetric_difference_update" Union "union"
    BitCount "bit_count" BitLength "bit_length" IsInteger "is_integer" Init "__init__"
    Capitalize "capitalize" Center "center" Endswith "endswith" Find "find" Format "format" Isalnum "isalnum"
    Isalpha "isalpha" Isascii "isascii" Isdecimal "isdecimal" Isdigit "isdigit" Islower "islower"
    Isnumeric "isnumeric" Isspace "isspace" Isupper "isupper" Join "join" Ljust "ljust" Lower "lower"
    Lstrip "lstrip" Partition "partition" Removeprefix "removeprefix" Removesuffix "removesuffix"
    Replace "replace" Rfind "rfind" Rindex "rindex" Rjust "rjust" Rpartition "rpartition" Rsplit "rsplit"
    Rstrip "rstrip" Split "split" Splitlines "splitlines" Startswith "startswith" Strip "strip"
    Swapcase "swapcase" Title "title" Upper "upper" Zfill "zfill"
} }

impl Method {
    #[inline]
    pub fn belongs_to(self, class: Builtin) -> bool {
        use {Builtin as B, Method as M};
        let is_dict = matches!(class, B::Dict | B::Defaultdict | B::Counter | B::OrderedDict);
        match self {
            M::Append | M::Extend | M::Insert | M::Reverse => matches!(class, B::List | B::Deque),
            M::Clear | M::Pop => is_dict || matches!(class, B::List | B::Deque | B::Set),
            M::Copy => is_dict || matches!(class, B::List | B::Deque | B::Set | B::Frozenset),
            M::Count | M::Index => matches!(class, B::List | B::Deque | B::Tuple | B::Range | B::Str),
            M::Remove => matches!(class, B::List | B::Deque | B::Set),
            M::Sort => class == B::List,
            M::Appendleft | M::Extendleft | M::Popleft | M::Rotate => class == B::Deque,
            M::Get | M::Items | M::Keys | M::Popitem | M::Setdefault | M::Values => is_dict,
            M::Update => is_dict || class == B::Set,
            M::Elements | M::MostCommon | M::Subtract | M::Total => class == B::Counter,
            M::MoveToEnd => class == B::OrderedDict,
            M::Add
            | M::Discard
            | M::DifferenceUpdate
            | M::IntersectionUpdate
            | M::SymmetricDifferenceUpdate => class == B::Set,
            M::Difference
            | M::Intersection
            | M::Isdisjoint
            | M::Issubset
            | M::Issuperset
            | M::SymmetricDifference
            | M::Union => matches!(class, B::Set | B::Frozenset),
            M::BitCount | M::BitLength => matches!(class, B::Int | B::Bool),
            M::IsInteger => class == B::Float,
            M::Init => false,
            _ => class == B::Str,
        }
    }

    #[inline]
    pub fn applies_to(self, owner: &Value) -> bool {
        types::built_in_type(owner).is_some_and(|class| self.belongs_to(class))
    }

    #[inline]
    pub fn call(
        self,
        m: &mut Machine,
        owner: &Value,
        arguments: &[Value],
        keywords: Keywords,
    ) -> Fallible<Value> {
        meter::toll(meter::CALL);
        match (owner, self, arguments) {
            (Value::List(items), Self::Append, [value]) if keywords.is_empty() => items.change(|values| {
                emplace(values, || value.duplicate());
                Ok(Value::None)
            }),
            _ => self.call_others(m, owner, arguments, keywords),
        }
    }

    fn call_others(
        self,
        m: &mut Machine,
        owner: &Value,
        arguments: &[Value],
        keywords: Keywords,
    ) -> Fallible<Value> {
        match (owner, self) {
            (Value::List(items), Self::Sort) => return super::sorting::sort(m, items, arguments, keywords),
            (Value::Str(text), _) => return strings::call(m, self, text, arguments, keywords),
            (Value::Dict(dict), _) => return dicts::call(m, self, dict, arguments, keywords),
            _ => no_more(self.path(), &keywords)?,
        }
        match (owner, self, arguments) {
            (Value::Object(object), Self::Init, _) if object.read().error.is_some() => {
                object.set_field(&"args".into(), Value::tuple(arguments.to_vec())).map(|()| Value::None)
            }
            (_, Self::Init, []) => Ok(Value::None),
            (_, Self::Count | Self::Index, _) => lists::search(m, self, owner, arguments),
            (Value::List(items), ..) => lists::call(m, self, owner, items, arguments),
            (Value::Deque(deque), ..) => deques::call(m, self, deque, arguments),
            (Value::Set(set) | Value::Frozen(set), ..) => sets::call(m, self, owner, set, arguments),
            (_, Self::BitLength, []) => Ok(Value::count(owner.integer()?.bits() as usize)),
            (_, Self::BitCount, []) => Ok(Value::count(owner.integer()?.magnitude().count_ones() as usize)),
            (Value::Float(number), Self::IsInteger, []) => Ok(Value::Bool(number.fract() == 0.0)),
            _ => wrong_arguments(self.name()),
        }
    }
}

/// Whether CPython may have this attribute, so that `AttributeError` would be the wrong outcome.
pub fn is_missing_attribute(owner: &Value, name: &str) -> bool {
    let others = match owner {
        Value::Str(_) => {
            "casefold encode expandtabs format_map isidentifier isprintable istitle maketrans translate"
        }
        Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Float(_) => {
            "as_integer_ratio conjugate denominator from_bytes fromhex hex imag numerator real to_bytes"
        }
        Value::Range(_) => "start stop step",
        Value::Tuple(_) => "_asdict _fields _field_defaults _make _replace",
        Value::Dict(_) => "fromkeys",
        Value::View(..) => "isdisjoint mapping",
        Value::Iterator(_) => "close send throw",
        Value::Object(object) if object.read().error.is_some() => "add_note with_traceback value name errno",
        Value::Type(class) if class.record.is_none() => "mro",
        Value::Builtin(_) | Value::Class(_) | Value::Type(_) | Value::Callable(_) => return true,
        _ => "",
    };
    name.starts_with("__") && name.ends_with("__") || others.split(' ').any(|known| known == name)
}
