//! The stated probabilities of selection, against sampling and against counting every case.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::{self, Ratio, share, whole};
use evotutor::lesson::Verdict;
use evotutor::search::Goal;
use evotutor::search::selection::{Method, Selection, winner};
use evotutor::search::takeover::{copies, takeover};

fn rule(method: Method) -> Selection<Ratio> {
    let (pressure, top, share) = (share(8, 5), share(3, 10), share(4, 5));
    Selection { method, pressure, base: None, size: 3, with_replacement: true, top, share }
}

fn exercise(keys: &str) -> String {
    format!("kind = 'selection'\nfitness = {{ A = 2, B = 5, C = 3 }}\n{keys}\n")
}

#[test]
fn sampled_frequencies_match_the_stated_probabilities() {
    const ROUNDS: usize = 4000;
    let others = [
        Selection { base: Some(share(3, 5)), ..rule(Method::ExponentialRanking) },
        Selection { with_replacement: false, ..rule(Method::Tournament) },
    ];
    for rule in Method::ALL.iter().map(|&method| rule(method)).chain(others) {
        for (values, goal) in
            [([3, 9, 1, 6, 14], Goal::Max), ([3, 9, 1, 6, 14], Goal::Min), ([7, -2, 7, 0, 4], Goal::Max)]
        {
            let (sampler, mut dice, mut seen) = (rule.map(ratio::float), Dice::new(11), [0; 5]);
            for _ in 0..ROUNDS {
                let round = copies(&sampler, &values.map(f64::from), goal, 5, &mut dice);
                seen.iter_mut().zip(round).for_each(|(total, copies)| *total += copies);
            }
            let picks = (5 * ROUNDS) as f64;
            for (stated, seen) in
                rule.probabilities(&values.map(whole), goal).iter().map(ratio::float).zip(seen)
            {
                let error = (stated * (1.0 - stated) / picks).sqrt();
                assert!(
                    (seen as f64 / picks - stated).abs() <= 4.0 * error,
                    "{rule:?} on {values:?}: {seen} for {stated}"
                );
            }
        }
    }
}

#[test]
fn tournament_probabilities_match_a_count_of_every_tournament() {
    let fitness = [4, 11, 2, 8, 6].map(whole);
    for (size, with_replacement) in (1..=5).flat_map(|size| [(size, true), (size, false)]) {
        for goal in [Goal::Max, Goal::Min] {
            let mut wins = [0; 5];
            for code in 0..5_usize.pow(size) {
                let members: Vec<usize> = (0..size).map(|place| code / 5_usize.pow(place) % 5).collect();
                if with_replacement || (1..members.len()).all(|at| !members[..at].contains(&members[at])) {
                    wins[winner(&members, &fitness, goal)] += 1;
                }
            }
            let rule = Selection { size: size as usize, with_replacement, ..rule(Method::Tournament) };
            assert_eq!(rule.probabilities(&fitness, goal), wins.map(|won| share(won, wins.iter().sum())));
        }
    }
}

#[test]
fn sus_gives_the_expected_count_rounded_down_or_up() {
    let (rule, fitness, mut dice) =
        (rule(Method::Sus).map(ratio::float), [7.0, 18.0, 2.0, 10.0, 3.0], Dice::new(3));
    for _ in 0..500 {
        for (copies, value) in copies(&rule, &fitness, Goal::Max, 7, &mut dice).into_iter().zip(fitness) {
            assert!((copies as f64 - value / 40.0 * 7.0).abs() < 1.0);
        }
    }
}

#[test]
fn larger_tournaments_take_over_sooner() {
    let fitness: Vec<f64> = (0..20).map(f64::from).collect();
    let shares = [1, 2, 5].map(|size| {
        let rule = Selection { size, ..rule(Method::Tournament) }.map(ratio::float);
        takeover(&rule, &fitness, Goal::Max, 3, 200, &mut Dice::new(5)).shares
    });
    assert!(shares.iter().all(|shares| shares[0] == 0.05));
    assert!(shares[0][3] < 0.1 && shares[1][3] > 0.2 && shares[2][3] > 0.8, "{shares:?}");
}

