//! Values that a file may write in more than one way.

use super::fault::Fault;
use super::names::Names;
use super::number;
use crate::base::ratio::Ratio;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::marker::PhantomData;

/// A word, a list of `L` or a table `T`. Unlike an untagged enum, it keeps the errors of its parts.
#[derive(Debug, Clone)]
pub enum Shape<L, T> {
    Word(Word),
    List(Vec<L>),
    Table(T),
}

/// A string, or a number or Boolean written without quotes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub is_quoted: bool,
}

/// Rules out one of a [`Shape`]'s forms.
#[derive(Debug, Clone, Copy)]
pub enum Never {}

/// A list, or a string such as `"T1 -> T2"`.
pub type Sequence = Shape<Word, Never>;

/// A number read without rounding: `0.85`, `"17/20"` or `"85%"`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exact(pub Ratio);

impl<T> Shape<Word, T> {
    /// The items, where they are not known beforehand. A string with no separator is one item.
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::List(words) => words.iter().map(|word| word.text.trim().into()).collect(),
            Self::Word(word) => {
                let spaced = word.text.replace("->", " ").replace(['→', ',', ';', '{', '}', '[', ']'], " ");
                spaced.split_whitespace().map(Into::into).collect()
            }
            Self::Table(_) => vec![],
        }
    }

    /// The items as genes: a string with no separator has one gene per character.
    pub fn genes(&self) -> Vec<String> {
        match (self, self.items()) {
            (Self::Word(_), items) if items.len() == 1 => items[0].chars().map(String::from).collect(),
            (_, items) => items,
        }
    }

    /// The items as indices into `names`, or the first one that is not there.
    pub fn among(&self, names: &Names) -> Result<Vec<usize>, String> {
        match self {
            Self::Word(word) => names.read(&word.text),
            _ => self.items().into_iter().map(|item| names.find(&item).ok_or(item)).collect(),
        }
    }
}

impl Word {
    pub fn number(&self) -> Result<Ratio, Fault> {
        let numeral = number::read(&self.text, number::Comma::Decimal);
        numeral
            .map(|numeral| numeral.value)
            .map_err(|why| Fault::new(why, "write a number such as 0.85 or \"17/20\""))
    }
}

struct ShapeVisitor<L, T>(PhantomData<(L, T)>);

impl<'de, L: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for ShapeVisitor<L, T> {
    type Value = Shape<L, T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("text, a number, a list or a table")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Shape::Word(Word { text: text.into(), is_quoted: true }))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Shape::Word(Word { text: number.to_string(), is_quoted: false }))
    }

    /// The shortest decimal that gives this float is the one that was typed.
    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Shape::Word(Word { text: format!("{number:?}"), is_quoted: false }))
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Shape::Word(Word { text: if truth { "True" } else { "False" }.into(), is_quoted: false }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Shape::Table)
    }
}

impl<'de, L: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Shape<L, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Never {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(Error::custom("a list or table of this shape does not belong here"))
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::<Never, Never>::deserialize(deserializer)? {
            Shape::Word(word) => Ok(word),
            _ => Err(Error::custom("this is a list, expected one word or number")),
        }
    }
}

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = Word::deserialize(deserializer)?.number();
        number
            .map(Self)
            .map_err(|fault| Error::custom(format!("{}, expected a number such as 0.85", fault.cause)))
    }
}

impl<L: JsonSchema, T: JsonSchema> JsonSchema for Shape<L, T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Shape_{}_{}", L::schema_name(), T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let forms = [
            generator.subschema_for::<Word>(),
            generator.subschema_for::<Vec<L>>(),
            generator.subschema_for::<T>(),
        ];
        json_schema!({ "anyOf": forms })
    }
}

macro_rules! plain_schema {
    ($($name:ident => $schema:tt,)*) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

plain_schema! {
    Word => { "type": ["string", "number", "boolean"] },
    Exact => { "type": ["number", "string"] },
    Never => false,
}
