//! Equivalence classes of an integer input, and the values on their borders.

/// The open ends of the invalid classes. Real values stay well inside them.
pub const NO_LOW: i64 = i64::MIN;
pub const NO_HIGH: i64 = i64::MAX;
pub const FARTHEST: i64 = super::domain::Interval::FARTHEST;

/// Both ends belong to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub low: i64,
    pub high: i64,
}

impl Class {
    pub fn holds(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Those of the items, which are in order of their values, that it holds.
    pub fn members<T>(self, items: &[T], value: impl Fn(&T) -> i64) -> &[T] {
        let rest = &items[items.partition_point(|item| value(item) < self.low)..];
        &rest[..rest.partition_point(|item| value(item) <= self.high)]
    }

    pub fn is_valid(self) -> bool {
        self.low != NO_LOW && self.high != NO_HIGH
    }

    /// A value well away from the borders, where there is one.
    pub fn representative(self) -> i64 {
        match (self.low, self.high) {
            (NO_LOW, NO_HIGH) => 0,
            (NO_LOW, high) => high - 9,
            (low, NO_HIGH) => low + 9,
            (low, high) => low + (high - low + 1) / 2,
        }
    }
}

/// The classes of a range in which each of the sorted splits starts one, between the two invalid ones.
pub fn classes([low, high]: [i64; 2], splits: &[i64]) -> Vec<Class> {
    let mut starts = [&[NO_LOW, low], splits, &[high + 1]].concat();
    starts.dedup();
    let ends = starts[1..].iter().map(|next| next - 1).chain([NO_HIGH]);
    starts.iter().zip(ends).map(|(&low, high)| Class { low, high }).collect()
}

pub fn set_of(values: impl IntoIterator<Item = i64>) -> Vec<i64> {
    values.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Both sides of every border.
pub fn boundary_values(classes: &[Class]) -> Vec<i64> {
    set_of(
        classes
            .iter()
            .flat_map(|class| [class.low, class.high])
            .filter(|end| ![NO_LOW, NO_HIGH].contains(end)),
    )
}

pub fn with_neighbours(values: &[i64]) -> Vec<i64> {
    set_of(values.iter().flat_map(|value| value - 1..=value + 1))
}
