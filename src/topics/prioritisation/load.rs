//! Reading and checking the keys.

use super::greedy::Strategies;
use super::{COVERAGE, FAULTS, Measure, Order, Prioritisation, Target, Weights};
use crate::base::dice::Dice;
use crate::base::{ratio, words};
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::matrix::{Matrix, WrittenMatrix};
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Never, Sequence, Shape, Word};
use crate::search::problem::Space;
use crate::search::variation::Operator;
use crate::search::{Genome, Goal};
use crate::topics::shared::distinct_names;
use crate::topics::shared::matrices::read_order;
use crate::topics::shared::operators::{self, Application, VariationKeys, genome};
use crate::topics::shared::policies::{Policies, PoolKeys};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use num_traits::{Signed, Zero};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Which statements each test covers: a pasted block, a table of sets or a CSV file's name.
    coverage: Option<WrittenMatrix>,
    /// Which faults each test finds. A test that is missing here finds nothing.
    faults: Option<WrittenMatrix>,
    /// Every statement, where some appear in no test's set.
    statements: Option<Sequence>,
    /// Every fault, where some appear in no test's set.
    fault_names: Option<Sequence>,
    /// What each test costs. The default is 1.
    costs: Option<IndexMap<String, Exact>>,
    /// How severe each fault is. The default is 1.
    severities: Option<IndexMap<String, Exact>>,
    /// Orders of all the tests, such as "T1 T2 T3". With offspring, these are the parents.
    #[serde(default)]
    orders: IndexMap<String, Sequence>,
    /// Each is an order, a variation, or a list of variations applied in turn.
    #[serde(default)]
    offspring: IndexMap<String, Offspring>,
    /// Lets the student invent the offspring, and marks what follows from them.
    #[serde(default)]
    free_offspring: bool,
    fitness: Option<Measure>,
}

/// The most orders with the offspring, and the most tests that they may hold in all.
const MOST_ORDERS: usize = 200;
const MOST_POSITIONS: usize = 50_000;

type Offspring = Shape<Shape<Never, VariationKeys>, VariationKeys>;

pub fn load(reading: &Reading) -> Loaded {
    let (keys, pool): (Keys, PoolKeys) = (reading.document.read()?, reading.document.read()?);
    let targets = targets(&keys, reading)?;
    let matrix = &targets[0].matrix;
    let names = distinct_names(keys.orders.keys().chain(keys.offspring.keys()))
        .map_err(|fault| fault.at(key!["orders"]))?;
    if keys.orders.is_empty() && !keys.offspring.is_empty() {
        return Err(Fault::new("there are offspring but no parents", "add the parents under [orders]")
            .at(key!["offspring"]));
    }
    check_size(matrix.rows.len(), names.len()).map_err(|fault| fault.at(key!["orders"]))?;
    let mut orders = vec![];
    for (name, written) in &keys.orders {
        orders.push(Order {
            tests: read_order(written, matrix).map_err(|fault| fault.at(key!["orders", name]))?,
            recipe: vec![],
        });
    }
    for (name, written) in &keys.offspring {
        let breeder = Breeder { matrix, names: &names, earlier: &orders };
        let order = breeder.offspring(written, &mut Dice::for_purpose(reading.seed, name));
        orders.push(order.map_err(|fault| fault.at(key!["offspring", name]))?);
    }
    let weights = weights(&keys, &targets)?;
    let available = measures(&targets, weights.is_some());
    let fitness = keys.fitness.unwrap_or(available[0]);
    if !available.contains(&fitness) {
        return Err(Fault::new(
            format!("this exercise has no `{fitness}`"),
            format!("use {}", words::or(available)),
        )
        .at(key!["fitness"]));
    }
    reading.progress.check()?;
    Ok(Box::new(Prioritisation {
        tests: matrix.rows.clone(),
        strategies: Strategies::new(&targets[0]),
        goal: pool.goal.unwrap_or(if fitness == Measure::MeanFirstPosition { Goal::Min } else { Goal::Max }),
        policies: Policies::read(&pool, keys.orders.len())?,
        parents: keys.orders.len(),
        is_free: keys.free_offspring,
        targets,
        weights,
        names,
        orders,
        fitness,
    }))
}

