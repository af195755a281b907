//! Terms, each stored once and after its operands, and the connectives of logic.

use super::Bounds;
use super::text::Spelling;
use indexmap::IndexSet;
use num_bigint::BigInt;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

/// How many conjuncts back a conjunction is searched.
const REACH: usize = 48;

/// A truth value or an integer, within one [`Terms`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) u32);

/// Each product of terms, in order, with its coefficient. The empty product is the constant.
pub(super) type Polynomial = BTreeMap<Vec<Term>, BigInt>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bitwise {
    And,
    Or,
    Xor,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    True,
    Flag(usize),
    Not(Term),
    And(Term, Term),
    NonNegative(Term),
    Zero(Term),
    Number(usize),
    Sum(Polynomial),
    Choice(Term, Term, Term),
    Quotient(Term, Term),
    Remainder(Term, Term),
    Bitwise(Bitwise, Term, Term),
}

#[derive(Debug, Clone)]
pub struct Terms {
    nodes: IndexSet<Node>,
    bounds: Vec<Bounds>,
    size: usize,
    /// Of each unknown.
    pub(super) names: Vec<String>,
    pub(super) ranges: Vec<Bounds>,
    pub(super) spellings: HashMap<Term, Spelling>,
}

impl Term {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn truth(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn as_truth(self) -> Option<bool> {
        (self <= Self::FALSE).then_some(self == Self::TRUE)
    }
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match *self {
            Self::True | Self::Flag(_) | Self::Number(_) => vec![],
            Self::Not(a) | Self::NonNegative(a) | Self::Zero(a) => vec![a],
            Self::And(a, b) | Self::Quotient(a, b) | Self::Remainder(a, b) | Self::Bitwise(_, a, b) => {
                vec![a, b]
            }
            Self::Choice(condition, a, b) => vec![condition, a, b],
            Self::Sum(ref polynomial) => polynomial.keys().flatten().copied().collect(),
        }
    }

    pub fn is_truth(&self) -> bool {
        matches!(
            self,
            Self::True | Self::Flag(_) | Self::Not(_) | Self::And(..) | Self::NonNegative(_) | Self::Zero(_)
        )
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            nodes: IndexSet::from([Node::True, Node::Not(Term::TRUE)]),
            bounds: vec![Bounds::new(1, 1), Bounds::new(0, 0)],
            size: 0,
            names: vec![],
            ranges: vec![],
            spellings: HashMap::new(),
        }
    }
}

impl Terms {
    /// A new unknown integer.
    pub fn number(&mut self, name: &str, range: Bounds) -> Term {
        self.unknown(name, range, Node::Number)
    }

    /// A new unknown truth value.
    pub fn flag(&mut self, name: &str) -> Term {
        self.unknown(name, Bounds::new(0, 1), Node::Flag)
    }

    fn unknown(&mut self, name: &str, range: Bounds, node: fn(usize) -> Node) -> Term {
        self.names.push(name.into());
        self.ranges.push(range);
        self.intern(node(self.ranges.len() - 1))
    }

