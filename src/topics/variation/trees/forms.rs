//! Trees and sets of nodes as answers.

use crate::base::ratio::whole;
use crate::base::words::{self, count};
use crate::lesson::Value;
use crate::lesson::forms::{Form, Members};
use crate::search::Genome;
use crate::search::tree::{self, Primitives};
use crate::topics::shared::operators::{genome, indices, trees};
use indexmap::IndexSet;

/// Every label in the problem, with its arity. It is also the form of a tree as an answer.
#[derive(Clone, Default)]
pub struct Symbols(pub IndexSet<(String, usize)>);

/// A set of nodes, which are reported as numbers.
pub struct Nodes(pub Members);

impl Symbols {
    pub fn learn(&mut self, text: &str) -> Result<Genome, String> {
        trees::read(text, &mut |label, arity| Ok(self.0.insert_full((label.into(), arity)).0))
    }

    pub fn name(&self) -> impl Fn(usize, u32) -> String {
        |_, node| self.0[tree::label(node)].0.clone()
    }

    pub fn spell(&self, nodes: &[u32]) -> String {
        trees::write(nodes, &self.name())
    }

    pub fn primitives(&self) -> Primitives {
        Primitives::of(self.0.iter().map(|(_, arity)| *arity))
    }
}

impl Form for Symbols {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "a tree in brackets, each operator before its arguments".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        let mut find = |label: &str, arity: usize| {
            let is_alike =
                |(known, takes): &(String, usize)| *takes == arity && known.eq_ignore_ascii_case(label);
            let exact = self.0.get_index_of(&(label.to_string(), arity));
            exact.or_else(|| self.0.iter().position(is_alike)).ok_or_else(|| {
                format!("no `{}` in this problem has {}", words::shorten(label, 40), count(arity, "argument"))
            })
        };
        trees::read(text, &mut find).map(|nodes| indices(&nodes))
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        self.spell(&genome(answer))
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Text(self.write(answer))
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        answer.last().map(|&leaf| vec![leaf])
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        let agreeing = given.iter().zip(right).take_while(|(given, right)| given == right).count();
        format!("Reading your tree from the left, it first goes wrong at node {}.", agreeing + 1)
    }
}

impl Form for Nodes {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "node numbers, in any order".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        self.0.read(text)
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        self.0.write(answer)
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Set(answer.iter().map(|node| Value::Exact(whole(node + 1))).collect())
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        self.0.spoil(answer)
    }

    fn locate(&self, text: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        self.0.locate(text, given, right)
    }
}
