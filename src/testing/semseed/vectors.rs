//! Token embeddings: a vector for each identifier and literal.

use crate::python::fragments::WordKind;
use indexmap::IndexMap;
use multiversion::multiversion;

pub const MOST_DIMENSIONS: usize = 1024;
/// Larger numbers, multiplied, would leave the range of a float.
const LARGEST: f64 = 1e100;

/// Tokens keep the order in which they were added, and go by their place in it.
#[derive(Debug, Clone, Default)]
pub struct Vectors {
    /// With no kind for a token that can fill no placeholder, such as a keyword.
    tokens: IndexMap<String, Option<WordKind>>,
    dimension: usize,
    numbers: Vec<f64>,
    lengths: Vec<f64>,
}

/// The tokens nearest to a query, among those considered so far.
pub struct Shortlist {
    query: Vec<f64>,
    length: f64,
    barred: Vec<usize>,
    count: usize,
    /// Nearest first, each with its cosine.
    pub best: Vec<(usize, f64)>,
}

/// Why vectors cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flaw {
    pub cause: String,
    pub remedy: &'static str,
}

impl Vectors {
    pub const MOST_TOKENS: usize = 200_000;
    pub const MOST_NUMBERS: usize = 20_000_000;

    /// A token that is there already keeps its first vector.
    pub fn add(&mut self, token: &str, vector: &[f64]) -> Result<(), Flaw> {
        let flaw = |cause: String, remedy| Err(Flaw { cause, remedy });
        let length = vector.len();
        if !(1..=MOST_DIMENSIONS).contains(&length) {
            let cause = format!("the vector of `{token}` has {length} numbers, not 1 to {MOST_DIMENSIONS}");
            return flaw(cause, "give a list such as [3, 4, 0]");
        }
        if !self.is_empty() && length != self.dimension {
            let (first, dimension) = (self.token(0), self.dimension);
            let cause =
                format!("the vector of `{token}` has length {length}, and that of `{first}` {dimension}");
            return flaw(cause, "give every vector as many numbers");
        }
        if let Some(number) = vector.iter().find(|number| number.is_nan() || number.abs() > LARGEST) {
            return flaw(format!("the vector of `{token}` holds {number:e}"), "use ordinary, finite numbers");
        }
        if self.len() == Self::MOST_TOKENS || self.numbers.len() + length > Self::MOST_NUMBERS {
            let (tokens, numbers) = (Self::MOST_TOKENS, Self::MOST_NUMBERS);
            let cause =
                format!("there are more than {tokens} vectors, or more than {numbers} numbers in them");
            return flaw(
                cause,
                "keep those that the code needs, as `evotutor import semseed --vectors` does",
            );
        }
        if !self.tokens.contains_key(token) {
            self.tokens.insert(token.into(), WordKind::of(token));
            self.dimension = length;
            self.numbers.extend(vector);
            self.lengths.push(norm(vector));
        }
        Ok(())
    }

