//! The genetic algorithm: select, cross, mutate, evaluate, replace. On trees it is genetic
//! programming, and ranking by the crowded comparison makes it NSGA-II.

use super::problem::{Individual, Space};
use super::replacement::{self, Replacement};
use super::run::{Algorithm, Context, Schedule, Summary};
use super::selection::{Reason, Selection};
use super::variation::{Fill, Operator, Variation};
use super::{Genome, Goal, pareto};
use crate::base::dice::Dice;
use multiversion::multiversion;

#[derive(Debug, Clone)]
pub struct Ga {
    pub settings: Schedule<Settings>,
    /// Whether individuals are ranked by their fronts and crowding, and not by fitness.
    pub is_pareto: bool,
    /// The first members of generation 0. The rest are random.
    pub initial: Vec<Genome>,
    /// The first matings of the run.
    pub script: Vec<ScriptedMating>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub population: usize,
    pub selection: Selection<f64>,
    pub crossover: Rated,
    pub mutation: Rated,
    pub replacement: Replacement,
}

/// An operator and how often it is applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Rated {
    pub variation: Variation,
    pub rate: f64,
}

#[derive(Debug, Clone)]
pub struct ScriptedMating {
    pub parents: [Genome; 2],
    pub crossover: Option<Variation>,
    /// Of the first child. The second is left alone.
    pub mutation: Option<Variation>,
}

/// The parents are the first `size` individuals. The rest are buffers for their offspring.
#[derive(Debug, Clone, Default)]
pub struct Population {
    genomes: Vec<Genome>,
    fitness: Vec<f64>,
    /// For NSGA-II: the objectives, and each one's place in the crowded comparison.
    objectives: Vec<[f64; 2]>,
    crowded: Vec<f64>,
    size: usize,
    matings: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Generation {
    /// The parents, then their offspring.
    pub pool: Vec<Individual>,
    /// For NSGA-II, each one's place in the crowded comparison. Its whole part is the front.
    pub crowded: Vec<f64>,
    pub parents: usize,
    /// Two for each mating.
    pub chosen: Vec<(usize, Reason)>,
    /// One for each mating; `None` where the children are copies.
    pub crossovers: Vec<Option<Variation>>,
    /// One for each child.
    pub mutations: Vec<Option<Variation>>,
    pub survivors: Vec<usize>,
}

impl Algorithm for Ga {
    type State = Population;
    type Log = Generation;

    fn cost(&self, parents: &Population, round: usize) -> usize {
        let Settings { population, replacement, .. } = self.settings.at(round);
        replacement.brood(parents.size, *population)
    }

    fn size(&self, population: &Population) -> usize {
        population.genomes.iter().map(|genome| genome.len() + 16).sum()
    }

    fn advance(
        &self,
        population: &mut Population,
        context: &mut Context,
        mut log: Option<&mut Generation>,
    ) -> Result<Summary, String> {
        let (settings, brood) = (self.settings.at(context.round), self.cost(population, context.round));
        population.make_room(brood, self.is_pareto);
        if context.round == 0 {
            for (index, genome) in population.genomes.iter_mut().enumerate() {
                *genome = self
                    .initial
                    .get(index)
                    .cloned()
                    .unwrap_or_else(|| context.problem.space().random(context.dice));
            }
        } else {
            let chosen = self.select(settings, population, brood.div_ceil(2), context, log.as_deref_mut())?;
            self.breed(settings, population, &chosen, context, log.as_deref_mut());
        }
        population.evaluate_offspring(context)?;
        let quotas =
            settings.replacement.quotas(population.size, brood, settings.population).unwrap_or_default();
        let (merit, goal) = population.merit(context.problem.goal());
        let survivors = replacement::survivors(&quotas, merit, goal);
        if let Some(log) = log {
            let individuals = population.genomes.iter().cloned().zip(population.fitness.iter().copied());
            log.pool = individuals.map(|(genome, fitness)| Individual { genome, fitness }).collect();
            (log.parents, log.survivors, log.crowded) =
                (population.size, survivors.clone(), population.crowded.clone());
        }
        population.keep(&survivors);
        Ok(population.summary(context.problem.goal()))
    }
}

impl Ga {
    fn select(
        &self,
        settings: &Settings,
        population: &Population,
        matings: usize,
        context: &mut Context,
        mut log: Option<&mut Generation>,
    ) -> Result<Vec<usize>, String> {
        let mut chosen = Vec::with_capacity(2 * matings);
        let mut take = |parent: usize, reason: &dyn Fn() -> Reason| {
            chosen.push(parent);
            if let Some(log) = &mut log {
                log.chosen.push((parent, reason()));
            }
        };
        let scripted = self.script.iter().enumerate().skip(population.matings).take(matings);
        let unscripted = matings - scripted.len();
        for (index, mating) in scripted {
            for parent in &mating.parents {
                let absent = || {
                    format!(
                        "a parent of scripted mating {} is not in generation {}",
                        index + 1,
                        context.round - 1
                    )
                };
                take(
                    population.genomes[..population.size]
                        .iter()
                        .position(|genome| genome == parent)
                        .ok_or_else(absent)?,
                    &|| Reason::Script,
                );
            }
        }
        let (merit, goal) = population.merit(context.problem.goal());
        settings.selection.choose(&merit[..population.size], goal, 2 * unscripted, context.dice, take);
        Ok(chosen)
    }

