//! The home screen, and what it sets for revision.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth};
use evotutor::progress::revise::{self, Task};
use evotutor::progress::{Answer, History, Outcome, Record};

const DAY: u64 = 86_400;

/// Each answer is a day, a question of exam-4-faults, and how it went.
fn history(answers: &[(u64, &'static str, Outcome)]) -> History {
    let mut history = History::default();
    for &(day, question, outcome) in answers {
        history.add(&Record::Answer(Answer {
            at: day * DAY,
            exercise: "exam-4-faults".into(),
            kind: "prioritisation".into(),
            question: question.into(),
            number: None,
            outcome,
            mistake: (outcome == Outcome::Wrong).then(|| ("not-averaged".into(), String::new())),
        }));
    }
    history
}

fn wanted(history: &History, day: u64) -> Vec<&str> {
    revise::wanted(history, day * DAY).into_iter().map(|skill| skill.name.as_str()).collect()
}

/// FSRS-6 gives a first "good" a stability of 2.3065 days, which is when recall falls to 90%.
#[test]
fn a_skill_falls_due_as_fsrs_says_and_later_after_each_success() {
    let once = history(&[(0, "apfd.OA", Outcome::Unaided), (0, "apfd.OB", Outcome::Unaided)]);
    assert!((once.skills().next().unwrap().recall((2.3065 * DAY as f64) as u64) - 0.9).abs() < 1e-4);
    assert_eq!((wanted(&once, 2), wanted(&once, 3)), (vec![], vec!["apfd"]));
    let twice = history(&[(0, "apfd.OA", Outcome::Unaided), (3, "apfd.OA", Outcome::Unaided)]);
    assert_eq!((wanted(&twice, 10), wanted(&twice, 30)), (vec![], vec!["apfd"]));
}

#[test]
fn the_weakest_come_first_and_practice_makes_them_sound() {
    let mut answers = vec![(0, "apfd.OA", Outcome::Unaided), (9, "progression.OA", Outcome::Assisted)];
    answers.extend([(9, "early_coverage.OA", Outcome::Wrong); 2]);
    assert_eq!(wanted(&history(&answers), 9), ["early_coverage", "progression", "apfd"]);
    answers.extend([(9, "early_coverage.OA", Outcome::Unaided); 3]);
    assert_eq!(wanted(&history(&answers), 9), ["progression", "apfd"]);
    assert_eq!(history(&answers).recurring_mistakes().len(), 1);
    answers.extend([(9, "early_coverage.OA", Outcome::Unaided); 2]);
    assert!(history(&answers).recurring_mistakes().is_empty());
}

#[test]
fn a_task_asks_for_its_skill_and_what_that_needs_even_if_its_exercise_is_gone() {
    for exercise in ["exam-4-faults", "retired"] {
        let task = Task {
            exercise: exercise.into(),
            kind: "prioritisation".into(),
            quantities: vec!["apfd_prime".into()],
        };
        let (set, _) = task.set(5, &Progress::default()).unwrap();
        let lesson = set.lesson(Depth::Questions, &Answers::new());
        let asked: Vec<&str> = lesson.asked().collect();
        assert!(asked.last().unwrap().starts_with("apfd_prime."), "{asked:?}");
        assert!(
            asked.iter().all(|id| id.starts_with("apfd_prime.") || id.starts_with("fault_progression.")),
            "{asked:?}"
        );
        assert_ne!(set.source.text(), source("exam-4-faults").text());
    }
}

#[test]
fn a_task_gets_a_new_decision_where_variants_would_keep_the_old_one() {
    let task =
        Task { exercise: "mcdc-alarm".into(), kind: "decision".into(), quantities: vec!["pairs".into()] };
    let (set, _) = task.set(5, &Progress::default()).unwrap();
    assert!(!set.source.text().contains("armed and (door or motion)"));
}

#[test]
fn a_korean_term_finds_its_exercises() {
    Desk::home().write("엘리트").shows("Losing the best").hides("Nothing matches");
}

#[test]
fn the_last_question_of_every_bundled_exercise_can_be_revised() {
    for entry in catalogue::bundled() {
        let lesson = load(&entry.id).lesson(Depth::Questions, &Answers::new());
        let Some(quantity) = lesson.asked().last().and_then(|id| id.split('.').next()) else { continue };
        let task = Task { exercise: entry.id.clone(), kind: entry.kind, quantities: vec![quantity.into()] };
        let (set, _) =
            task.set(1, &Progress::default()).unwrap_or_else(|error| panic!("{}: {error}", entry.id));
        assert!(set.lesson(Depth::Questions, &Answers::new()).asked().any(|id| id.starts_with(quantity)));
    }
}

#[test]
fn revision_goes_from_one_problem_to_the_next() {
    let mut desk = Desk::home();
    desk.answer("revise").shows("nothing to revise").press("Esc");
    for exercise in ["exam-4-faults", "exam-3-coverage"] {
        desk.answer(exercise).until("Enter", "Enter check").press("PgDn Esc Esc");
    }
    desk.shows("2 skills").answer("revise").shows("Exam 4").shows("and then 1 more");
    desk.until("PgDn", "Your results").press("Enter").shows("Exam 3").shows("the last problem");
    desk.until("PgDn", "Your results").press("Enter").shows("Exercises");
}

#[test]
fn a_topic_opens_and_closes_and_shows_mastery_and_difficulty() {
    let mut desk = Desk::home();
    desk.answer("exam 4")
        .press("Enter")
        .answer("0.6 0.8 1 1")
        .press("Esc")
        .shows("exam 10%")
        .shows("1 unaided");
    desk.press("Esc")
        .hides("Exam 3")
        .until("Down", "1 tried")
        .press("Right")
        .shows("− Exam problems")
        .shows("Exam 3");
    desk.press("Down Left").shows("▸ + Exam problems").press("Tab").shows("Present").shows("1 of ");
}

#[test]
fn three_keys_answer_the_first_question() {
    let folder = tempfile::tempdir().unwrap();
    Desk::keeping(folder.path(), at_home()).shows("answer your first").press("Enter 3 Enter");
    assert_eq!(stored(folder.path()).history().answers(), 1);
}
