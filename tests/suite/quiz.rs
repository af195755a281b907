//! Choices, and the quality of the bundled quizzes.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth, Verdict};
use evotutor::topics::variant::{Difficulty, generate, vary};
use evotutor::topics::{Exercise, topic};
use evotutor::tui::Mode;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

const QUIZ: &str = r#"kind = "quiz"
[[parts]]
prompt = "Which can lose the best?"
choices = ["elitism", "generational", "pool"]
accept = "generational"
hint = "Who is discarded?"
why = "It drops every parent."
misconceptions = { elitism = "That forgets the elite.", pool = "That forgets the parents." }

[[parts]]
prompt = "Which use only rank?"
choices = ["wheel", "ranking", "tournament", "sus"]
require = ["ranking", "tournament"]
misconceptions = { wheel = "That ignores the scale." }
"#;

#[derive(Deserialize)]
struct File {
    parts: Vec<Part>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Part {
    prompt: String,
    choices: Vec<String>,
    accept: Vec<String>,
    require: Vec<String>,
    misconceptions: BTreeMap<String, String>,
    why: String,
    rubric: Vec<String>,
}

fn parts(text: &str) -> Vec<Part> {
    toml::from_str::<File>(text).unwrap().parts
}

fn bundled_parts() -> Vec<Part> {
    let quizzes = catalogue::bundled().into_iter().filter(|entry| entry.kind == "quiz");
    quizzes.flat_map(|entry| parts(entry.source.text())).collect()
}

#[test]
fn a_wrong_choice_is_told_its_misconception_and_not_the_answer() {
    let quiz = load(QUIZ);
    for (id, answer, mistake, feedback) in [
        ("part.A", "1", Some("misconception"), "That forgets the elite."),
        ("part.A", "Pool", Some("misconception"), "That forgets the parents."),
        ("part.B", "1 2 3", Some("misconception"), "“wheel” does not belong. That ignores the scale."),
        ("part.B", "2, 4", None, "“sus” does not belong."),
        ("part.B", "ranking", Some("incomplete"), "Right so far, but that is not all that applies."),
        ("part.B", "none", Some("incomplete"), "At least one of the choices applies."),
    ] {
        let mark = &mark(&quiz, &[(id, answer)])[id];
        assert_eq!((mark.verdict, mark.mistake, mark.feedback.as_str()), (Verdict::Wrong, mistake, feedback));
    }
    let marks = mark(&quiz, &[("part.A", "2"), ("part.B", "3, ranking")]);
    assert!(marks.values().all(|mark| mark.verdict == Verdict::Correct));
}

#[test]
fn hints_leave_a_wrong_choice_standing() {
    let lesson = load(QUIZ).lesson(Depth::Steps, &Answers::new());
    assert_eq!(
        lesson.results["part.A"].question.hints,
        ["Who is discarded?", "Rule out “elitism”. That forgets the elite."]
    );
}

#[test]
fn the_reason_comes_with_the_answer_and_not_before() {
    let mut desk = Desk::open(Mode::Practise, QUIZ);
    desk.until("Enter", "Which can lose the best?").hides("drops every parent").hides("forgets");
    desk.answer("3").shows("That forgets the parents.").hides("drops every parent");
    desk.press("Backspace").answer("2").shows("Which can lose the best?").shows("It drops every parent.");
    desk.press("Enter").shows("Which use only rank?");

    let mut desk = Desk::open(Mode::Present, QUIZ);
    desk.press("Right").shows("Which can lose the best?").shows("3. pool").hides("drops every parent");
    desk.press("Right").shows("It drops every parent.").shows("That forgets the elite.");
}

#[test]
fn a_faulty_quiz_is_refused_with_its_place() {
    for (old, new, complaint) in [
        ("{ elitism =", "{ elitsm =", "did you mean `elitism`"),
        ("{ elitism =", "{ generational =", "is no misconception"),
        ("choices = [\"elitism\", \"generational\", \"pool\"]\naccept = \"generational\"", "", "has choices"),
    ] {
        let error = refusal(&QUIZ.replace(old, new));
        assert!(error.contains(complaint) && error.contains("test.toml:"), "{error}");
    }
    assert!(refusal("kind = 'quiz'").contains("has no questions"));
    assert!(refusal("kind = 'quiz'\n[[parts]]\nask = ['fitness']").contains("computes no results"));
}

#[test]
fn a_variant_moves_the_choices_and_keeps_the_answers() {
    let quiz = load(&QUIZ.replace("\"sus\"]", "\"all of the above\"]"));
    let mut orders = BTreeSet::new();
    for seed in 0..40 {
        let variant = vary(&quiz, seed, &Progress::default()).unwrap();
        assert_eq!(results(variant.source.text()), results(quiz.source.text()));
        let lesson = variant.lesson(Depth::Steps, &Answers::new());
        let offered = |id: &str| lesson.results[id].question.reader.as_ref().unwrap().offered();
        assert_eq!(offered("part.B")[3].1, "all of the above");
        orders.insert(offered("part.A"));
    }
    assert_eq!(orders.len(), 6);
}

#[test]
fn a_generated_quiz_is_varied_with_other_questions_until_it_is_edited() {
    let prompts =
        |quiz: &Exercise| parts(quiz.source.text()).into_iter().map(|part| part.prompt).collect::<Vec<_>>();
    let varied = |quiz: &Exercise| prompts(&vary(quiz, 2, &Progress::default()).unwrap());
    let quiz = generate(topic("quiz").unwrap(), 1, Difficulty::Exam, &Progress::default()).unwrap();
    assert_ne!(varied(&quiz), prompts(&quiz));
    let edited = load(&format!("{}\n[[parts]]\nprompt = 'My own question'\n", quiz.source.text()));
    assert_eq!(varied(&edited), prompts(&edited));
}

#[test]
fn every_bundled_answer_has_a_reason_and_every_wrong_choice_a_misconception() {
    for part in bundled_parts() {
        let explained = part.accept.iter().chain(&part.require).chain(part.misconceptions.keys());
        assert_eq!(explained.collect::<BTreeSet<_>>(), part.choices.iter().collect(), "{}", part.prompt);
        assert!(!part.why.is_empty() && part.choices.is_empty() != part.rubric.is_empty(), "{}", part.prompt);
    }
}

#[test]
fn neither_position_nor_length_gives_a_bundled_answer_away() {
    let mut questions = bundled_parts();
    questions.retain(|part| part.choices.len() == 4 && part.accept.len() == 1);
    let (mut by_position, mut by_length) = ([0.0; 4], [0.0; 4]);
    for part in &questions {
        let right = &part.accept[0];
        by_position[part.choices.iter().position(|choice| choice == right).unwrap()] += 1.0;
        let compared = |order| {
            part.choices
                .iter()
                .filter(|choice| choice.chars().count().cmp(&right.chars().count()) == order)
                .count()
        };
        let (shorter, tied) = (compared(std::cmp::Ordering::Less), compared(std::cmp::Ordering::Equal));
        by_length[shorter..shorter + tied].iter_mut().for_each(|wins| *wins += 1.0 / tied as f64);
    }
    // Always picking, say, the second or the longest should score about a quarter.
    for wins in by_position.into_iter().chain(by_length) {
        let score = wins / questions.len() as f64;
        assert!((0.18..0.32).contains(&score), "by position {by_position:?}, by length {by_length:?}");
    }
}

#[test]
fn a_choice_that_looks_upwards_stays_last_in_any_case_or_in_korean() {
    for last in ["None of The Above", "위의 것 모두"] {
        let quiz = load(&QUIZ.replace("\"sus\"]", &format!("\"{last}\"]")));
        for seed in 0..8 {
            let lesson =
                vary(&quiz, seed, &Progress::default()).unwrap().lesson(Depth::Steps, &Answers::new());
            assert_eq!(lesson.results["part.B"].question.reader.as_ref().unwrap().offered()[3].1, last);
        }
    }
}
