//! The keys of a `schema` file, checked.

use super::{Pattern, Schemata};
use crate::base::ratio::{self, Ratio, whole};
use crate::base::words::count;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::Exact;
use crate::search::schema::Schema;
use crate::topics::shared::MOST_SHOWN;
use crate::topics::shared::evolution::within;
use crate::topics::{Loaded, Reading};
use num_traits::{Signed, Zero};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;

const WILDCARDS: [char; 2] = ['*', '#'];
const MOST_SCHEMATA: usize = 50;
const MOST_GENES: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Patterns such as "1**0*", where * or # matches any gene.
    schemata: Vec<String>,
    /// Strings as long as the schemata.
    #[serde(default)]
    population: Vec<String>,
    /// One number for each string of the population. Higher is better.
    #[serde(default)]
    fitness: Vec<Exact>,
    /// The chance that a pair undergoes one-point crossover. The default is 1.
    crossover_rate: Option<Exact>,
    /// The chance that a gene mutates. The default is 0.
    mutation_rate: Option<Exact>,
}

/// Without spaces, and with a printed star as a keyboard has it.
fn plain(text: &str) -> String {
    text.replace(['∗', '＊', '⋆', '★'], "*").split_whitespace().collect()
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    let [texts, strings] = [&keys.schemata, &keys.population]
        .map(|written| written.iter().map(|text| plain(text)).collect::<Vec<_>>());
    let length = texts.first().map_or(0, |text| text.chars().count());
    if !(1..=MOST_GENES).contains(&length) {
        let remedy = format!("start `schemata` with a pattern of 1 to {MOST_GENES} genes, such as \"1**0*\"");
        return Err(Fault::new(format!("the first schema has {}", count(length, "gene")), remedy)
            .at(key!["schemata"]));
    }
    check_strings("schemata", &texts, length, MOST_SCHEMATA)?;
    check_strings("population", &strings, length, MOST_SHOWN)?;
    if let Some(index) = (1..texts.len()).find(|&index| texts[..index].contains(&texts[index])) {
        return Err(Fault::new(format!("the schema `{}` is listed twice", texts[index]), "remove one")
            .at(key!["schemata", index]));
    }
    if let Some(index) = strings.iter().position(|string| string.contains(WILDCARDS)) {
        let cause = format!("the individual `{}` has a wildcard", strings[index]);
        return Err(Fault::new(cause, "give every gene a value, or move it to `schemata`")
            .at(key!["population", index]));
    }
    let mut signs: BTreeSet<char> = texts
        .iter()
        .chain(&strings)
        .flat_map(|text| text.chars())
        .filter(|sign| !WILDCARDS.contains(sign))
        .collect();
    if let Some(sign) = signs.iter().find(|sign| !sign.is_alphanumeric()) {
        return Err(Fault::new(
            format!("`{sign}` is neither a gene nor a wildcard"),
            "write genes as digits or letters, and * for any gene",
        )
        .at(key!["schemata"]));
    }
    let letters: Vec<char> = signs.iter().copied().filter(|sign| !sign.is_ascii_digit()).collect();
    if let [sign @ ('x' | 'X')] = letters[..]
        && !strings.iter().any(|string| string.contains(sign))
    {
        let cause = format!("`{sign}` looks like a wildcard, but would be taken for a gene");
        return Err(Fault::new(cause, "write * for any gene").at(key!["schemata"]));
    }
    if signs.iter().all(|sign| "01".contains(*sign)) {
        signs.extend(['0', '1']);
    }
    let alphabet: Vec<char> = signs.into_iter().collect();
    let allele = |sign: char| alphabet.binary_search(&sign).ok().map(|allele| allele as u32);
    Ok(Box::new(Schemata {
        patterns: texts
            .into_iter()
            .map(|text| Pattern { schema: Schema(text.chars().map(allele).collect()), text })
            .collect(),
        population: strings.iter().map(|string| string.chars().filter_map(allele).collect()).collect(),
        fitness: read_fitness(keys.fitness, strings.len())?,
        crossover_rate: within("crossover_rate", &keys.crossover_rate, 0, 1)?.unwrap_or(whole(1)),
        mutation_rate: within("mutation_rate", &keys.mutation_rate, 0, 1)?.unwrap_or(whole(0)),
        alphabet,
        seed: reading.seed,
    }))
}

fn check_strings(key: &str, strings: &[String], length: usize, most: usize) -> Result<(), Fault> {
    if strings.len() > most {
        return Err(Fault::new(
            format!("`{key}` has {} entries", strings.len()),
            format!("list at most {most}"),
        )
        .at(key![key]));
    }
    strings.iter().enumerate().try_for_each(|(index, string)| match string.chars().count() {
        genes if genes == length => Ok(()),
        genes => {
            let cause = format!("`{string}` has {}, and the first schema has {length}", count(genes, "gene"));
            Err(Fault::new(cause, "give every schema and individual the same length").at(key![key, index]))
        }
    })
}

fn read_fitness(written: Vec<Exact>, population: usize) -> Result<Vec<Ratio>, Fault> {
    let fitness: Vec<Ratio> = written.into_iter().map(|value| value.0).collect();
    let (cause, remedy) = match fitness.iter().find(|value| value.is_negative()) {
        _ if fitness.is_empty() => return Ok(fitness),
        _ if fitness.len() != population => (
            format!(
                "`fitness` has {}, and `population` has {}",
                count(fitness.len(), "number"),
                count(population, "string")
            ),
            "give one fitness for each string, in the same order",
        ),
        Some(value) => (
            format!("the fitness {} is negative", ratio::exact(value)),
            "the theorem assumes a roulette wheel, so add a constant to every fitness",
        ),
        None if fitness.iter().all(Zero::is_zero) => {
            ("every fitness is 0".into(), "the theorem divides by the mean fitness, so make one positive")
        }
        None => return Ok(fitness),
    };
    Err(Fault::new(cause, remedy).at(key!["fitness"]))
}
