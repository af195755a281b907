//! The schema theorem, against the GA that it describes.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::lesson::Verdict;
use evotutor::search::schema::{Schema, sample_generations};

const STRINGS: [&str; 5] = ["11010", "01001", "11101", "00110", "10010"];

fn exercise(schema: &str, keys: &str) -> String {
    format!("kind = 'schema'\nschemata = ['{schema}']\npopulation = {STRINGS:?}\n{keys}\n")
}

/// The bound, and the mean number of instances among the GA's children.
fn bound_and_mean(text: &str, crossover: f64, mutation: f64) -> (f64, f64) {
    const ROUNDS: usize = 5000;
    let fitness = [9.0, 2.0, 7.0, 3.0, 4.0];
    let keys = format!("fitness = {fitness:?}\ncrossover_rate = {crossover}\nmutation_rate = {mutation}");
    let bound = results(&exercise(text, &keys))[format!("expected_next.{text}")].as_f64().unwrap();
    let schema = Schema(text.chars().map(|sign| sign.to_digit(2)).collect());
    let population = STRINGS.map(|string| string.chars().filter_map(|bit| bit.to_digit(2)).collect());
    let generations = sample_generations(&population, &fitness, crossover, mutation, Dice::new(7));
    let children =
        generations.take(ROUNDS).flat_map(|mut generation| generation.pool.split_off(generation.parents));
    (bound, children.filter(|child| schema.matches(&child.genome)).count() as f64 / ROUNDS as f64)
}

#[test]
fn the_ga_keeps_to_the_bound_and_meets_it_where_nothing_is_disrupted() {
    for text in ["11***", "1***0", "*1*0*", "0****", "*****"] {
        let (bound, mean) = bound_and_mean(text, 0.8, 0.05);
        assert!(mean > bound - 0.05, "{text}: {mean} is below {bound}");
        let (bound, mean) = bound_and_mean(text, 0.0, 0.0);
        assert!((mean - bound).abs() < 0.05, "{text}: {mean} is not {bound}");
    }
}

#[test]
fn a_wrong_defining_length_is_followed_through_to_the_bound() {
    let exercise = load(&exercise("11***", "fitness = [9, 2, 7, 3, 4]"));
    let marks = mark(&exercise, &[("defining_length.11***", "2"), ("expected_next.11***", "1.6")]);
    assert_eq!(marks["defining_length.11***"].mistake, Some("counted-genes"));
    assert_eq!(marks["expected_next.11***"].verdict, Verdict::FollowThrough);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (schema, keys, cause) in [
        ("1**", "", "has 5 genes"),
        ("", "", "0 genes"),
        ("1XX0X", "", "looks like a wildcard"),
        ("1****", "fitness = [1, 2]", "one fitness for each string"),
        ("1****", "fitness = [1, 2, -3, 4, 5]", "negative"),
        ("1****", "fitness = [0, 0, 0, 0, 0]", "every fitness is 0"),
        ("1****", "mutation_rate = 2", "from 0 to 1"),
    ] {
        let message = refusal(&exercise(schema, keys));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_printed_star_is_a_wildcard() {
    assert_eq!(results(&exercise("1\u{a0}∗ ∗ 1 ∗", "")), results(&exercise("1**1*", "")));
}
