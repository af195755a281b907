//! The genetic algorithm: select, cross, mutate, evaluate, replace.

use super::problem::{Individual, Space};
use super::replacement::{self, Replacement};
use super::run::{Algorithm, Context, Summary};
use super::selection::{Reason, Selection};
use super::variation::{Operator, Variation};
use super::{Genome, Goal};
use crate::base::dice::Dice;

#[derive(Debug, Clone)]
pub struct Ga {
    pub settings: Settings,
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
    size: usize,
    matings: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Generation {
    /// The parents, then their offspring.
    pub pool: Vec<Individual>,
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

    fn cost(&self, _: &Population, round: usize) -> usize {
        let Settings { population, replacement, .. } = self.settings;
        if round == 0 { population } else { replacement.brood(population) }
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
        let (settings, goal) = (&self.settings, context.problem.goal());
        let brood = self.cost(population, context.round);
        population.make_room(brood);
        let survivors = if context.round == 0 {
            for (index, genome) in population.genomes.iter_mut().enumerate() {
                *genome = self
                    .initial
                    .get(index)
                    .cloned()
                    .unwrap_or_else(|| context.problem.space().random(context.dice));
            }
            population.evaluate_offspring(context)?;
            (0..brood).collect()
        } else {
            let chosen = self.select(settings, population, brood.div_ceil(2), context, log.as_deref_mut())?;
            self.breed(settings, population, &chosen, context, log.as_deref_mut());
            population.evaluate_offspring(context)?;
            let quotas = settings.replacement.quotas(population.size, brood).unwrap_or_default();
            replacement::survivors(&quotas, &population.fitness, goal)
        };
        if let Some(log) = log {
            let individuals = population.genomes.iter().cloned().zip(population.fitness.iter().copied());
            log.pool = individuals.map(|(genome, fitness)| Individual { genome, fitness }).collect();
            (log.parents, log.survivors) = (population.size, survivors.clone());
        }
        population.keep(&survivors);
        Ok(population.summary(goal))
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
        settings.selection.choose(
            &population.fitness[..population.size],
            context.problem.goal(),
            2 * unscripted,
            context.dice,
            take,
        );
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
            let pair = [&parents[pair[0]], &parents[pair[1]]];
            let crosses = match script {
                Some(script) => replay(script.crossover.as_ref(), &mut crossover, pair[0], space, dice),
                None => settings.crossover.roll(&mut crossover, pair[0], space, dice),
            };
            log.iter_mut().for_each(|log| log.crossovers.push(crosses.then(|| crossover.clone())));
            for (index, child) in children.iter_mut().enumerate() {
                if crosses {
                    crossover.cross(pair[index], pair[1 - index], child, &mut scratch)
                } else {
                    child.clone_from(pair[index])
                }
                let mutates = match script {
                    Some(script) => replay(
                        script.mutation.as_ref().filter(|_| index == 0),
                        &mut mutation,
                        child,
                        space,
                        dice,
                    ),
                    None => settings.mutation.roll(&mut mutation, child, space, dice),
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
    genome: &[u32],
    space: &Space,
    dice: &mut Dice,
) -> bool {
    scripted
        .inspect(|scripted| {
            choices.clone_from(scripted);
            choices.draw(genome, space, dice);
        })
        .is_some()
}

impl Rated {
    /// Decides whether to apply the operator, and if so draws its `choices`.
    #[inline]
    fn roll(&self, choices: &mut Variation, genome: &[u32], space: &Space, dice: &mut Dice) -> bool {
        choices.forget_choices();
        (choices.operator, choices.fill) = (self.variation.operator, self.variation.fill);
        if choices.operator == Operator::BitFlip {
            choices.positions.extend((0..genome.len()).filter(|_| dice.chance(self.rate)));
            return !choices.positions.is_empty();
        }
        dice.chance(self.rate).then(|| choices.draw(genome, space, dice)).is_some()
    }
}

impl Population {
    fn make_room(&mut self, brood: usize) {
        self.genomes.resize(self.size + brood, vec![]);
        self.fitness.resize(self.size + brood, 0.0);
    }

    fn evaluate_offspring(&mut self, context: &mut Context) -> Result<(), String> {
        for (genome, fitness) in self.genomes.iter().zip(&mut self.fitness).skip(self.size) {
            *fitness = context.ledger.evaluate(context.problem, genome)?;
        }
        Ok(())
    }

    /// Moves the survivors, which are in rising order, to the front. No genome is copied.
    fn keep(&mut self, survivors: &[usize]) {
        for (place, &survivor) in survivors.iter().enumerate() {
            self.genomes.swap(place, survivor);
            self.fitness.swap(place, survivor);
        }
        self.size = survivors.len();
    }

    /// Diversity is the share of all genes that differ from the best individual's.
    fn summary(&self, goal: Goal) -> Summary {
        let (genomes, fitness) = (&self.genomes[..self.size], &self.fitness[..self.size]);
        let best = goal.best(fitness, 0..self.size).unwrap_or(0);
        let (mut differing, mut genes) = (0, 0);
        for genome in genomes {
            let same: u32 = genome.iter().zip(&genomes[best]).map(|(a, b)| u32::from(a == b)).sum();
            let length = genome.len().max(genomes[best].len());
            (differing, genes) = (differing + length - same as usize, genes + length);
        }
        let mean =
            fitness[best] + fitness.iter().map(|value| value - fitness[best]).sum::<f64>() / self.size as f64;
        Summary { best: fitness[best], mean, diversity: differing as f32 / genes as f32 }
    }
}
