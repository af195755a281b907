//! Values as 128-bit digests, which can be compared across runs and threads.
//!
//! Values that are equal by `==` have one digest. Instances go by their class and fields, since
//! two runs share no object, and NaN equals itself.

use super::dict::Part;
use super::value::Value;
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use std::collections::HashMap;
use std::rc::Rc;

/// A longer string or integer is remembered like a container. No float is as long, so neither is its copy.
const MOST_BYTES_REREAD: usize = 256;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

#[derive(Default)]
pub struct Digester {
    /// Large values that were met before, so that shared and circular ones are read once.
    seen: HashMap<(*const (), Option<Part>), Fingerprint>,
    pub values_read: u64,
}

impl Fingerprint {
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mixed = (self.0.wrapping_mul(ODD).rotate_left(67) ^ next.0).wrapping_add(1).wrapping_mul(ODD);
        Self(mixed ^ (mixed >> 61))
    }

    pub fn of_number(number: usize) -> Self {
        Self(number as u128)
    }

    pub fn of_text(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| Self(chunk.iter().fold(0, |word, byte| word << 8 | u128::from(*byte)));
        bytes.chunks(16).map(word).fold(Self::of_number(bytes.len()), Self::then)
    }
}

impl Digester {
    pub fn digest(&mut self, value: &Value) -> Fingerprint {
        self.values_read += 1;
        let tagged = |tag: u128, content: Fingerprint| Fingerprint(tag).then(content);
        match value {
            Value::Unbound => tagged(0, Fingerprint(0)),
            Value::None => tagged(1, Fingerprint(0)),
            Value::Bool(_) | Value::Int(_) => tagged(2, Fingerprint(value.small_int().unwrap_or(0) as u128)),
            Value::Big(big) if big.0.bits() / 8 <= MOST_BYTES_REREAD as u64 => self.contents(value),
            Value::Float(number) => match BigInt::from_f64(*number).filter(|_| number.fract() == 0.0) {
                Some(whole) => self.digest(&Value::big(whole)),
                None => tagged(4, Fingerprint(if number.is_nan() { 0 } else { number.to_bits().into() })),
            },
            Value::Str(text) if text.string.len() <= MOST_BYTES_REREAD => self.contents(value),
            Value::Range(range) => {
                let ends = (0..range.len().min(2)).map(|at| Fingerprint(range.at(at) as u128));
                tagged(6, ends.fold(Fingerprint::of_number(range.len()), Fingerprint::then))
            }
            Value::Shared(variable) => self.digest(&variable.read()),
            Value::Builtin(builtin) => tagged(7, Fingerprint::of_text(builtin.name())),
            Value::Math(function) => tagged(7, Fingerprint::of_text(function.name())),
            Value::Class(class) => tagged(7, Fingerprint::of_text(class.name())),
            Value::Type(class) => tagged(7, Fingerprint::of_text(&class.name)),
            Value::Function(function) => tagged(7, Fingerprint::of_text(&function.code.name)),
            Value::NotImplemented | Value::Iterator(_) | Value::Callable(_) => {
                tagged(8, Fingerprint::of_text(value.type_name()))
            }
            _ => {
                let address = match value {
                    Value::View(part, dict) => Some((Rc::as_ptr(dict).cast::<()>(), Some(*part))),
                    _ => value.address().map(|address| (address, None)),
                };
                if let Some(known) = address.and_then(|address| self.seen.get(&address)) {
                    return *known;
                }
                self.seen.extend(address.map(|address| (address, Fingerprint(9))));
                let digest = stacker::maybe_grow(64 << 10, 1 << 20, || self.contents(value));
                self.seen.extend(address.map(|address| (address, digest)));
                digest
            }
        }
    }

    pub fn sequence<'v>(&mut self, tag: usize, items: impl IntoIterator<Item = &'v Value>) -> Fingerprint {
        items.into_iter().fold(Fingerprint::of_number(tag), |so_far, item| so_far.then(self.digest(item)))
    }

    fn bytes(&mut self, bytes: &[u8]) -> Fingerprint {
        self.values_read += bytes.len() as u64 / 16;
        Fingerprint::of_bytes(bytes)
    }

    fn contents(&mut self, value: &Value) -> Fingerprint {
        match value {
            Value::Big(big) => Fingerprint(3).then(self.bytes(&big.0.to_signed_bytes_le())),
            Value::Str(text) => Fingerprint(5).then(self.bytes(text.string.as_bytes())),
            Value::List(items) => self.sequence(10, items.read().iter()),
            Value::Tuple(items) => self.sequence(11, items.read().iter()),
            Value::Deque(deque) => self.sequence(12, &deque.read().items),
            Value::Set(set) | Value::Frozen(set) => {
                unordered(13, set.read().items().map(|item| self.digest(item)))
            }
            Value::View(Part::Keys, dict) => {
                unordered(13, dict.read().entries().map(|entry| self.digest(&entry.key)))
            }
            Value::View(Part::Values, dict) => {
                self.sequence(14, dict.read().entries().map(|entry| &entry.value))
            }
            Value::Dict(dict) | Value::View(_, dict) => unordered(
                15,
                dict.read().entries().map(|entry| self.sequence(11, [&entry.key, &entry.value])),
            ),
            Value::Object(object) => {
                let object = object.read();
                let fields = object
                    .fields
                    .iter()
                    .map(|(name, field)| Fingerprint::of_text(name).then(self.digest(field)));
                unordered(16, fields).then(Fingerprint::of_text(value.type_name()))
            }
            _ => Fingerprint(17),
        }
    }
}

fn unordered(tag: u128, items: impl Iterator<Item = Fingerprint>) -> Fingerprint {
    Fingerprint(tag).then(Fingerprint(items.fold(0, |sum, item| sum.wrapping_add(item.then(item).0))))
}