    fn breed(
        &self,
        settings: &Settings,
        population: &mut Population,
        chosen: &[usize],
        context: &mut Context,
        mut log: Option<&mut Generation>,
    ) {
        let (space, dice) = (context.problem.space(), &mut *context.dice);
        let (parents, offspring) = population.genomes.split_at_mut(population.size);
        let (mut crossover, mut mutation, mut scratch) =
            (settings.crossover.variation.clone(), settings.mutation.variation.clone(), vec![]);
        for (pair, children) in chosen.chunks(2).zip(offspring.chunks_mut(2)) {
            let script = self.script.get(population.matings);
            population.matings += 1;
            let pair = [&parents[pair[0]][..], &parents[pair[1]][..]];
            let crosses = match script {
                Some(script) => replay(script.crossover.as_ref(), &mut crossover, pair, space, dice),
                None => settings.crossover.roll(&mut crossover, pair, space, dice),
            };
            log.iter_mut().for_each(|log| log.crossovers.push(crosses.then(|| crossover.clone())));
            // Late in a run most parents are twins, and order crossover is costly.
            let only_copies = crossover.operator == Operator::Order
                && crossover.fill == Fill::LeftToRight
                && pair[0] == pair[1];
            for (index, child) in children.iter_mut().enumerate() {
                if crosses && !only_copies {
                    crossover.cross(pair, index, child, &mut scratch)
                } else {
                    pair[index].clone_into(child)
                }
                let mutates = match script {
                    Some(script) => replay(
                        script.mutation.as_ref().filter(|_| index == 0),
                        &mut mutation,
                        [child; 2],
                        space,
                        dice,
                    ),
                    None => settings.mutation.roll(&mut mutation, [child; 2], space, dice),
                };
                if mutates {
                    mutation.mutate(child);
                }
                log.iter_mut().for_each(|log| log.mutations.push(mutates.then(|| mutation.clone())));
            }
        }
    }
}

/// Puts a scripted variation into `choices`, drawing whatever the script leaves open.
fn replay(
    scripted: Option<&Variation>,
    choices: &mut Variation,
    [genome, mate]: [&[u32]; 2],
    space: &Space,
    dice: &mut Dice,
) -> bool {
    scripted
        .inspect(|scripted| {
            choices.clone_from(scripted);
            choices.draw(genome, mate, space, dice);
        })
        .is_some()
}

impl Rated {
    /// Decides whether to apply the operator, and if so draws its `choices`.
    #[inline]
    fn roll(
        &self,
        choices: &mut Variation,
        [genome, mate]: [&[u32]; 2],
        space: &Space,
        dice: &mut Dice,
    ) -> bool {
        choices.forget_choices();
        (choices.operator, choices.fill, choices.weight) =
            (self.variation.operator, self.variation.fill, self.variation.weight);
        if choices.operator == Operator::BitFlip {
            choices.positions.extend((0..genome.len()).filter(|_| dice.chance(self.rate)));
            return !choices.positions.is_empty();
        }
        dice.chance(self.rate).then(|| choices.draw(genome, mate, space, dice)).is_some()
    }
}

impl Population {
    /// What selection and replacement go by.
    fn merit(&self, goal: Goal) -> (&[f64], Goal) {
        if self.objectives.is_empty() { (&self.fitness, goal) } else { (&self.crowded, Goal::Min) }
    }

    fn make_room(&mut self, brood: usize, is_pareto: bool) {
        self.objectives.resize(if is_pareto { self.size + brood } else { 0 }, [0.0; 2]);
        self.genomes.resize(self.size + brood, vec![]);
        self.fitness.resize(self.size + brood, 0.0);
    }

    fn evaluate_offspring(&mut self, context: &mut Context) -> Result<(), String> {
        for (genome, fitness) in self.genomes.iter().zip(&mut self.fitness).skip(self.size) {
            *fitness = context.ledger.evaluate(context.problem, genome)?;
        }
        let mut goals = [Goal::Min; 2];
        for (genome, point) in self.genomes.iter().zip(&mut self.objectives).skip(self.size) {
            let objectives =
                context.problem.objectives(genome).ok_or("NSGA-II needs a problem with two objectives")?;
            (*point, goals) = (objectives.map(|(value, _)| value), objectives.map(|(_, goal)| goal));
        }
        self.crowded = pareto::crowded_order(&pareto::fronts(&self.objectives, &goals), |front| {
            pareto::crowding(&self.objectives, front, 2)
        });
        Ok(())
    }

    /// Moves the survivors, which are in rising order, to the front. No genome is copied.
    fn keep(&mut self, survivors: &[usize]) {
        for (place, &survivor) in survivors.iter().enumerate() {
            self.genomes.swap(place, survivor);
            self.fitness.swap(place, survivor);
            if !self.objectives.is_empty() {
                self.objectives.swap(place, survivor);
                self.crowded.swap(place, survivor);
            }
        }
        self.size = survivors.len();
    }

    /// Diversity is the share of all genes that differ from the best individual's.
    fn summary(&self, goal: Goal) -> Summary {
        let (genomes, fitness) = (&self.genomes[..self.size], &self.fitness[..self.size]);
        let best = goal.best(fitness, 0..self.size).unwrap_or(0);
        let (mut differing, mut genes) = (0, 0);
        for genome in genomes {
            let same = shared_genes(genome, &genomes[best]);
            let length = genome.len().max(genomes[best].len());
            (differing, genes) = (differing + length - same as usize, genes + length);
        }
        let mean =
            fitness[best] + fitness.iter().map(|value| value - fitness[best]).sum::<f64>() / self.size as f64;
        Summary {
            best: fitness[best],
            mean,
            diversity: differing as f32 / genes as f32,
            ..Summary::default()
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn shared_genes(one: &[u32], other: &[u32]) -> u32 {
    one.iter().zip(other).map(|(a, b)| u32::from(a == b)).sum()
}
