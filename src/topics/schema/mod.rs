//! `schema`: order, defining length and instances, and the schema theorem beside a real GA.

mod figures;
mod generate;
mod load;
mod measures;
mod theorem;
mod trials;

use super::form::{self, Field, Style};
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, agree};
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::search::Genome;
use crate::search::schema::Schema;

pub const TOPIC: Topic = Topic {
    kind: "schema",
    name: "Schemata and the schema theorem",
    about: "Order, defining length, instances and Holland's bound, against a real GA",
    fields: &[
        Field::new("Schemata", "schemata", Style::Custom(form::strings), "1*1**, 0***1"),
        Field::new("Population", "population", Style::Custom(form::strings), "10110, 01011, 11100, 00001"),
        Field::new("Fitness of each", "fitness", Style::Custom(form::numbers), "9, 4, 7, 5"),
        Field::new("Crossover rate", "crossover_rate", Style::Line, "1"),
        Field::new("Mutation rate of a gene", "mutation_rate", Style::Line, "0"),
    ],
    keys: &[schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

struct Schemata {
    patterns: Vec<Pattern>,
    /// The sign of each allele.
    alphabet: Vec<char>,
    population: Vec<Genome>,
    /// Empty where the file gives none.
    fitness: Vec<Ratio>,
    crossover_rate: Ratio,
    mutation_rate: Ratio,
    seed: u64,
}

/// A schema, as it is written and as it is matched.
struct Pattern {
    text: String,
    schema: Schema,
}

impl Pattern {
    fn id(&self, quantity: &str) -> String {
        format!("{quantity}.{}", self.text)
    }

    fn instances(&self, population: &[Genome]) -> Vec<usize> {
        (0..population.len()).filter(|&member| self.schema.matches(&population[member])).collect()
    }
}

impl Schemata {
    fn length(&self) -> usize {
        self.patterns[0].schema.0.len()
    }

    fn spell(&self, genome: &[u32]) -> String {
        genome.iter().map(|&allele| self.alphabet[allele as usize]).collect()
    }

    fn rates(&self) -> String {
        format!(
            "one-point crossover at rate pc = {} and mutation of each gene at rate pm = {}",
            ratio::exact(&self.crossover_rate),
            ratio::exact(&self.mutation_rate)
        )
    }

    fn knobs(&self) -> Vec<Knob> {
        let rates = [
            ("Crossover rate", "crossover_rate", &self.crossover_rate, 10),
            ("Mutation rate", "mutation_rate", &self.mutation_rate, 100),
        ];
        let rates =
            rates.into_iter().filter(|_| !self.fitness.is_empty()).map(|(label, key, value, steps)| {
                let range = Some((ratio::whole(0), ratio::whole(1)));
                Knob::new(
                    label,
                    key![key],
                    Control::Number { value: value.clone(), step: ratio::share(1, steps), range },
                )
            });
        let line = |label: &str, key: &str, index: usize, text: String| {
            Knob::new(format!("{label} {}", index + 1), key![key, index], Control::Line(text))
        };
        let patterns = self
            .patterns
            .iter()
            .enumerate()
            .map(|(index, pattern)| line("Schema", "schemata", index, pattern.text.clone()));
        let members = self
            .population
            .iter()
            .enumerate()
            .map(|(index, genome)| line("Individual", "population", index, self.spell(genome)));
        let steps = ratio::grid(&self.fitness);
        let fitness = self.fitness.iter().enumerate().map(|(index, fitness)| {
            Knob::number(
                format!("Fitness of {}", self.spell(&self.population[index])),
                key!["fitness", index],
                fitness,
                steps,
            )
        });
        rates.chain(patterns).chain(members).chain(fitness).collect()
    }
}

impl Problem for Schemata {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let texts = words::and(self.patterns.iter().map(|pattern| &pattern.text));
            let mut lead = format!(
                "A schema is a pattern for strings, in which a wildcard matches any gene. Examine the {} {texts}.",
                agree(self.patterns.len(), "schema", "schemata")
            );
            if !self.fitness.is_empty() {
                lead += &format!(" The GA uses the roulette wheel, {}.", self.rates());
            }
            let population = (!self.population.is_empty()).then(|| self.members(None));
            Step::new("The problem").lead(lead).figure(self.overview()).figures(population)
        });
        let mean = (!self.fitness.is_empty()).then(|| self.ask_population_mean(sheet));
        let mut forecasts = vec![];
        for (index, pattern) in self.patterns.iter().enumerate() {
            let measures = self.ask_measures(sheet, pattern);
            forecasts.extend(
                mean.iter().map(|mean| self.ask_theorem(sheet, pattern, measures.clone(), mean, index == 0)),
            );
        }
        self.teach_trials(sheet, &forecasts);
        sheet.close(|| self.summary(&forecasts));
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let mean = ratio::mean(&self.fitness);
        let is_proper = |pattern: &Pattern| {
            self.population.is_empty()
                || (1..self.population.len()).contains(&pattern.instances(&self.population).len())
        };
        let first = self.values(&self.patterns[0]);
        self.patterns.iter().all(is_proper)
            && super::shared::are_distinct(&self.population)
            && (self.fitness.is_empty() || (first.len() > 1 && ratio::mean(&first) > mean))
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}