#[test]
fn a_wrong_total_is_followed_through_to_the_parents() {
    let answers =
        [("total_weight", "20"), ("probability.A", "0.1"), ("expected_count.A", "0.2"), ("selected", "B C")];
    let marks = mark(&load(&exercise("draws = [0.15, 0.4]")), &answers);
    let verdicts: Vec<Verdict> = marks.values().map(|mark| mark.verdict).collect();
    assert_eq!(verdicts[0], Verdict::Wrong);
    assert_eq!(verdicts[1..], [Verdict::FollowThrough; 3]);
}

#[test]
fn a_tied_tournament_may_go_either_way() {
    let tied = load("kind = 'selection'\nfitness = { A = 4, B = 4, C = 1 }\ntournaments = ['B A', 'C B']\n");
    for (answer, verdict) in [("A B", Verdict::Correct), ("B B", Verdict::Correct), ("A A", Verdict::Wrong)] {
        assert_eq!(mark(&tied, &[("selected", answer)])["selected"].verdict, verdict);
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (keys, cause) in [
        ("draws = [0.2, 1]", "not on the wheel"),
        ("method = 'sus'\ndraws = [0.5]", "below 1/3"),
        ("method = 'rulette'", "did you mean `roulette`"),
        ("pressure = 3", "from 1 to 2"),
        ("tournaments = [['A', 'Z']]", "`Z` has no fitness"),
        ("size = 3\ntournaments = [['A', 'B']]", "of size 2, and not 3"),
        ("with_replacement = false\ntournaments = [['A', 'A']]", "twice"),
        ("count = 0", "`count` is 0"),
    ] {
        let message = refusal(&exercise(keys));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn probabilities_add_up_to_one_at_the_ends_of_every_setting() {
    let ends = [
        "top = 1",
        "top = 0.7",
        "top = 0",
        "share = 0",
        "share = 1",
        "pressure = 1",
        "pressure = 2",
        "base = 0",
        "base = 1",
        "size = 1",
        "size = 3\nwith_replacement = false",
    ];
    for keys in ends {
        let found = results(&exercise(keys));
        let total: f64 =
            ["A", "B", "C"].iter().map(|name| found[format!("probability.{name}")].as_f64().unwrap()).sum();
        assert!((total - 1.0).abs() < 1e-9, "{keys}: {total}");
    }
}

#[test]
fn overselection_of_nobody_favours_nobody() {
    let solved = results("kind = 'selection'\nfitness = { A = 1, B = 9 }\ntop = 0");
    assert_eq!(solved["probability.B"], 0.5);
}

#[test]
fn a_tournament_is_read_as_the_lesson_writes_it() {
    let solved =
        results("kind = 'selection'\nfitness = { A = 1, B = 3, C = 2 }\ntournaments = ['A v B', 'C vs. A']");
    assert_eq!(solved["selected"], serde_json::json!(["B", "C"]));
}

#[test]
fn draws_that_fall_short_of_the_count_are_pointed_out() {
    let file = "kind = 'selection'\nfitness = { A = 1, B = 3 }\ndraws = [0.1, 0.5]\ncount = 4";
    Desk::open(evotutor::tui::Mode::Present, file).shows("the luck of 2 picks, but");
}

#[test]
fn a_mistake_is_named_in_a_large_population() {
    let fitness: String = (1..=60).map(|number| format!("I{number} = {number}\n")).collect();
    let marks =
        mark(&load(&format!("kind = 'selection'\n[fitness]\n{fitness}")), &[("probability.I30", "30/60")]);
    assert_eq!(marks[0].mistake, Some("divided-by-best"));
}

#[test]
fn a_base_whose_powers_would_be_huge_is_refused() {
    let fitness: String = (0..200).map(|number| format!("fitness.I{number} = {number}\n")).collect();
    assert!(
        refusal(&format!("kind = 'selection'\nbase = 0.987654321\n{fitness}")).contains("too many digits")
    );
}