    /// A measure of the memory that the terms take.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn bounds(&self, term: Term) -> &Bounds {
        &self.bounds[term.0 as usize]
    }

    pub fn not(&mut self, term: Term) -> Term {
        match *self.node(term) {
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(term)),
        }
    }

    /// Operands keep their order, so that a formula reads as the program ran.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (a.as_truth(), self.decides(a, b)) {
            (Some(false), _) | (_, Some(false)) => Term::FALSE,
            (Some(true), _) => b,
            (_, Some(true)) => a,
            _ => self.intern(Node::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        let (common, a, b) = self.factor(a, b);
        let (not_a, not_b) = (self.not(a), self.not(b));
        let size = self.size();
        let neither = self.and(not_a, not_b);
        if self.size() > size {
            self.spellings.insert(neither, Spelling::Neither);
        }
        let either = self.not(neither);
        self.and(common, either)
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::TRUE, |so_far, term| self.and(so_far, term))
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::FALSE, |so_far, term| self.or(so_far, term))
    }

    /// `a and not b`
    pub fn unless(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let broken = self.unless(a, b);
        self.not(broken)
    }

    /// `then if condition else otherwise`, for truth values.
    pub fn either(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        } else if then == condition || then == Term::TRUE {
            return self.or(condition, otherwise);
        }
        let opposite = self.not(condition);
        if otherwise == opposite || otherwise == Term::TRUE {
            return self.or(opposite, then);
        }
        let (first, second) = (self.and(condition, then), self.and(opposite, otherwise));
        self.or(first, second)
    }

    pub fn differ(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.either(a, not_b, b)
    }

    /// The truth of `term`, where the last conjuncts of `conjunction` state or deny it.
    pub fn decides(&self, mut conjunction: Term, term: Term) -> Option<bool> {
        let says = |fact: Term| match (self.node(fact), self.node(term)) {
            _ if fact == term => Some(true),
            (Node::Not(denied), _) if *denied == term => Some(false),
            (_, Node::Not(denied)) if *denied == fact => Some(false),
            _ => None,
        };
        for _ in 0..REACH {
            match (term.as_truth().or(says(conjunction)), self.node(conjunction)) {
                (None, &Node::And(earlier, last)) if says(last).is_none() => conjunction = earlier,
                (None, &Node::And(_, last)) => return says(last),
                (said, _) => return said,
            }
        }
        None
    }

    /// The conjuncts with which both start, and the rest of each.
    pub fn factor(&mut self, a: Term, b: Term) -> (Term, Term, Term) {
        let (mut starts, mut rests) = ([a, b], [vec![], vec![]]);
        for _ in 0..REACH {
            if starts[0] == starts[1] {
                let [first, second] = rests.map(|rest: Vec<Term>| self.all(rest.into_iter().rev()));
                return (starts[0], first, second);
            }
            let later = usize::from(starts[1] > starts[0]);
            let Node::And(earlier, last) = *self.node(starts[later]) else { break };
            starts[later] = earlier;
            rests[later].push(last);
        }
        (Term::TRUE, a, b)
    }

    /// The formulas whose conjunction this is, in order.
    pub fn conjuncts(&self, formula: Term) -> Vec<Term> {
        let (mut waiting, mut seen, mut found) = (vec![formula], std::collections::HashSet::new(), vec![]);
        while let Some(term) = waiting.pop() {
            match *self.node(term) {
                _ if !seen.insert(term) => {}
                Node::And(a, b) => waiting.extend([b, a]),
                Node::True => {}
                _ => found.push(term),
            }
        }
        found
    }

    /// A term of `other`, which must have been given its unknowns first, and the same ones.
    pub fn copy(&mut self, other: &Self, term: Term) -> Term {
        let mut copies = HashMap::new();
        for part in other.cone(&[term]) {
            let new = |operand: Term| copies[&operand];
            let node = match *other.node(part) {
                ref leaf @ (Node::True | Node::Flag(_) | Node::Number(_)) => leaf.clone(),
                Node::Not(a) => Node::Not(new(a)),
                Node::And(a, b) => Node::And(new(a), new(b)),
                Node::NonNegative(a) => Node::NonNegative(new(a)),
                Node::Zero(a) => Node::Zero(new(a)),
                Node::Sum(ref polynomial) => {
                    let product = |(factors, coefficient): (&Vec<Term>, &BigInt)| {
                        (factors.iter().copied().map(new).collect(), coefficient.clone())
                    };
                    Node::Sum(polynomial.iter().map(product).collect())
                }
                Node::Choice(condition, a, b) => Node::Choice(new(condition), new(a), new(b)),
                Node::Quotient(a, b) => Node::Quotient(new(a), new(b)),
                Node::Remainder(a, b) => Node::Remainder(new(a), new(b)),
                Node::Bitwise(operator, a, b) => Node::Bitwise(operator, new(a), new(b)),
            };
            copies.insert(part, self.intern(node));
        }
        copies[&term]
    }

    pub(super) fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }

    pub(super) fn unknown_of(&self, term: Term) -> Option<usize> {
        if let Node::Flag(unknown) | Node::Number(unknown) = self.node(term) { Some(*unknown) } else { None }
    }

    pub(super) fn intern(&mut self, node: Node) -> Term {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.size +=
                if let Node::Sum(polynomial) = &self.nodes[index] { 1 + polynomial.len() / 2 } else { 1 };
            self.bounds.push(Bounds::of(&self.nodes[index], |term| self.bounds(term), &self.ranges));
        }
        Term(index as u32)
    }

    /// These terms and all that they are made of, operands first.
    pub(super) fn cone(&self, roots: &[Term]) -> Vec<Term> {
        self.cone_above(roots, |_| false)
    }

    pub(super) fn cone_above(&self, roots: &[Term], is_done: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut waiting, mut cone) = (roots.iter().copied().collect::<BinaryHeap<_>>(), vec![]);
        while let Some(term) = waiting.pop() {
            if cone.last() != Some(&term) && !is_done(term) {
                cone.push(term);
                waiting.extend(self.node(term).operands());
            }
        }
        cone.reverse();
        cone
    }
}
