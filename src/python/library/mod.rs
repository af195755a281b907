//! The built-in functions and types, and the parts of the standard library that run here.

macro_rules! named {
    ($name:ident { $($variant:ident $text:literal)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn named(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }

            /// With its module, if it has one.
            pub fn path(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn name(self) -> &'static str {
                self.path().rsplit('.').next().unwrap_or_default()
            }
        }
    };
}

// After the macro, which some of them use.
mod convert;
mod deques;
mod dicts;
mod functions;
mod iterators;
mod itertools;
mod lists;
pub mod math;
mod methods;
pub mod modules;
mod sets;
mod sorting;
mod strings;
mod types;

pub use methods::{Method, is_missing_attribute};
pub use sets::{combine, combine_in_place};
pub use types::{is_instance, record, type_of};

use super::runtime::call::Keywords;
use super::runtime::exception::{Fallible, type_error, unsupported};
use super::runtime::value::Value;

named! { Builtin {
    Abs "abs" All "all" Any "any" Bin "bin" Bool "bool" Callable "callable" Chr "chr" Classmethod "classmethod"
    Dict "dict" Divmod "divmod" Enumerate "enumerate" Filter "filter" Float "float" Format "format"
    Frozenset "frozenset" Getattr "getattr" Hasattr "hasattr" Hash "hash" Hex "hex" Int "int"
    Isinstance "isinstance" Iter "iter" Len "len" List "list" Map "map" Max "max" Min "min" Next "next"
    Object "object" Oct "oct" Ord "ord" Pow "pow" Print "print" Property "property" Range "range" Repr "repr"
    Reversed "reversed" Round "round" Set "set" Sorted "sorted" Staticmethod "staticmethod" Str "str" Sum "sum"
    Tuple "tuple" Type "type" Zip "zip"
    Fromkeys "dict.fromkeys" NoneType ".NoneType"
    Counter "collections.Counter" Defaultdict "collections.defaultdict" Deque "collections.deque"
    Namedtuple "collections.namedtuple" OrderedDict "collections.OrderedDict"
    Heapify "heapq.heapify" Heappop "heapq.heappop" Heappush "heapq.heappush" Heappushpop "heapq.heappushpop"
    Heapreplace "heapq.heapreplace" Nlargest "heapq.nlargest" Nsmallest "heapq.nsmallest"
    Bisect "bisect.bisect" BisectLeft "bisect.bisect_left" BisectRight "bisect.bisect_right"
    Insort "bisect.insort" InsortLeft "bisect.insort_left" InsortRight "bisect.insort_right"
    Accumulate "itertools.accumulate" Chain "itertools.chain" FromIterable "chain.from_iterable"
    Combinations "itertools.combinations" CombinationsWithReplacement "itertools.combinations_with_replacement"
    Count "itertools.count" Cycle "itertools.cycle" Dropwhile "itertools.dropwhile" Groupby "itertools.groupby"
    Islice "itertools.islice" Pairwise "itertools.pairwise" Permutations "itertools.permutations"
    Product "itertools.product" Repeat "itertools.repeat" Starmap "itertools.starmap"
    Takewhile "itertools.takewhile" ZipLongest "itertools.zip_longest"
    Cache "functools.cache" LruCache "functools.lru_cache" Reduce "functools.reduce"
    Copy "copy.copy" Deepcopy "copy.deepcopy"
    Getrecursionlimit "sys.getrecursionlimit" Setrecursionlimit "sys.setrecursionlimit"
} }

/// Whether CPython has a builtin of this name, so that `NameError` would be the wrong outcome.
pub fn is_missing(name: &str) -> bool {
    const FUNCTIONS: &str = "aiter anext ascii breakpoint bytearray bytes compile complex copyright credits \
        delattr dir eval exec exit globals help id input issubclass license locals memoryview open quit setattr \
        slice super vars Ellipsis BaseExceptionGroup ExceptionGroup GeneratorExit KeyboardInterrupt \
        StopAsyncIteration SystemExit";
    const ERRORS: &str = "BlockingIO BrokenPipe Buffer ChildProcess Connection ConnectionAborted ConnectionRefused \
        ConnectionReset Environment FileExists IO Import Indentation Interrupted IsADirectory ModuleNotFound \
        NotADirectory ProcessLookup Reference Syntax System Tab Unicode UnicodeDecode UnicodeEncode UnicodeTranslate";
    let is_in = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
    is_in(FUNCTIONS, name)
        || name.strip_suffix("Error").is_some_and(|stem| is_in(ERRORS, stem))
        || name.ends_with("Warning")
        || name.starts_with("__")
}

/// The arguments of a built-in, one for each name, `Unbound` where it is absent. The first `required`
/// must be there. An empty name can only be given by position, and one after `*` only by keyword.
fn arrange<const N: usize>(
    function: &str,
    arguments: &[Value],
    keywords: Keywords,
    names: [&str; N],
    required: usize,
) -> Fallible<[Value; N]> {
    if arguments.len() > names.iter().take_while(|name| !name.starts_with('*')).count() {
        return wrong_arguments(function);
    }
    let mut values: [Value; N] = std::array::from_fn(|at| arguments.get(at).cloned().unwrap_or_default());
    for (keyword, value) in keywords {
        match names.iter().position(|name| name.trim_start_matches('*') == &*keyword) {
            Some(at) if !values[at].is_bound() => values[at] = value,
            _ => return type_error(format!("'{keyword}' is an invalid keyword argument for {function}()")),
        }
    }
    if values[..required].iter().all(Value::is_bound) { Ok(values) } else { wrong_arguments(function) }
}

/// CPython may or may not take a keyword that is left over, so neither outcome is guessed.
fn no_more(function: &str, keywords: &Keywords) -> Fallible<()> {
    keywords.first().map_or(Ok(()), |(keyword, _)| unsupported(format!("`{function}({keyword}=…)`")))
}

fn wrong_arguments<T>(function: &str) -> Fallible<T> {
    type_error(format!("{function}() was given the wrong number of arguments"))
}
