use crate::support::*;
use evotutor::base::bits::BitMatrix;
use evotutor::base::dice::Dice;
use evotutor::lesson::Verdict;
use evotutor::testing::localisation::{Formula, spectra};
use serde_json::json;

const SMALL: &str = "kind = 'localisation'\nfailing = ['T1']\nfaulty = 'S2'\n\
    coverage = { T1 = ['S1', 'S2', 'S3'], T2 = ['S1', 'S2', 'S3'], T3 = ['S1', 'S4'] }";

fn verdicts(text: &str, answers: &[(&str, &str)]) -> Vec<(Verdict, Option<&'static str>)> {
    mark(&load(text), answers).values().map(|mark| (mark.verdict, mark.mistake)).collect()
}

#[test]
fn scores_and_ranks_agree_with_the_definitions_in_floats() {
    let over = |a: f64, b: f64| if a == 0.0 { 0.0 } else { a / b };
    let mut dice = Dice::new(5);
    for _ in 0..300 {
        let (tests, statements) = (1 + dice.below(12), 1 + dice.below(9));
        let matrix = BitMatrix::from_fn(tests, statements, |_, _| dice.chance(0.5));
        let fails: Vec<bool> = (0..tests).map(|_| dice.chance(0.4)).collect();
        let spectra = spectra(&matrix, &fails);
        for &formula in Formula::ALL {
            let by_definition = |statement: usize| {
                let count = |executes: bool, failing: bool| {
                    (0..tests)
                        .filter(|&test| matrix.get(test, statement) == executes && fails[test] == failing)
                        .count() as f64
                };
                let (ef, ep, nf, np) =
                    (count(true, true), count(true, false), count(false, true), count(false, false));
                match formula {
                    Formula::Tarantula => over(over(ef, ef + nf), over(ef, ef + nf) + over(ep, ep + np)),
                    Formula::Ochiai => over(ef, ((ef + nf) * (ef + ep)).sqrt()),
                    Formula::Op2 => ef - ep / (ep + np + 1.0),
                    Formula::Jaccard => over(ef, ef + nf + ep),
                    Formula::DStar => over(ef * ef, ep + nf),
                }
            };
            let expected: Vec<f64> = (0..statements).map(by_definition).collect();
            let ranking = formula.ranking(&spectra);
            for (score, &expected) in ranking.iter().zip(&expected) {
                assert!(score.float() == expected || (score.float() - expected).abs() < 1e-9, "{formula}");
            }
            let at_least = |own: &f64| expected.iter().filter(|&&other| other >= own - 1e-9).count();
            let expected: Vec<usize> = expected.iter().map(at_least).collect();
            for (statement, &rank) in expected.iter().enumerate() {
                let own = formula.score(spectra[statement]);
                let exactly = spectra.iter().filter(|&&other| formula.score(other) >= own).count();
                assert_eq!([ranking.rank(statement), exactly], [rank; 2], "{formula}");
            }
        }
    }
}

/// Jones and Harrold give 0.83 for the fault, then 0.71 and 0.63, and 0.5 for what every test executes.
#[test]
fn the_middle_of_three_has_its_published_scores() {
    let results = results("middle-of-three");
    for (line, published) in [("L7", 0.83), ("L6", 0.71), ("L4", 0.63), ("L2", 0.5), ("L5", 0.0)] {
        assert!(
            (results[format!("tarantula.{line}")].as_f64().unwrap() - published).abs() <= 0.0051,
            "{line}"
        );
    }
}

#[test]
fn the_bundled_exercises_make_their_points() {
    assert_eq!(results("one-block-one-score")["wasted_effort.ochiai"], 2);
    let lucky = results("lucky-passes");
    assert_eq!((&lucky["rank.ochiai.L8"], &lucky["spectrum.L5"]), (&json!(1), &json!([1, 3, 0, 2])));
    let disagreeing = results("formulas-disagree");
    assert_eq!((&disagreeing["rank.tarantula.S4"], &disagreeing["rank.op2.S2"]), (&json!(1), &json!(1)));
    assert_eq!(results("infinite-dstar")["dstar.S3"], "inf");
}

#[test]
fn a_score_may_be_typed_with_a_square_root() {
    for text in
        ["1/√2", "1 / sqrt(1 * (1 + 1))", "√2/2", "0.71", "sqrt(1/2) ≈ 0.707", "√0,5", "1/√[1×2]", "(1/2)√2"]
    {
        assert_eq!(verdicts(SMALL, &[("ochiai.S2", text)]), [(Verdict::Correct, None)], "{text}");
    }
    assert_eq!(verdicts(SMALL, &[("ochiai.S2", "1/2")]), [(Verdict::Wrong, Some("no-square-root"))]);
    assert_eq!(verdicts(SMALL, &[("ochiai.S2", "2/3")]), [(Verdict::Wrong, Some("other-convention"))]);
    for text in ["1/√-2", "1/2√2"] {
        assert_eq!(verdicts(SMALL, &[("ochiai.S2", text)])[0].0, Verdict::Unreadable, "{text}");
    }
}

