//! Random `schema` problems, and variants of a given one.

use super::Schemata;
use crate::base::dice::Dice;
use crate::base::ratio::{Ratio, exact, whole};
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::search::Genome;
use crate::topics::shared::numbers_like;
use crate::topics::variant::Difficulty;

type Rule = fn(&[u32]) -> Ratio;

/// The usual fitness functions on bits: the number of ones, the value x, and x².
const RULES: [Rule; 3] = [|bits| whole(bits.iter().sum::<u32>()), value, |bits| value(bits).pow(2)];

fn value(bits: &[u32]) -> Ratio {
    bits.iter().fold(whole(0), |value, &bit| value * whole(2) + whole(bit))
}

fn random(length: usize, alleles: usize, dice: &mut Dice) -> Genome {
    (0..length).map(|_| dice.below(alleles) as u32).collect()
}

pub fn draft(dice: &mut Dice, difficulty: Difficulty, _: usize) -> String {
    let (length, size) =
        (difficulty.pick(5, 6, 6 + 3 * dice.below(2)), difficulty.pick(4, 4 + dice.below(2), 6));
    let population: Vec<Genome> = (0..size).map(|_| random(length, 2, dice)).collect();
    let schema = |index: usize| {
        let order = 2 + dice.below(difficulty.pick(1, 1 + index, 2));
        let (model, fixed) = (dice.pick(&population), dice.distinct(length, order));
        let sign = |at: usize| if fixed.contains(&at) { model[at].to_string() } else { "*".into() };
        format!("\"{}\"", join((0..length).map(sign), ""))
    };
    let schemata = join((0..difficulty.pick(1, 2, 3)).map(schema), ", ");
    let fitness =
        join(dice.distinct(difficulty.pick(10, 20, 30), size).into_iter().map(|value| value + 1), ", ");
    let population = join(population.iter().map(|genome| format!("\"{}\"", join(genome, ""))), ", ");
    let crossover =
        dice.pick(difficulty.pick(&["0.5", "0.8"][..], &["0.5", "0.6", "0.8", "1"], &["0.6", "0.7", "0.9"]));
    let mutation = dice.pick(difficulty.pick(&["0"][..], &["0.05", "0.1"], &["0.01", "0.02", "0.05"]));
    format!(
        "\nschemata = [{schemata}]  # * matches any gene\n\n# Without these, only the order and the \
         defining length are asked.\npopulation = [{population}]\nfitness = [{fitness}]\n\ncrossover_rate = \
         {crossover}  # one-point, for each pair\nmutation_rate = {mutation}  # for each gene\n"
    )
}

/// Other strings and their fitness; or, with no population, other schemata of the same order.
pub fn vary(problem: &Schemata, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let mut edits = vec![];
    if problem.population.is_empty() {
        for (index, pattern) in
            problem.patterns.iter().enumerate().filter(|(_, pattern)| !wording.contains(&pattern.text))
        {
            let mut signs: Vec<char> = pattern.text.chars().collect();
            dice.shuffle(&mut signs);
            edits.push(Edit::set(key!["schemata", index], String::from_iter(signs)));
        }
        return edits;
    }
    let fresh = |genome: &Genome| match wording.contains(&problem.spell(genome)) {
        true => genome.clone(),
        false => random(genome.len(), problem.alphabet.len(), dice),
    };
    let population: Vec<Genome> = problem.population.iter().map(fresh).collect();
    let scores =
        |rule: &Rule, population: &[Genome]| population.iter().map(|genome| rule(genome)).collect::<Vec<_>>();
    let fitness = match RULES.iter().find(|rule| scores(rule, &problem.population) == problem.fitness) {
        Some(rule) => scores(rule, &population),
        None => numbers_like(&problem.fitness, dice),
    };
    edits.push(Edit::set(
        key!["population"],
        edit::list(population.iter().map(|genome| problem.spell(genome))),
    ));
    let numbers = fitness.iter().map(|value| edit::number(&exact(value)));
    edits.extend((!fitness.is_empty()).then(|| Edit::set(key!["fitness"], edit::list(numbers))));
    edits
}
