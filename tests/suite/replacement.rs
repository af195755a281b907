//! The replacement policies, against sorting by hand.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::{Ratio, whole};
use evotutor::base::words::join;
use evotutor::lesson::{Answers, Depth, Value};

#[test]
fn the_means_of_unlike_fractions_are_exact() {
    for seed in 0..20 {
        let dice = &mut Dice::new(seed);
        let mut fitness: Vec<Ratio> =
            (0..14).map(|_| whole(dice.within(-9..=9)) / whole(dice.within(1..=12))).collect();
        let group = |members: std::ops::Range<usize>| {
            join(members.map(|member| format!("I{member} = '{}'", fitness[member])), "\n")
        };
        let file = format!(
            "kind = 'replacement'\nelites = 2\n[parents]\n{}\n[offspring]\n{}",
            group(0..6),
            group(6..14)
        );
        let lesson = load(&file).lesson(Depth::Results, &Answers::new());
        let expect = |id: &str, kept: &[Ratio]| {
            assert!(
                lesson.results[id].value == Value::Exact(kept.iter().sum::<Ratio>() / whole(6)),
                "{id}\n{file}"
            );
        };
        fitness[..6].sort();
        fitness[6..].sort();
        expect("next_mean.elitism", &[&fitness[4..6], &fitness[10..]].concat());
        fitness.sort();
        expect("next_mean.pool", &fitness[8..]);
    }
}

#[test]
fn a_policy_may_be_named_with_a_capital_and_there_is_a_limit_to_them() {
    let file = "kind = 'replacement'\nparents = { A = 1, B = 2 }\noffspring = { C = 0 }\n[policies]\n";
    assert_eq!(results(&format!("{file}Elitism = {{ elites = 1 }}"))["next_mean.Elitism"], 1);
    let many = join((0..13).map(|number| format!("p{number} = 'pool'")), "\n");
    assert!(refusal(&format!("{file}{many}")).contains("13 policies"));
}