#[test]
fn rounding_one_of_two_equal_scores_does_not_break_their_tie() {
    let ranked = |rank| verdicts(SMALL, &[("ochiai.S2", "0.71"), ("rank.ochiai.S2", rank)])[1];
    assert_eq!(ranked("2"), (Verdict::Correct, None));
    assert_eq!(ranked("1"), (Verdict::Wrong, Some("other-convention")));
}

#[test]
fn a_miscounted_spectrum_is_followed_through() {
    let answers = [
        ("spectrum.S2", "1, 0, 0, 2"),
        ("ochiai.S2", "1"),
        ("rank.ochiai.S2", "1"),
        ("wasted_effort.ochiai", "0"),
    ];
    let found: Vec<Verdict> = verdicts(SMALL, &answers).into_iter().map(|(verdict, _)| verdict).collect();
    assert_eq!(
        found,
        [Verdict::Wrong, Verdict::FollowThrough, Verdict::FollowThrough, Verdict::FollowThrough]
    );
}

#[test]
fn a_statement_far_down_a_long_program_can_be_asked_and_marked() {
    let all: Vec<String> = (1..=300).map(|number| format!("S{number}")).collect();
    let text = format!(
        "kind = 'localisation'\nfailing = 'T1'\nask = ['op2.S299']\ncoverage = {{ T1 = {:?}, T2 = {all:?} }}",
        &all[..200]
    );
    Desk::open(evotutor::tui::Mode::Practise, &text)
        .until("Enter", "Op2 score of S299")
        .answer("-1/2")
        .shows("(unaided)");
    assert_eq!(verdicts(&text, &[("rank.dstar.S250", "300")]), [(Verdict::Correct, None)]);
    let answers = [("spectrum.S250", "1, 0, 0, 1"), ("ochiai.S250", "1"), ("rank.ochiai.S1", "201")];
    let found: Vec<Verdict> = verdicts(&text, &answers).into_iter().map(|(verdict, _)| verdict).collect();
    assert_eq!(found, [Verdict::Wrong, Verdict::FollowThrough, Verdict::FollowThrough]);
}

#[test]
fn failing_tests_may_be_a_range_or_none() {
    let spectrum = |failing| results(&SMALL.replace("['T1']", failing))["spectrum.S1"].take();
    assert_eq!([spectrum("'T1–T3'"), spectrum("'none'")], [json!([3, 0, 0, 0]), json!([0, 3, 0, 0])]);
}

#[test]
fn a_finite_guess_at_an_infinite_score_leaves_the_others_infinite() {
    let text = "kind = 'localisation'\nfailing = 'T1'\ncoverage = { T1 = 'S1 S2 S3', T2 = 'S3' }";
    let answers = [("dstar.S1", "0"), ("rank.dstar.S2", "1")];
    assert_eq!(verdicts(text, &answers)[1].0, Verdict::FollowThrough);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    for (from, to, cause) in [
        ("['T1']", "['T9']", "no test `T9`"),
        ("['T1']", "['S1']", "tests are its rows"),
        ("faulty = 'S2'", "faulty = 'S7'", "no statement `S7`"),
        ("failing = ['T1']", "", "`failing` is missing"),
        ("faulty = 'S2'", "code = 'def f(): pass'", "both a matrix and code"),
    ] {
        assert!(refusal(&SMALL.replace(from, to)).contains(cause), "{cause}");
    }
}

#[test]
fn counts_with_names_are_read_by_their_names() {
    let verdict = |text| verdicts(SMALL, &[("spectrum.S1", text)])[0].0;
    for text in [
        "ef=1, nf=0, ep=2, np=0.",
        "ef = 1, nf = 1 − 1 = 0, ep = 2 and np = 0",
        "n_f: 0; n_p: 0; E_F: 1; E_P: 2",
        "ef 1 nf 0 ep 2 np 0",
        "(ef, ep, nf, np) = (1, 2, 0, 0)",
    ] {
        assert_eq!(verdict(text), Verdict::Correct, "{text}");
    }
    for text in ["ep=1, ef=2, nf=0, np=0", "e_p=1, e_f=2, n_f=0, n_p=0."] {
        assert_eq!(verdict(text), Verdict::Wrong, "{text}");
    }
}
