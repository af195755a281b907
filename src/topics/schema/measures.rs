//! What can be read off a schema and a population: order, defining length, instances and means.

use super::{Pattern, Schemata};
use crate::base::ratio::{self, Ratio, whole};
use crate::base::words::{self, agree, count};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::topics::shared::mean_formula;
use num_traits::{Signed, ToPrimitive};

/// The values to go on with, which may be a student's own.
#[derive(Clone)]
pub struct Measures {
    pub order: usize,
    pub defining_length: Ratio,
    pub instances: Ratio,
    pub mean_fitness: Option<Ratio>,
}

impl Schemata {
    /// The fitness of each instance.
    pub fn values(&self, pattern: &Pattern) -> Vec<Ratio> {
        pattern
            .instances(&self.population)
            .into_iter()
            .filter_map(|member| self.fitness.get(member).cloned())
            .collect()
    }

    pub fn ask_population_mean(&self, sheet: &mut Sheet) -> Ratio {
        let (id, formula) = ("population_mean", mean_formula(&self.fitness));
        let mean = sheet.ask(id, Number::Any, ratio::mean(&self.fitness), |q| {
            q.label("Mean of the population")
                .prompt("What is the mean fitness of the whole population?")
                .hint("Everyone counts, whichever schema they match.")
                .hint("Add up the fitness, and divide by the number of individuals.")
                .hint(&formula)
                .admit(Signed::is_positive)
                .mistake(
                    "not-averaged",
                    ratio::sum(&self.fitness),
                    "That is the total. Divide it by the number of individuals.",
                )
        });
        sheet.usually_ask(id);
        sheet.explain(id, || {
            Step::new("Mean of the population")
                .lead("Each schema will be measured against the population as a whole.")
                .formula(format!("mean f = {formula} {}", ratio::equals(&mean)))
                .figure(self.members(None))
        });
        mean
    }

    pub fn ask_measures(&self, sheet: &mut Sheet, pattern: &Pattern) -> Measures {
        Measures {
            order: self.ask_order(sheet, pattern),
            defining_length: self.ask_defining_length(sheet, pattern),
            instances: if self.population.is_empty() { whole(0) } else { self.ask_instances(sheet, pattern) },
            mean_fitness: self.ask_mean_fitness(sheet, pattern),
        }
    }

    fn is_a_length(&self, given: &Ratio) -> bool {
        given.is_integer() && (whole(0)..=whole(self.length())).contains(given)
    }

    fn ask_order(&self, sheet: &mut Sheet, pattern: &Pattern) -> usize {
        let (id, text, order, length) =
            (pattern.id("order"), &pattern.text, pattern.schema.order(), self.length());
        let answer = sheet.ask(&id, Number::Count, whole(order), |q| {
            q.label(format!("Order of {text}"))
                .prompt(format!("What is the order of {text}?"))
                .hint("The order says how specific a schema is.")
                .hint("Count the fixed positions: those that are not wildcards.")
                .hint(format!("{} − {}", count(length, "position"), count(length - order, "wildcard")))
                .admit(|given| self.is_a_length(given))
                .mistake(
                    "counted-wildcards",
                    whole(length - order),
                    "That counts the wildcards. Count the fixed positions.",
                )
                .mistake(
                    "order-and-length",
                    whole(pattern.schema.defining_length()),
                    "That is the defining length. The order counts the fixed positions.",
                )
                .mistake(
                    "only-ones",
                    whole(text.matches('1').count()),
                    "That counts only the 1s. Any gene that is not a wildcard is fixed.",
                )
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            Step::new(format!("Order of {text}"))
                .formula(format!("o(H) = {order}"))
                .say(format!(
                    "It fixes {} of {length}. Each one is a place where a mutation would break it.",
                    count(order, "position")
                ))
                .figure(self.ruler(pattern, &id, false))
        });
        answer.to_usize().unwrap_or(order)
    }