fn check_size(tests: usize, orders: usize) -> Result<(), Fault> {
    if orders <= MOST_ORDERS && tests * orders.max(1) <= MOST_POSITIONS {
        return Ok(());
    }
    Err(Fault::new(
        format!("there are {} and {}", words::count(tests, "test"), words::count(orders, "order")),
        format!("give at most {MOST_ORDERS} orders, with tests × orders at most {MOST_POSITIONS}"),
    ))
}

/// The scores that the file has the inputs for, the usual fitness first.
pub fn measures(targets: &[Target], has_weights: bool) -> Vec<Measure> {
    let of = |target: &Target| {
        let covers_something = (0..target.matrix.rows.len()).any(|test| target.matrix.cells.count(test) > 0);
        match target.is_faults() {
            true => [Some(Measure::ApfdPrime), Some(Measure::Apfd), has_weights.then_some(Measure::Apfdc)],
            false => {
                [Some(Measure::EarlyCoverage), covers_something.then_some(Measure::MeanFirstPosition), None]
            }
        }
    };
    targets.iter().flat_map(of).flatten().collect()
}

fn targets(keys: &Keys, reading: &Reading) -> Result<Vec<Target>, Fault> {
    let mut targets: Vec<Target> = vec![];
    for (written, declared, prefix, terms) in
        [(&keys.coverage, &keys.statements, "S", &COVERAGE), (&keys.faults, &keys.fault_names, "F", &FAULTS)]
    {
        let Some(written) = written else { continue };
        let matrix =
            Matrix::read(written, declared.as_ref(), prefix, reading.source).and_then(|matrix| match targets
                .first()
            {
                Some(coverage) => matrix.with_rows(&coverage.matrix.rows),
                None if terms.key == FAULTS.key => matrix.with_rows(&all_tests(&matrix, keys)),
                None => Ok(matrix),
            });
        targets.push(Target { matrix: matrix.map_err(|fault| fault.at(key![terms.key]))?, terms });
    }
    if targets.is_empty() {
        return Err(Fault::new("there is no matrix", "give `coverage`, `faults` or both"));
    }
    Ok(targets)
}

/// With faults alone, a test that finds nothing may show only in the orders.
fn all_tests(faults: &Matrix, keys: &Keys) -> Names {
    let named = Names::new(
        keys.orders.values().next().map(|order| tests_in(order, &faults.rows)).unwrap_or_default(),
    );
    let has_all = faults.rows.iter().all(|test| named.find(test).is_some());
    let silent = named.iter().filter(|name| has_all && faults.rows.find(name).is_none());
    Names::new(faults.rows.iter().chain(silent).collect::<indexmap::IndexSet<_>>())
}

/// The tests of an order, known or not, without the marks round and between them.
fn tests_in(order: &Sequence, known: &Names) -> Vec<String> {
    let items = match (order, &order.items()[..]) {
        (Shape::Word(_), [only]) if known.find(only).is_none() => {
            only.split(['-', '–', '—', '>']).map(Into::into).collect()
        }
        (Shape::Word(_), items) => items.to_vec(),
        (_, items) => return items.into(),
    };
    let name = |item: String| match known.find(&item) {
        Some(_) => Some(item),
        None => {
            let bare = item.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
            (!["", "and", "then"].contains(&bare)).then(|| bare.into())
        }
    };
    items.into_iter().filter_map(name).collect()
}

fn weights(keys: &Keys, targets: &[Target]) -> Result<Option<Weights>, Fault> {
    let read = |key: &str, given: &Option<IndexMap<String, Exact>>, names: &Names| {
        let mut weights = vec![ratio::whole(1); names.len()];
        for (name, Exact(weight)) in given.iter().flatten() {
            let refuse = |cause: String, remedy: String| Fault::new(cause, remedy).at(key![key, name]);
            if weight.is_negative() {
                return Err(refuse(format!("{name} is negative"), "give 0 or more".into()));
            }
            weights[names
                .find(name)
                .ok_or_else(|| refuse(format!("the matrix has no `{name}`"), names.remedy()))?] =
                weight.clone();
        }
        let all_zero =
            || Fault::new(format!("the {key} are all 0"), "make at least one positive").at(key![key]);
        weights.iter().any(|weight| !weight.is_zero()).then_some(weights).ok_or_else(all_zero)
    };
    if keys.costs.is_none() && keys.severities.is_none() {
        return Ok(None);
    }
    let costs = read("costs", &keys.costs, &targets[0].matrix.rows)?;
    match targets.iter().find(|target| target.is_faults()) {
        Some(faults) => Ok(Some((costs, read("severities", &keys.severities, &faults.matrix.columns)?))),
        None if keys.severities.is_some() => {
            Err(Fault::new("there are severities but no faults", "add `faults`").at(key!["severities"]))
        }
        None => Ok(None),
    }
}

