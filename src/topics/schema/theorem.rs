//! The schema theorem, one factor at a time.

use super::measures::Measures;
use super::{Pattern, Schemata};
use crate::base::ratio::{self, Ratio, decimal, exact, share, whole};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::search::schema::survival;
use crate::topics::shared::tidy::{Tidy, term};
use num_traits::Zero;

/// Why selection, crossover and mutation have the terms that they do.
const REASONS: [&str; 3] = [
    "Each instance expects its fitness over the mean in copies, so a fitter schema gets more.",
    "A cut in any of the δ gaps between its first and last fixed gene is counted as fatal.",
    "Every one of its fixed genes must escape, so the chances multiply.",
];

const THEOREM: &str = "m · f(H)/mean f · (1 − pc·δ/(l − 1)) · (1 − pm)^o";
/// Each factor and then their product: its result, its name and its formula.
const TERMS: [(&str, &str, &str); 4] = [
    ("after_selection", "copies selected", "m · f(H)/mean f"),
    ("crossover_survival", "× safe from crossover", "1 − pc·δ/(l − 1)"),
    ("mutation_survival", "× safe from mutation", "(1 − pm)^o"),
    ("expected_next", "= expected, at least", ""),
];

pub struct Forecast<'a> {
    pub pattern: &'a Pattern,
    pub measures: Measures,
    pub bound: Ratio,
}