    fn ask_defining_length(&self, sheet: &mut Sheet, pattern: &Pattern) -> Ratio {
        let (id, text, span) =
            (pattern.id("defining_length"), &pattern.text, pattern.schema.defining_length());
        let fixed = pattern.schema.fixed_positions();
        let formula = fixed.first().map(|first| format!("{} − {}", first + span + 1, first + 1));
        let answer = sheet.ask(&id, Number::Count, whole(span), |q| {
            q.label(format!("Defining length of {text}"))
                .prompt(format!("What is the defining length of {text}?"))
                .hint("Only the two outermost fixed genes matter.")
                .hint("δ(H) = last fixed position − first fixed position")
                .hint(formula.as_deref().unwrap_or("Nothing is fixed, so there is no distance to measure."))
                .admit(|given| self.is_a_length(given))
                .each(fixed.first(), |q, _| {
                    q.mistake(
                        "counted-genes",
                        whole(span + 1),
                        "That counts the genes from the first fixed one to the last. Count the gaps between \
                         them.",
                    )
                })
                .mistake(
                    "order-and-length",
                    whole(fixed.len()),
                    "That is the order. The defining length is a distance.",
                )
                .mistake(
                    "whole-string",
                    whole(self.length() - 1),
                    "That spans the whole string. Wildcards at either end do not count.",
                )
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            Step::new(format!("Defining length of {text}"))
                .formula(format!(
                    "δ(H) = {}{span}",
                    formula.map(|formula| formula + " = ").unwrap_or_default()
                ))
                .say(format!(
                    "Of the {} for a cut, {span} would part its fixed genes.",
                    count(self.length() - 1, "place")
                ))
                .figure(self.ruler(pattern, &id, true))
        });
        answer
    }

    fn ask_instances(&self, sheet: &mut Sheet, pattern: &Pattern) -> Ratio {
        let (id, text, found) = (pattern.id("instances"), &pattern.text, pattern.instances(&self.population));
        let fixed = || pattern.schema.0.iter().enumerate().filter_map(|(at, allele)| Some((at, (*allele)?)));
        let answer = sheet.ask(&id, Number::Count, whole(found.len()), |q| {
            let needs =
                fixed().map(|(at, allele)| format!("{} at position {}", self.spell(&[allele]), at + 1));
            let partial =
                self.population.iter().filter(|genome| fixed().any(|(at, allele)| genome[at] == allele));
            let possible = num_traits::pow(whole(self.alphabet.len()), self.length() - fixed().count());
            q.label(format!("Instances of {text}"))
                .prompt(format!("How many individuals are instances of {text}?"))
                .hint("Ignore the genes under the wildcards.")
                .hint("An instance agrees with the schema at every fixed position.")
                .hint(match pattern.schema.order() {
                    0 => "Nothing is fixed, so every string matches.".into(),
                    _ => format!("Count the strings that have {}.", words::and(needs)),
                })
                .admit(|given| !given.is_negative())
                .each(fixed().next(), |q, _| {
                    q.mistake(
                        "partial-match",
                        whole(partial.clone().count()),
                        "That counts strings that match at some fixed position. All of them must match.",
                    )
                })
                .mistake(
                    "all-strings",
                    possible,
                    "That is how many strings could match. Count only those in the population.",
                )
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            let names = words::and(found.iter().map(|&member| self.spell(&self.population[member])));
            Step::new(format!("Instances of {text}"))
                .formula(format!("m(H) = {}", found.len()))
                .say(match found.len() {
                    0 => "No string has all of its fixed genes.".into(),
                    number => format!("{names} {} all of its fixed genes.", agree(number, "has", "have")),
                })
                .figure(self.members(Some(pattern)))
        });
        answer
    }

    fn ask_mean_fitness(&self, sheet: &mut Sheet, pattern: &Pattern) -> Option<Ratio> {
        let values = Some(self.values(pattern)).filter(|values| !values.is_empty())?;
        let (id, text, total) = (pattern.id("mean_fitness"), &pattern.text, ratio::sum(&values));
        let mean = sheet.ask(&id, Number::Any, ratio::mean(&values), |q| {
            q.label(format!("Mean fitness of {text}"))
                .prompt(format!("What is the mean fitness of {text} in this population?"))
                .uses([pattern.id("instances")])
                .hint("A schema is as fit as its instances are.")
                .hint("f(H) = total fitness of the instances / m(H)")
                .hint(mean_formula(&values))
                .admit(|given| !given.is_negative())
                .mistake(
                    "not-averaged",
                    total.clone(),
                    "That is the total. Divide it by the number of instances.",
                )
                .mistake(
                    "wrong-denominator",
                    &total / whole(self.fitness.len()),
                    "That divides by the size of the population. Divide by the number of instances.",
                )
                .mistake(
                    "whole-population",
                    ratio::mean(&self.fitness),
                    "That is the mean of everyone. Only the instances count.",
                )
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            Step::new(format!("Mean fitness of {text}"))
                .formula(format!("f(H) = {} {}", mean_formula(&values), ratio::equals(&mean)))
                .say(match mean.cmp(&ratio::mean(&self.fitness)) {
                    std::cmp::Ordering::Greater => {
                        "That is above the population's mean, so selection will spread it."
                    }
                    std::cmp::Ordering::Equal => {
                        "That is the population's mean, so selection is neutral about it."
                    }
                    std::cmp::Ordering::Less => {
                        "That is below the population's mean, so selection will thin it out."
                    }
                })
                .figure(self.members(Some(pattern)))
        });
        Some(mean)
    }
}
