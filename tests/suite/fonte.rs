use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::{Ratio, float, share, sum, whole};
use evotutor::lesson::Verdict;
use evotutor::testing::amount::Amount;
use evotutor::testing::fonte::{Bisection, Election, Settings};
use num_traits::{Signed, Zero};
use serde_json::json;

const SMALL: &str = "kind = 'fonte'\ncommits = 'c1 c2 c3 c4'\nculprit = 'c3'\nsuspiciousness = { S1 = 0.9, S2 = 0.5 }\n\
    history = { S1 = 'c1 c3', S2 = 'c2 c3 c4' }\n";

fn verdicts(text: &str, answers: &[(&str, &str)]) -> Vec<Verdict> {
    mark(&load(text), answers).values().map(|mark| mark.verdict).collect()
}

/// Weighted bisection as it is defined: every split is tried, in exact fractions.
fn bisect(scores: &[Ratio], culprit: usize) -> Vec<usize> {
    let listed: Vec<usize> = (0..scores.len()).rev().filter(|&commit| scores[commit].is_positive()).collect();
    let weight = |places: std::ops::Range<usize>| sum(listed[places].iter().map(|&commit| &scores[commit]));
    let (mut bad, mut good, mut tested) = (0, listed.len(), vec![]);
    while let Some(place) =
        (bad + 1..good).min_by_key(|&place| (weight(bad..place) - weight(place..good)).abs())
    {
        tested.push(listed[place]);
        if listed[place] >= culprit { bad = place } else { good = place }
    }
    tested
}

#[test]
fn scores_and_bisection_agree_with_the_definitions_in_exact_fractions() {
    let mut dice = Dice::new(7);
    for round in 0..300 {
        // The long histories overflow the fractions, and so are worked in floats.
        let commits = 1 + dice.below(if round % 15 == 0 { 70 } else { 9 });
        let tenths: Vec<usize> = (0..1 + dice.below(6)).map(|_| 1 + dice.below(4)).collect();
        let history = |_| (0..commits).rev().filter(|_| dice.chance(0.7)).collect();
        let histories: Vec<Vec<usize>> = tenths.iter().map(history).collect();
        let is_style_only: Vec<bool> = (0..commits).map(|_| dice.chance(0.15)).collect();
        let (alpha, decay) = (dice.chance(0.5), share(dice.below(4), 10));
        let score = |commit: usize| {
            let mut total = Ratio::zero();
            for (own, history) in tenths.iter().zip(&histories) {
                if history.contains(&commit) && !is_style_only[commit] {
                    let rank = tenths.iter().filter(|other| *other >= own).count();
                    let depth =
                        history.iter().filter(|&&other| other > commit && !is_style_only[other]).count();
                    total += share(if alpha { *own } else { 10 }, 10 * rank)
                        * (whole(1) - &decay).pow(depth as i32);
                }
            }
            total
        };
        let expected: Vec<Ratio> = (0..commits).map(score).collect();
        let suspiciousness = tenths.iter().map(|&own| Amount::from(&share(own, 10))).collect();
        let settings = Settings { alpha, decay: Amount::from(&decay), ..Settings::default() };
        let scores = Election { suspiciousness, histories, is_style_only }.scores(&settings);
        for (score, expected) in scores.iter().zip(&expected) {
            assert!(
                score
                    .ratio()
                    .map_or((score.float() - float(expected)).abs() < 1e-12, |exact| exact == *expected)
            );
        }
        let culprit = dice.below(commits);
        let (mut weighted, mut standard) = (Bisection::weighted(&scores), Bisection::standard(commits));
        assert_eq!(weighted.finish(culprit), bisect(&expected, culprit));
        assert_eq!(weighted.blamed() == Some(culprit), expected[culprit].is_positive());
        assert!(standard.finish(culprit).len() <= commits.next_power_of_two().ilog2() as usize);
        assert_eq!(standard.blamed(), Some(culprit));
    }
}

#[test]
fn a_commit_stays_a_suspect_however_deep_it_lies() {
    let election = Election {
        suspiciousness: [Amount::ONE].into_iter().collect(),
        histories: vec![(0..2000).rev().collect()],
        is_style_only: vec![false; 2000],
    };
    let scores = election.scores(&Settings { decay: Amount::from(&share(9, 10)), ..Settings::default() });
    assert!(scores.iter().all(|score| score.is_positive()));
}

#[test]
fn the_baselines_use_suspiciousness() {
    assert_eq!(results(&format!("{SMALL}voting = 'score'"))["score.c3"], 1.35);
    let highest = results(&format!("{SMALL}aggregate = 'max'"));
    assert_eq!(
        [&highest["score.c1"], &highest["score.c2"], &highest["rank.c3"]],
        [&json!(0.9), &json!(0.5), &json!(2)]
    );
}

