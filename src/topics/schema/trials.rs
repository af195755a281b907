//! The real GA, run for one generation from this population many times, beside the bound.

use super::theorem::Forecast;
use super::{Pattern, Schemata};
use crate::base::dice::Dice;
use crate::base::ratio::{self, whole};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::search::ga::Generation;
use crate::search::schema::sample_generations;
use crate::topics::shared::tick;
use std::cell::LazyCell;

/// About how many genes the trials may breed.
const GENES: usize = 500_000;

impl Schemata {
    pub fn teach_trials(&self, sheet: &mut Sheet, forecasts: &[Forecast]) {
        // The GA mutates gene by gene only on strings of bits.
        let Some(first) = forecasts.first().filter(|_| self.alphabet.len() == 2) else { return };
        let trials = LazyCell::new(|| {
            let fitness: Vec<f64> = self.fitness.iter().map(ratio::float).collect();
            let [crossover_rate, mutation_rate] =
                [&self.crossover_rate, &self.mutation_rate].map(ratio::float);
            let dice = Dice::for_purpose(self.seed, "trials");
            let rounds = (GENES / (self.population.len() * self.length())).clamp(100, 2000);
            sample_generations(&self.population, &fitness, crossover_rate, mutation_rate, dice)
                .take(rounds)
                .collect::<Vec<_>>()
        });
        sheet.close(|| {
            trials.first().map_or_else(Step::default, |generation| self.one_generation(first, generation))
        });
        sheet.close(|| self.many_generations(forecasts, &trials));
    }

    fn one_generation(&self, forecast: &Forecast, generation: &Generation) -> Step {
        let pattern = forecast.pattern;
        let parent = |child: usize| &generation.pool[generation.chosen[child].0].genome;
        let row = |child: usize| {
            let genome = &generation.pool[generation.parents + child].genome;
            let cut = generation.crossovers[child / 2]
                .as_ref()
                .map(|crossover| format!("after {}", crossover.cuts[0]));
            let flips =
                generation.mutations[child].iter().flat_map(|mutation| &mutation.positions).map(|at| at + 1);
            let (was, is) = (pattern.schema.matches(parent(child)), pattern.schema.matches(genome));
            Row::new([
                Cell::new(child / 2 + 1, Role::Muted),
                self.lit(pattern, parent(child)),
                cut.unwrap_or("–".into()).into(),
                Cell::new(crate::base::words::chain(flips, " "), Role::Mutated),
                self.lit(pattern, genome),
                tick(is),
                match (was, is) {
                    (true, true) => "kept".into(),
                    (true, false) => Cell::new("lost", Role::Bad),
                    (false, true) => Cell::new("gained", Role::Good),
                    (false, false) => Cell::default(),
                },
            ])
        };
        let children = 0..self.population.len();
        let selected = children.clone().filter(|&child| pattern.schema.matches(parent(child))).count();
        let header = ["pair", "parent", "cut", "flips", "child", &pattern.text, ""];
        Step::new("One real generation")
            .lead(format!(
                "Here the GA breeds once. Instances of {} go from {} to {selected} among the parents and {} \
                 among the children. The bound, {}, is a floor for the average of many such tries.",
                pattern.text,
                forecast.measures.instances,
                born(pattern, generation),
                ratio::decimal(&forecast.bound)
            ))
            .figure(Figure::new("Breeding", Table::new(header, children.map(row))))
    }

    fn many_generations(&self, forecasts: &[Forecast], trials: &[Generation]) -> Step {
        let counts =
            |pattern: &Pattern| trials.iter().map(|generation| born(pattern, generation)).collect::<Vec<_>>();
        let share = |part: usize| part as f64 / trials.len() as f64;
        let row = |Forecast { pattern, bound, .. }: &Forecast| {
            let counts = counts(pattern);
            let below = counts.iter().filter(|&&count| whole(count) < *bound).count();
            let mean = Cell::new(format!("{:.2}", share(counts.iter().sum())), Role::New);
            let [bound, below] =
                [format!("{:.2}", ratio::float(bound)), format!("{:.0}%", 100.0 * share(below))]
                    .map(Cell::from);
            Row::new([pattern.text.as_str().into(), bound, mean, below])
        };
        let (first, seen) = (&forecasts[0], counts(forecasts[0].pattern));
        let range = seen.iter().copied().min().unwrap_or(0)..=seen.iter().copied().max().unwrap_or(0);
        let times = |count: usize| seen.iter().filter(|&&seen| seen == count).count();
        let most = range.clone().map(times).max().unwrap_or(1);
        let bar = |count: usize| {
            let role = if whole(count) < first.bound { Role::Muted } else { Role::Good };
            let cell = Cell::new(format!("{:.0}%", 100.0 * share(times(count))), role);
            Row::new([count.to_string().into(), cell.with_bar(times(count) as f64 / most as f64)])
        };
        Step::new("The bound against the GA")
            .lead(format!("The same generation is bred {} times, with fresh random numbers.", trials.len()))
            .say(
                "One try can fall short of the bound, but the mean cannot, beyond sampling noise. It is \
                 often well above: the theorem counts every cut inside a schema as fatal, and ignores the \
                 instances that crossover and mutation create.",
            )
            .figure(Figure::new(
                "Instances among the children",
                Table::new(["schema", "bound", "GA mean", "tries below"], forecasts.iter().map(row)),
            ))
            .figure(
                Figure::new(
                    format!("Spread for {}", first.pattern.text),
                    Table::new(["count", "tries"], range.map(bar)),
                )
                .spare(),
            )
    }
}

/// How many children are instances.
fn born(pattern: &Pattern, generation: &Generation) -> usize {
    generation.pool[generation.parents..].iter().filter(|child| pattern.schema.matches(&child.genome)).count()
}