impl Schemata {
    /// The factors are questions of their own only where `asks_terms`.
    pub fn ask_theorem<'a>(
        &self,
        sheet: &mut Sheet,
        pattern: &'a Pattern,
        measures: Measures,
        mean: &Ratio,
        asks_terms: bool,
    ) -> Forecast<'a> {
        let ids = TERMS.map(|(quantity, ..)| pattern.id(quantity));
        let Measures { order, defining_length, instances, mean_fitness } = &measures;
        let (text, length, crossing, mutating) =
            (&pattern.text, self.length(), &self.crossover_rate, &self.mutation_rate);
        let [uncut, unmutated] = survival(defining_length, *order, length, crossing, mutating);
        // What two other forms of the theorem give.
        let (over_genes, linear) =
            (whole(1) - crossing * defining_length * share(1, length), whole(1) - mutating * whole(*order));
        let over_genes_feedback =
            "That divides δ by l, as some books do. Here it is l − 1, the number of places to cut.";
        let linear_feedback = "That takes 1 − o·pm, an approximation in some books. Here it is (1 − pm)^o.";
        let formulas = [
            mean_fitness
                .as_ref()
                .map_or("0".into(), |own| format!("{instances} × {} / {}", factor(own), factor(mean))),
            format!("1 − {} × {defining_length}/{}", exact(crossing), length.max(2) - 1),
            format!("(1 − {})^{order}", exact(mutating)),
        ];
        let advantage = mean_fitness.as_ref().map_or(whole(0), |own| own / mean);
        let selected = sheet.ask(&ids[0], Tidy(Number::Any), instances * &advantage, |q| {
            q.label(format!("Selected copies of {text}"))
                .prompt(format!("How many instances of {text} are expected among the parents?"))
                .uses([pattern.id("instances"), "population_mean".into()])
                .uses(mean_fitness.iter().map(|_| pattern.id("mean_fitness")))
                .hint("The wheel copies an individual of average fitness once.")
                .hint(TERMS[0].2)
                .hint(&formulas[0])
                .mistake(
                    "no-count",
                    advantage.clone(),
                    "That is for one instance. Multiply by how many there are.",
                )
                .mistake(
                    "divided-by-total",
                    instances * &advantage / whole(self.population.len()),
                    "That divides by the total fitness, and so is for one spin. Divide by the mean.",
                )
        });
        let uncut = sheet.ask(&ids[1], Tidy(Number::Share), uncut.clone(), |q| {
            q.label(format!("Survival of {text} under crossover"))
                .prompt(format!("What is the chance that no cut falls inside {text}?"))
                .uses([pattern.id("defining_length")])
                .hint(
                    "It is at risk only if crossover happens and the cut lies between its outermost fixed \
                     genes.",
                )
                .hint(TERMS[1].2)
                .hint(&formulas[1])
                .mistake(OTHER_CONVENTION, over_genes.clone(), over_genes_feedback)
                .mistake(
                    "complement",
                    whole(1) - &uncut,
                    "That is the chance that it is cut. Take it from 1.",
                )
                .mistake(
                    "no-rate",
                    whole(1) - defining_length * share(1, length.max(2) - 1),
                    "That crosses every pair. Multiply the risk by pc.",
                )
        });
        let unmutated = sheet.ask(&ids[2], Tidy(Number::Share), unmutated.clone(), |q| {
            q.label(format!("Survival of {text} under mutation"))
                .prompt(format!("What is the chance that mutation leaves an instance of {text} intact?"))
                .uses([pattern.id("order")])
                .hint("Every fixed gene must escape. The others may change freely.")
                .hint(TERMS[2].2)
                .hint(&formulas[2])
                .mistake(OTHER_CONVENTION, linear.clone(), linear_feedback)
                .mistake(
                    "complement",
                    whole(1) - &unmutated,
                    "That is the chance that it is broken. Take it from 1.",
                )
                .mistake(
                    "every-gene",
                    num_traits::pow(whole(1) - mutating, length),
                    "That protects every gene. Only the fixed ones matter.",
                )
        });
        let bound = sheet.ask(&ids[3], Tidy(Number::Any), &selected * &uncut * &unmutated, |q| {
            q.label(format!("Expected instances of {text}"))
                .prompt(format!("By the theorem, at least how many instances of {text} are expected next?"))
                .uses(&ids[..3])
                .hint("An instance must be selected, and then survive both operators.")
                .hint(THEOREM)
                .hint(format!("{} × ({}) × {}", formulas[0], formulas[1], formulas[2]))
                .mistake(OTHER_CONVENTION, &selected * &over_genes * &unmutated, over_genes_feedback)
                .mistake(OTHER_CONVENTION, &selected * &uncut * &linear, linear_feedback)
                .mistake(
                    OTHER_CONVENTION,
                    &selected * (&uncut + &linear - whole(1)),
                    "That subtracts both risks from 1, an approximation in some books. Here the two chances \
                     are multiplied.",
                )
                .mistake("no-crossover", &selected * &unmutated, "That leaves out the risk from crossover.")
                .mistake("no-mutation", &selected * &uncut, "That leaves out the risk from mutation.")
                .mistake(
                    "selection-only",
                    selected.clone(),
                    "That is after selection alone. Crossover and mutation can still break it.",
                )
                .mistake(
                    "no-count",
                    &advantage * &uncut * &unmutated,
                    "That is for one instance. Multiply by how many there are.",
                )
        });
        let is_worth_asking =
            [asks_terms, asks_terms && !crossing.is_zero(), asks_terms && !mutating.is_zero(), true];
        let values = [selected, uncut, unmutated, bound.clone()];
        for (index, id) in ids.iter().enumerate() {
            if is_worth_asking[index] {
                sheet.usually_ask(id);
            }
            sheet.explain(id, || {
                let (heading, lead) = match index {
                    0 => ("Selection", "The wheel is spun once for each place in the population.".into()),
                    1 => (
                        "Crossover",
                        format!(
                            "A pair is crossed with chance pc = {}, at one of the gaps between its l = \
                             {length} genes.",
                            exact(crossing)
                        ),
                    ),
                    2 => (
                        "Mutation",
                        format!("Each gene mutates by itself with chance pm = {}.", exact(mutating)),
                    ),
                    _ => (
                        "The bound",
                        format!("The GA uses {}, on strings of length l = {length}.", self.rates()),
                    ),
                };
                let product = || crate::base::words::join(values[..3].iter().map(term), " × ");
                let formula = formulas.get(index).cloned().unwrap_or_else(product);
                Step::new(format!("{heading} for {text}"))
                    .lead(lead)
                    .formula(format!("{formula} {}", ratio::equals(&values[index])))
                    .say(REASONS.get(index).map_or_else(|| verdict(instances, &bound), ToString::to_string))
                    .figure(facts(pattern, &measures, mean))
                    .figure(terms(&ids, &values, index))
            });
        }
        Forecast { pattern, measures, bound }
    }

    pub fn summary(&self, forecasts: &[Forecast]) -> Step {
        let step = Step::new("What to remember");
        if forecasts.is_empty() {
            return step
                .point(
                    "The order counts the fixed genes: the higher it is, the easier mutation breaks the \
                     schema.",
                )
                .point("The defining length spans them: the longer it is, the easier crossover does.")
                .figure(self.overview());
        }
        let row = |Forecast { pattern, measures, bound }: &Forecast| {
            let role = if *bound > measures.instances { Role::Good } else { Role::Plain };
            let mean = measures.mean_fitness.as_ref().map_or("–".into(), decimal);
            let numbers = [
                measures.order.to_string(),
                exact(&measures.defining_length),
                mean,
                exact(&measures.instances),
            ];
            Row::new(
                std::iter::once(pattern.text.clone())
                    .chain(numbers)
                    .map(Cell::from)
                    .chain([Cell::new(decimal(bound), role)]),
            )
        };
        let table =
            Table::new(["schema", "order", "δ", "f(H)", "now", "next, at least"], forecasts.iter().map(row));
        step.formula(format!("expected next >= {THEOREM}"))
            .point(
                "Short, low-order schemata of above-average fitness multiply: these are the building blocks.",
            )
            .point(
                "It is a bound on an average, for one generation. It does not promise that the GA finds the \
                 optimum.",
            )
            .figure(Figure::new(
                format!("Schemata, where mean f = {}", decimal(&ratio::mean(&self.fitness))),
                table,
            ))
    }
}

