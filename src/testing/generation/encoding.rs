//! A function's arguments as genes that are numbers.

use crate::search::Genome;
use crate::search::problem::{Range, Space};
use crate::testing::domain::{Argument, Domain, Interval, Sort, Variable};

/// An integer or a Boolean is one gene. A list is its length and then each place that it may have.
/// What may be `None` starts with one more gene, which is 0 for that.
#[derive(Clone)]
pub struct Encoding {
    pub domain: Domain,
    pub genes: Vec<Gene>,
    pub space: Space,
}

#[derive(Clone)]
pub struct Gene {
    pub name: String,
    pub values: Interval,
    pub is_boolean: bool,
}

impl Gene {
    pub fn value(&self, allele: u32) -> i64 {
        self.values.low + i64::from(allele)
    }

    pub fn allele(&self, value: i64) -> Option<u32> {
        self.values.contains(value).then(|| (value - self.values.low) as u32)
    }

    pub fn size(&self) -> usize {
        (self.values.high - self.values.low) as usize + 1
    }

    pub fn argument(&self, allele: u32) -> Argument {
        if self.is_boolean { Argument::Bool(allele == 1) } else { Argument::Int(self.value(allele)) }
    }
}

fn genes(variable: &Variable) -> Vec<Gene> {
    let name = &variable.name;
    let flag = |name| Gene { name, values: Interval { low: 0, high: 1 }, is_boolean: true };
    let number = |name, values| Gene { name, values, is_boolean: false };
    let own = match variable.sort {
        Sort::Int(values) => vec![number(name.clone(), values)],
        Sort::Bool => vec![flag(name.clone())],
        Sort::List { items, max_length } => {
            let length = number(format!("len({name})"), Interval { low: 0, high: max_length as i64 });
            [length]
                .into_iter()
                .chain((0..max_length).map(|at| number(format!("{name}[{at}]"), items)))
                .collect()
        }
    };
    variable.optional.then(|| flag(format!("{name} is given"))).into_iter().chain(own).collect()
}

impl Encoding {
    /// The error is a variable with more values than a gene can have.
    pub fn new(domain: Domain) -> Result<Self, String> {
        let is_too_wide = |variable: &&Variable| genes(variable).iter().any(|gene| gene.size() > 1 << 32);
        if let Some(variable) = domain.variables.iter().find(is_too_wide) {
            return Err(variable.name.clone());
        }
        let genes: Vec<Gene> = domain.variables.iter().flat_map(genes).collect();
        let ranges = genes.iter().map(|gene| Range { size: gene.size(), strides: vec![1] });
        Ok(Self { space: Space::Ranges(ranges.collect()), domain, genes })
    }

    /// Whether each argument is one gene, so that each input has one genome.
    pub fn is_plain(&self) -> bool {
        self.domain.variables.iter().all(|it| !it.optional && !matches!(it.sort, Sort::List { .. }))
    }

    pub fn input(&self, genome: &[u32]) -> Vec<Argument> {
        let mut genes = self.genes.iter().zip(genome);
        let argument = |variable: &Variable| {
            let mut next = || genes.next().map_or(0, |(gene, &allele)| gene.value(allele));
            let is_given = !variable.optional || next() == 1;
            let argument = match variable.sort {
                Sort::Int(_) => Argument::Int(next()),
                Sort::Bool => Argument::Bool(next() == 1),
                Sort::List { max_length, .. } => {
                    let (length, mut items) = (next(), (0..max_length).map(|_| next()).collect::<Vec<_>>());
                    items.truncate(length as usize);
                    Argument::List(items)
                }
            };
            if is_given { argument } else { Argument::None }
        };
        self.domain.variables.iter().map(argument).collect()
    }

    /// The input must lie in the domain. Genes that it leaves open are as near to 0 as they can be.
    pub fn genome(&self, input: &[Argument]) -> Genome {
        let values = |(variable, argument): (&Variable, &Argument)| {
            let mut values =
                Vec::from_iter(variable.optional.then_some((*argument != Argument::None).into()));
            match argument {
                Argument::None => {}
                Argument::Bool(truth) => values.push((*truth).into()),
                Argument::Int(value) => values.push(*value),
                Argument::List(items) => values.extend([items.len() as i64].iter().chain(items)),
            }
            values.resize(genes(variable).len(), 0);
            values
        };
        let values = self.domain.variables.iter().zip(input).flat_map(values);
        self.genes
            .iter()
            .zip(values)
            .filter_map(|(gene, value)| gene.allele(gene.values.nearest(value)))
            .collect()
    }
}
