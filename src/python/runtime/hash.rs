//! CPython's hashes and its order of probing, on which the order of a set's items depends.

use super::dict::Part;
use super::exception::{Fallible, type_error};
use super::machine::Machine;
use super::meter;
use super::text::Text;
use super::value::Value;
use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};
use siphasher::sip::SipHasher13;

/// Numbers hash to their remainder by this prime, so equal numbers of any type hash alike.
const MODULUS: u64 = (1 << 61) - 1;
const NEIGHBOURS_TRIED: usize = 9;

#[inline]
pub fn hash(m: &mut Machine, value: &Value) -> Fallible<i64> {
    let hash = match value {
        Value::Int(number) if number.unsigned_abs() < MODULUS => *number,
        Value::Str(text) if text.hash.get() != 0 => text.hash.get(),
        Value::Tuple(items) => tuple(m, &items.read())?,
        _ => general(m, value)?,
    };
    Ok(if hash == -1 { -2 } else { hash })
}

fn general(m: &mut Machine, value: &Value) -> Fallible<i64> {
    Ok(match value {
        Value::Bool(_) | Value::Int(_) | Value::Big(_) => integer(&value.integer()?),
        Value::Float(number) => float(*number),
        Value::Str(text) => {
            if text.is_ascii() {
                meter::scan(text.string.len())?
            } else {
                meter::spell(text.string.len())?
            }
            text.hash.set(string(text));
            text.hash.get()
        }
        Value::Frozen(set) => unordered(set.read().hashes()?),
        Value::Object(object) => match value.class().and_then(|class| class.hashing()) {
            None => object.read().serial,
            Some(Value::None) => return unhashable(value),
            Some(method) => match m.call(&method, std::slice::from_ref(value))? {
                Value::Int(number) => number,
                number => integer(&number.integer()?),
            },
        },
        Value::List(_)
        | Value::Dict(_)
        | Value::View(Part::Keys | Part::Items, _)
        | Value::Set(_)
        | Value::Deque(_) => {
            return unhashable(value);
        }
        // CPython takes these from addresses, so any number will do.
        Value::Range(range) => range.len() as i64,
        _ => 0x5eed,
    })
}

fn unhashable(value: &Value) -> Fallible<i64> {
    type_error(format!("unhashable type: '{}'", value.type_name()))
}

fn integer(number: &BigInt) -> i64 {
    let remainder = (number.magnitude() % MODULUS).to_i64().unwrap_or(0);
    if number.is_negative() { -remainder } else { remainder }
}

fn float(number: f64) -> i64 {
    if !number.is_finite() {
        return 314_159 * number.signum() as i64;
    }
    let (mantissa, exponent, sign) = number.integer_decode();
    let remainder = (u128::from(mantissa) << exponent.rem_euclid(61)) % u128::from(MODULUS);
    remainder as i64 * i64::from(sign)
}

/// As with `PYTHONHASHSEED=0`, over the narrowest units that hold every character.
fn string(text: &Text) -> i64 {
    let sip = |bytes: &[u8]| if bytes.is_empty() { 0 } else { SipHasher13::new().hash(bytes) as i64 };
    if text.is_ascii() {
        return sip(text.string.as_bytes());
    }
    let widest = text.string.chars().max().map_or(0, u32::from);
    let width =
        [(0xff, 1), (0xffff, 2)].into_iter().find(|(most, _)| widest <= *most).map_or(4, |(_, width)| width);
    sip(&text
        .string
        .chars()
        .flat_map(|c| u32::from(c).to_le_bytes().into_iter().take(width))
        .collect::<Vec<_>>())
}

/// One lane of xxHash.
fn tuple(m: &mut Machine, items: &[Value]) -> Fallible<i64> {
    const PRIMES: [u64; 3] =
        [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
    meter::spend(items.len() as u64 / 4 + 1)?;
    let mut state = PRIMES[2];
    for item in items {
        let lane =
            if matches!(item, Value::Tuple(_)) { m.nested(|m| hash(m, item))? } else { hash(m, item)? };
        let lane = (lane as u64).wrapping_mul(PRIMES[1]);
        state = state.wrapping_add(lane).rotate_left(31).wrapping_mul(PRIMES[0]);
    }
    Ok(state.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64)
}

fn unordered(hashes: impl Iterator<Item = i64>) -> i64 {
    let (mut state, mut count) = (0_u64, 1_u64);
    for hash in hashes.map(|hash| hash as u64) {
        state ^= (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
        count += 1;
    }
    state ^= count.wrapping_mul(1_927_868_237);
    state ^= (state >> 11) ^ (state >> 25);
    state.wrapping_mul(69_069).wrapping_add(907_133_923) as i64
}

/// The places of a table, whose size is a power of two, in the order in which a hash tries them.
pub struct Probes {
    base: usize,
    offset: usize,
    mask: usize,
    stir: u64,
}

impl Probes {
    #[inline]
    pub fn new(hash: i64, size: usize) -> Self {
        Self { base: hash as usize & (size - 1), offset: 0, mask: size - 1, stir: hash as u64 }
    }

    #[inline]
    pub fn place(&self) -> usize {
        self.base + self.offset
    }

    /// A long search costs steps, as keys can be chosen to collide.
    #[inline]
    pub fn advance(&mut self) -> Fallible<()> {
        if self.offset < NEIGHBOURS_TRIED && self.base + NEIGHBOURS_TRIED <= self.mask {
            self.offset += 1;
            return Ok(());
        }
        self.stir >>= 5;
        (self.base, self.offset) = ((self.base * 5 + 1).wrapping_add(self.stir as usize) & self.mask, 0);
        meter::spend(u64::from(self.stir == 0))
    }
}