/// A number that can stand beside a division sign.
fn factor(number: &Ratio) -> String {
    Some(term(number)).filter(|written| !written.contains('/')).unwrap_or_else(|| format!("({number})"))
}

fn verdict(now: &Ratio, bound: &Ratio) -> String {
    match bound.cmp(now) {
        _ if now.is_zero() => "With no instance to copy, the theorem promises nothing.".into(),
        std::cmp::Ordering::Greater => {
            format!("That is more than the {now} there now, so it is expected to spread.")
        }
        std::cmp::Ordering::Equal => {
            "That is as many as there are now, so it is expected to hold its own.".into()
        }
        std::cmp::Ordering::Less => {
            format!("That is fewer than the {now} there now, so the theorem promises no growth.")
        }
    }
}

fn facts(pattern: &Pattern, measures: &Measures, mean: &Ratio) -> Figure {
    let row =
        |name: &str, value: &Ratio, id: &str| Row::new([name.into(), Cell::from(decimal(value)).after(id)]);
    let own = measures.mean_fitness.iter().map(|own| row("f(H)", own, &pattern.id("mean_fitness")));
    let rows = std::iter::once(row("m", &measures.instances, &pattern.id("instances"))).chain(own).chain([
        row("mean f", mean, "population_mean"),
        row("δ", &measures.defining_length, &pattern.id("defining_length")),
        row("o", &whole(measures.order), &pattern.id("order")),
    ]);
    Figure::new(format!("H = {}", pattern.text), Table::bare(rows))
}

fn terms(ids: &[String; 4], values: &[Ratio; 4], focus: usize) -> Figure {
    let row = |(index, (_, name, formula)): (usize, (&str, &str, &str))| {
        let value = Cell::new(decimal(&values[index]), if index == focus { Role::New } else { Role::Plain });
        let formula = Cell::new(formula, Role::Muted).until(&ids[index], "");
        Row::new([name.into(), value.after(&ids[index]), formula]).focus(index == focus)
    };
    Figure::new("The theorem", Table::bare(TERMS.into_iter().enumerate().map(row)))
}