    /// Reads the text format of fastText and word2vec, with or without its line of counts, and
    /// keeps the tokens that are wanted.
    pub fn read_vec(text: &str, mut is_wanted: impl FnMut(&str) -> bool) -> Result<Self, Flaw> {
        const FORMAT: &str = "a .vec file has a line for each token: the token, then its numbers";
        let mut lines =
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
        let Some(&(_, first)) = lines.peek() else {
            return Err(Flaw { cause: "it is empty".into(), remedy: FORMAT });
        };
        let fields: Vec<&str> = first.split_whitespace().collect();
        let counts = match fields[..] {
            [tokens, dimension] => tokens.parse::<usize>().ok().zip(dimension.parse::<usize>().ok()),
            _ => None,
        };
        let trailing_numbers = || fields[1..].iter().rev().take_while(|f| f.parse::<f64>().is_ok()).count();
        let dimension = counts.map_or_else(trailing_numbers, |(_, dimension)| dimension);
        if !(1..=MOST_DIMENSIONS).contains(&dimension) {
            let cause = format!("its first line gives no vector of 1 to {MOST_DIMENSIONS} numbers");
            return Err(Flaw { cause, remedy: FORMAT });
        }
        let (mut vectors, mut rows) = (Self::default(), 0);
        for (number, line) in lines.skip(usize::from(counts.is_some())) {
            let malformed = || Flaw {
                cause: format!("line {number} is not a token followed by {dimension} numbers"),
                remedy: "check that the file is whole, and that all of its vectors are as long",
            };
            let (token, fields) = split_row(line, dimension).ok_or_else(malformed)?;
            rows += 1;
            if is_wanted(token) {
                let vector: Result<Vec<f64>, _> = fields.iter().rev().map(|field| field.parse()).collect();
                vectors.add(token, &vector.map_err(|_| malformed())?)?;
            }
        }
        match counts {
            Some((promised, _)) if rows < promised => Err(Flaw {
                cause: format!(
                    "it is cut short: its first line promises {promised} vectors, and it has {rows}"
                ),
                remedy: "copy or write the file again",
            }),
            _ => Ok(vectors),
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn dimension(&self) -> usize {
        self.dimension
    }

    pub fn find(&self, token: &str) -> Option<usize> {
        self.tokens.get_index_of(token)
    }

    pub fn token(&self, id: usize) -> &str {
        self.tokens.get_index(id).map_or("", |(token, _)| token)
    }

    pub fn kind(&self, id: usize) -> Option<WordKind> {
        self.tokens[id]
    }

    #[inline]
    pub fn vector(&self, id: usize) -> &[f64] {
        &self.numbers[id * self.dimension..][..self.dimension]
    }

    pub fn of(&self, token: &str) -> Option<&[f64]> {
        self.find(token).map(|id| self.vector(id))
    }

    /// The cosine of two tokens: 1 for the same text, and 0 if either has no vector.
    pub fn likeness(&self, one: &str, other: &str) -> f64 {
        match self.find(one).zip(self.find(other)) {
            _ if one == other => 1.0,
            Some((one, other)) => {
                cosine(dot(self.vector(one), self.vector(other)), self.lengths[one] * self.lengths[other])
            }
            None => 0.0,
        }
    }

    /// The `count` candidates nearest to the query, each with its cosine. Ties keep their order.
    pub fn nearest(
        &self,
        query: &[f64],
        candidates: impl Iterator<Item = usize>,
        count: usize,
    ) -> Vec<(usize, f64)> {
        let mut shortlist = Shortlist::new(query.to_vec(), vec![], count);
        shortlist.consider(self, &candidates.collect::<Vec<_>>());
        shortlist.best
    }
}

impl Shortlist {
    pub fn new(query: Vec<f64>, barred: Vec<usize>, count: usize) -> Self {
        Self { length: norm(&query), query, barred, count, best: vec![] }
    }

    /// Candidates come in the order that breaks ties.
    pub fn consider(&mut self, vectors: &Vectors, candidates: &[usize]) {
        rank(self, vectors, candidates);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn rank(shortlist: &mut Shortlist, vectors: &Vectors, candidates: &[usize]) {
    let Shortlist { query, length, barred, count, best } = shortlist;
    for &id in candidates {
        let (product, lengths) = (dot(query, vectors.vector(id)), *length * vectors.lengths[id]);
        // Nearly every candidate is turned away here, before it costs a division.
        let is_beaten =
            best.len() == *count && best.last().is_some_and(|(_, worst)| product < worst * lengths);
        if !is_beaten && !barred.contains(&id) {
            let cosine = cosine(product, lengths);
            best.insert(best.partition_point(|&(_, other)| other >= cosine), (id, cosine));
            best.truncate(*count);
        }
    }
}

/// A vector of zeros has no direction, and is like nothing.
fn cosine(product: f64, lengths: f64) -> f64 {
    if lengths == 0.0 { 0.0 } else { settle(product / lengths) }
}

/// The token, and the last `dimension` fields from the right. Only a string may hold spaces.
fn split_row(line: &str, dimension: usize) -> Option<(&str, Vec<&str>)> {
    let (mut token, mut fields) = (line, Vec::with_capacity(dimension));
    for _ in 0..dimension {
        let (before, field) = token.rsplit_once([' ', '\t'])?;
        token = before.trim_end_matches([' ', '\t']);
        fields.push(field);
    }
    (!token.contains([' ', '\t']) || token.ends_with(['\'', '"'])).then_some((token, fields))
}

/// Summed in eight lanes, which the compiler vectorises, and in the same order on every platform.
#[inline(always)]
pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        for lane in 0..8 {
            lanes[lane] += one[lane] * other[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    let mut sum = ((a + e) + (c + g)) + ((b + f) + (d + h));
    for (one, other) in one_rest.iter().zip(other_rest) {
        sum += one * other;
    }
    sum
}

pub fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

/// Rounds to 12 places, so that what is equal on paper ties, and 4/5 reaches a threshold of 0.8.
pub fn settle(number: f64) -> f64 {
    (number * 1e12).round() / 1e12 + 0.0
}