#[test]
fn the_bundled_exercises_make_their_points() {
    let text = |id: &str| source(id).text().to_string();
    assert_eq!(results("formatter-in-the-way")["rank.coupons"], 1);
    assert_eq!(results(&text("formatter-in-the-way").replace("style_only", "# "))["rank.format"], 1);
    assert_eq!(results("tied-voters")["rank.c3"], 1);
    assert_eq!(results(&text("tied-voters").replace("\"dense\"", "\"max\""))["rank.c5"], 1);
    assert_eq!(results("max-baseline")["rank.c5"], 4);
    let tests = |id: &str| {
        ["standard_bisection", "weighted_bisection"].map(|way| results(id)[way].as_array().unwrap().len())
    };
    assert_eq!((tests("bisection-race"), tests("misleading-scores")), ([3, 2], [3, 5]));
}

#[test]
fn either_side_of_a_tied_split_is_right_and_is_gone_on_with() {
    let tied = "kind = 'fonte'\ncommits = 'a b c'\nscores = { a = 1, b = 1, c = 1 }\nculprit = 'a'";
    assert_eq!(results(tied)["weighted_bisection"], json!(["b", "a"]));
    assert_eq!(verdicts(tied, &[("weighted_bisection", "a")]), [Verdict::Correct]);
    assert_eq!(verdicts(tied, &[("weighted_bisection", "b")]), [Verdict::Wrong]);
    assert_eq!(verdicts(tied, &[("next_commit.1", "a"), ("weighted_bisection", "a")]), [Verdict::Correct; 2]);
}

#[test]
fn a_wrong_vote_is_followed_through_to_the_rank() {
    let answers = [("vote.S2", "2"), ("score.c2", "1.62"), ("rank.c2", "3")];
    assert_eq!(verdicts(SMALL, &answers), [Verdict::Wrong, Verdict::FollowThrough, Verdict::FollowThrough]);
}

#[test]
fn a_culprit_outside_the_search_space_is_said_to_be_missed() {
    let text = format!("{SMALL}style_only = 'c3'");
    assert_eq!(results(&text)["reciprocal_rank"], 0);
    Desk::open(evotutor::tui::Mode::Present, &text).until("Right", "c3 scores 0, so it was never a suspect");
}

#[test]
fn ranks_alone_give_mrr_and_accuracy() {
    let results = results("kind = 'fonte'\nranks = [1, 2, 4, 40]\nask = ['accuracy.40']");
    assert_eq!(results["mrr"], 0.44375);
    assert_eq!(
        [1, 3, 4, 40].map(|top| results[format!("accuracy.{top}")].as_f64().unwrap()),
        [0.25, 0.5, 0.75, 1.0]
    );
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    for (text, cause) in [
        (SMALL.replace("'c1 c3'", "'c1 c9'"), "no commit `c9`"),
        (SMALL.replace("{ S1 = 'c1", "{ S7 = 'c1"), "`S7` has a history"),
        (SMALL.replace("c2 c3 c4'\nculprit", "c1 c3 c4'\nculprit"), "`c1` is used twice"),
        (format!("{SMALL}alpha = 0.5"), "neither 0 nor 1"),
        (format!("{SMALL}decay = 10"), "between 0 and 1"),
        (format!("{SMALL}scores = {{ c1 = 1 }}"), "both `suspiciousness` and `scores`"),
        ("kind = 'fonte'\nranks = [1, 0]".into(), "`0` is not a rank"),
    ] {
        assert!(refusal(&text).contains(cause), "{cause}");
    }
}

#[test]
fn a_history_may_be_a_range() {
    assert_eq!(results(&SMALL.replace("S2 = 'c2 c3 c4'", "S2 = 'c2-c4'")), results(SMALL));
}

#[test]
fn thousands_of_votes_keep_their_sums_and_their_ties() {
    let histories = (0..3000).map(|voter| vec![2 + voter % 2, voter % 2]).collect();
    let election = Election {
        suspiciousness: (0..3000).map(|_| Amount::ONE).collect(),
        histories,
        is_style_only: vec![false; 4],
    };
    let scores = election.scores(&Settings::default());
    assert!((scores[0].float() - 0.45).abs() < 1e-12 && (scores[3].float() - 0.5).abs() < 1e-12);
    assert_eq!([0, 1, 2, 3].map(|commit| scores.rank(commit)), [4, 4, 2, 2]);
}