struct Breeder<'a> {
    matrix: &'a Matrix,
    names: &'a Names,
    earlier: &'a [Order],
}

impl Breeder<'_> {
    fn offspring(&self, written: &Offspring, dice: &mut Dice) -> Result<Order, Fault> {
        let spelt_out =
            |sequence: Sequence| Ok(Order { tests: read_order(&sequence, self.matrix)?, recipe: vec![] });
        let items = match written {
            Shape::Word(word) => return spelt_out(Shape::Word(word.clone())),
            Shape::Table(keys) => &[Shape::Table(keys.clone())][..],
            Shape::List(items) => items,
        };
        let words: Vec<Word> = items
            .iter()
            .filter_map(|item| if let Shape::Word(word) = item { Some(word.clone()) } else { None })
            .collect();
        if words.len() == items.len() {
            return spelt_out(Shape::List(words));
        }
        let mut recipe: Vec<Application> = vec![];
        for (index, item) in items.iter().enumerate() {
            let Shape::Table(keys) = item else {
                return Err(Fault::new(
                    "this list mixes tests and variations",
                    "give either an order or a list of variations",
                ));
            };
            let so_far = recipe.last().map(|last| ("that child".to_string(), genome(&last.answer(false))));
            let place = if matches!(written, Shape::List(_)) { key![index] } else { vec![] };
            recipe.push(self.application(keys, so_far, dice).map_err(|fault| fault.at(place))?);
        }
        Ok(Order { tests: recipe[recipe.len() - 1].answer(false), recipe })
    }

    fn application(
        &self,
        keys: &VariationKeys,
        so_far: Option<(String, Genome)>,
        dice: &mut Dice,
    ) -> Result<Application, Fault> {
        let mut parents: Vec<(String, Genome)> = so_far.into_iter().collect();
        for (index, written) in keys.parents.iter().enumerate() {
            parents.push(self.parent(written).map_err(|fault| fault.at(key!["parents", index]))?);
        }
        let wanted = keys.operator.map_or(1, Operator::parents);
        if parents.is_empty() || (keys.operator.is_some() && parents.len() != wanted) {
            let cause = format!(
                "{} takes {}",
                keys.operator.map_or("a variation".into(), operators::title),
                words::count(wanted, "parent")
            );
            return Err(Fault::new(
                cause,
                "name them in `parents`; in a list, the child so far is the first",
            )
            .at(key!["parents"]));
        }
        let (space, find) = (Space::Permutation(self.matrix.rows.len()), |_, name: &str| {
            self.matrix.rows.find(name).map(|test| test as u32)
        });
        Ok(Application {
            variation: keys.drawn([&parents[0].1, &parents[wanted - 1].1], &space, &find, dice)?,
            parents,
        })
    }

    fn parent(&self, written: &Sequence) -> Result<(String, Genome), Fault> {
        let name = if let Shape::Word(word) = written { word.text.as_str() } else { "" };
        match self.names.find(name).filter(|&index| index < self.earlier.len()) {
            Some(index) => Ok((self.names[index].clone(), genome(&self.earlier[index].tests))),
            None if written.items().len() == 1 && written.among(&self.matrix.rows).is_err() => {
                Err(Fault::new(
                    format!("there is no earlier order `{name}`"),
                    format!("use {}", words::or(&self.names[..self.earlier.len()])),
                ))
            }
            None => read_order(written, self.matrix)
                .map(|order| (words::chain(self.matrix.rows.pick(&order), " "), genome(&order))),
        }
    }
}
