//! What holds for every kind. A new kind is covered as soon as it is in the registry.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth, FreeChoices, Lesson, Route, Value, Verdict};
use evotutor::notation::source::Source;
use evotutor::notation::{edit, number};
use evotutor::topics::variant::{Difficulty, generate, vary};
use evotutor::topics::{Exercise, TOPICS, Topic, form, lint::lint};
use evotutor::tui::{Mode, Start};
use std::collections::HashSet;
use std::sync::LazyLock;

const SEEDS: u64 = 100;

/// `KINDS=graph,partition cargo test registry` tests those kinds alone.
fn is_tested(kind: &str) -> bool {
    std::env::var("KINDS").ok().is_none_or(|kinds| kinds.split(',').any(|named| named == kind))
}

fn topics() -> impl Iterator<Item = &'static Topic> {
    TOPICS.iter().filter(|topic| is_tested(topic.kind))
}

fn bundled() -> impl Iterator<Item = catalogue::Entry> {
    catalogue::bundled().into_iter().filter(|entry| is_tested(&entry.kind))
}

/// The bundled exercises, then the variants of each kind.
static EXERCISES: LazyLock<Vec<Exercise>> = LazyLock::new(|| {
    let variants = topics().flat_map(|topic| {
        (0..SEEDS).map(move |seed| {
            generate(topic, seed, Difficulty::ALL[seed as usize % 3], &Progress::default()).unwrap()
        })
    });
    bundled().map(|entry| load(&entry.id)).chain(variants).collect()
});

fn lesson(exercise: &Exercise) -> Lesson {
    exercise.lesson(Depth::Steps, &Answers::new())
}

fn desk(mode: Mode, exercise: &Exercise) -> Desk {
    Desk::start(Start::Open(mode, vec![exercise.source.clone()]), DARK, 80, 24)
}

#[test]
fn every_exercise_lints_clean() {
    for exercise in EXERCISES.iter() {
        let errors: Vec<String> =
            lint(&exercise.source, &Progress::default()).iter().map(ToString::to_string).collect();
        assert!(errors.is_empty(), "{}\n{}", errors.join("\n"), exercise.source.text());
    }
}

#[test]
fn variants_differ_and_are_reproducible() {
    for topic in topics() {
        let own = EXERCISES
            .iter()
            .filter(|exercise| exercise.source.name().starts_with(&format!("{}-", topic.kind)));
        let bodies: HashSet<&str> =
            own.map(|exercise| exercise.source.text().split_once('\n').unwrap().1).collect();
        assert!(bodies.len() >= 75, "{} has only {} different variants", topic.kind, bodies.len());
        let make = || generate(topic, 7, Difficulty::Exam, &Progress::default()).unwrap().source;
        assert_eq!(make(), make());
    }
}

#[test]
fn a_repair_of_exam_difficulty_has_two_genes() {
    let is_exam = |text: &&str| text.contains("new repair") && text.contains("--difficulty exam");
    let texts = EXERCISES.iter().map(|exercise| exercise.source.text()).filter(is_exam);
    let fewest = texts.map(|text| text.matches("{ line =").count()).min();
    assert_eq!(fewest, is_tested("repair").then_some(2));
}

#[test]
fn generated_programs_differ_in_more_than_their_constants() {
    for kind in ["coverage", "repair"].into_iter().filter(|kind| is_tested(kind)) {
        let shape = |exercise: &Exercise| {
            let code = exercise.source.text().split("'''").nth(1)?;
            Some(
                code.lines()
                    .map(|line| {
                        (
                            line.len() - line.trim_start().len(),
                            line.split_whitespace()
                                .filter(|word| {
                                    ["if", "elif", "else:", "for", "while", "return", "and", "or"]
                                        .contains(word)
                                })
                                .collect::<String>(),
                        )
                    })
                    .collect::<Vec<_>>(),
            )
        };
        let shapes: HashSet<_> =
            EXERCISES.iter().filter(|exercise| exercise.topic.kind == kind).filter_map(shape).collect();
        assert!(shapes.len() >= 40, "{kind} has only {} shapes of program", shapes.len());
    }
}

/// A mistake can land so near the right value that it is a fair rounding of it.
fn is_a_rounding(text: &str, value: &Value) -> bool {
    let exact = |value: &Value| match value {
        Value::Exact(exact) => Some(exact.clone()),
        Value::Real(real) => evotutor::base::ratio::Ratio::from_float(*real),
        _ => None,
    };
    let targets: Option<Vec<_>> = if let Value::Sequence(items) = value {
        items.iter().map(exact).collect()
    } else {
        exact(value).map(|one| vec![one])
    };
    targets.is_some_and(|targets| {
        number::read_list(text, targets.len())
            .is_ok_and(|read| read.iter().zip(&targets).all(|(numeral, target)| numeral.stands_for(target)))
    })
}

#[test]
fn each_declared_mistake_is_diagnosed() {
    let mut diagnosed = HashSet::new();
    for exercise in EXERCISES.iter() {
        let lesson = lesson(exercise);
        let asked: Vec<&str> = lesson.asked().collect();
        for (id, entry) in lesson
            .results
            .iter()
            .filter(|(id, entry)| !entry.question.is_detail || asked.contains(&id.as_str()))
        {
            let mistakes = &entry.question.mistakes;
            for (rank, (mistake, text)) in mistakes
                .iter()
                .enumerate()
                .filter(|(rank, (_, text))| mistakes[..*rank].iter().all(|(_, earlier)| earlier != text))
            {
                let mark =
                    &exercise.mark(&Answers::from([(id.clone(), text.clone())]), FreeChoices::FromFile)[id];
                let is_named = mark.verdict == Verdict::Wrong
                    && mistakes[..=rank].iter().any(|(outranking, _)| mark.mistake == Some(outranking));
                assert!(
                    is_named || is_a_rounding(text, &entry.value),
                    "{id} = {text} should be {mistake}, and is {mark:?}\n{}",
                    exercise.source.text()
                );
                // Misconceptions share one id, and are told apart by what they say.
                let name = |mistake| {
                    if mistake == "misconception" { mark.feedback.clone() } else { String::from(mistake) }
                };
                diagnosed.extend(mark.mistake.map(|mistake| (exercise.topic.kind, name(mistake))));
            }
        }
    }
    for topic in topics() {
        assert!(
            diagnosed.iter().filter(|(kind, _)| *kind == topic.kind).count() >= 3,
            "{} diagnoses too little",
            topic.kind
        );
    }
}

#[test]
fn every_question_has_three_hints() {
    for exercise in EXERCISES.iter() {
        let lesson = lesson(exercise);
        assert!(lesson.asked().next().is_some(), "{} asks nothing", exercise.source.name());
        for id in lesson.asked().filter(|id| exercise.topic.kind == "quiz" || !id.starts_with("part.")) {
            assert_eq!(lesson.results[id].question.hints.len(), 3, "{id} of {}", exercise.source.name());
        }
    }
}

/// Whether the text has the phrase with no letter or digit running into it.
fn has_phrase(text: &str, phrase: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '/';
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(|c| is_part(c) || c == '.') && !text[at + phrase.len()..].starts_with(is_part)
    })
}

#[test]
fn practise_shows_no_answer_before_it_is_asked_and_can_be_finished() {
    for exercise in EXERCISES.iter() {
        let (lesson, mut desk) = (lesson(exercise), desk(Mode::Practise, exercise));
        let asked: Vec<&str> = lesson.asked().collect();
        // Short answers such as "1" or "T2" are on any screen by chance.
        let spellings = |id: &str| {
            [lesson.results[id].value.to_string(), lesson.results[id].question.shown.clone()]
                .into_iter()
                .filter(|text| text.chars().count() >= 4)
        };
        let bare = |text: &str| text.replace(['"', '(', ')', '[', ']', ',', ' '], "");
        let mut seen = desk.words();
        for (index, id) in asked.iter().enumerate() {
            let question = &lesson.results[*id].question;
            let opening: String = question.prompt.split_whitespace().collect::<Vec<_>>().join(" ");
            while !(desk.words().contains(&opening) && desk.words().contains("Enter check")) {
                assert!(
                    !desk.words().contains("Enter check") && !desk.words().contains("Your results"),
                    "{id} is not asked in\n{}",
                    desk.text()
                );
                desk.press("Enter");
            }
            for (later, text) in
                asked[index..].iter().flat_map(|later| spellings(later).map(move |text| (later, text)))
            {
                // A question about a mutant names it, even if it is the only survivor.
                let is_coincidence = seen.contains(&text)
                    || asked.iter().any(|id| id.split_once('.').is_some_and(|(_, subject)| subject == text))
                    || bare(exercise.source.text()).contains(&bare(&text))
                    || question.reader.as_ref().is_some_and(|reader| reader.describe().contains(&text))
                    || lesson.results[*later].question.reader.as_ref().is_some_and(|reader| {
                        !reader.offered().is_empty() || reader.describe().contains(&text)
                    });
                assert!(
                    is_coincidence || !has_phrase(&desk.words(), &text) || text == "none",
                    "{later} = {text} shows at {id}:\n{}\n{}",
                    desk.text(),
                    exercise.source.text()
                );
            }
            desk.paste(&question.written).press("Enter").shows("(unaided)");
            seen += &lesson
                .sources(id)
                .into_iter()
                .chain([*id])
                .flat_map(spellings)
                .collect::<Vec<_>>()
                .join(" ");
            desk.press("Enter");
        }
        desk.until("End PgDn", "Your results").shows("You needed no help");
    }
}

#[test]
fn every_step_draws_whole_at_80_by_24() {
    for exercise in EXERCISES.iter() {
        let (lesson, mut desk) = (lesson(exercise), desk(Mode::Present, exercise));
        let route = Route::new(&lesson);
        for at in 0..route.stops.len() {
            let view = route.present(&lesson, at);
            if view.animation.is_some() {
                desk.press("Right*25 End");
            } else {
                desk.shows(&format!("{}/{}", at + 1, route.stops.len()));
                for paragraph in view.lead.0.iter().chain(&view.working.0) {
                    desk.shows(&paragraph.text().split_whitespace().collect::<Vec<_>>().join(" "));
                }
            }
            desk.press("Right");
        }
        desk.shows("That is the end");
    }
}

#[test]
fn every_knob_turns_to_a_lesson_or_a_clear_error() {
    for exercise in EXERCISES.iter().step_by(7) {
        let mut loaded = 0;
        for knob in lesson(exercise).knobs {
            let same = Exercise::load(
                exercise
                    .source
                    .with_text(&edit::apply(exercise.source.text(), &knob.set(&knob.control)).unwrap()),
                &Progress::default(),
            );
            let values = |exercise: &Exercise| {
                lesson(exercise).results.into_values().map(|entry| entry.value).collect::<Vec<_>>()
            };
            assert_eq!(
                values(&same.unwrap_or_else(|error| panic!("{}: {error}", knob.label))),
                values(exercise),
                "{} does not hold its own value",
                knob.label
            );
            for setting in [true, false].into_iter().filter_map(|upwards| knob.control.turned(upwards)) {
                let text = edit::apply(exercise.source.text(), &knob.set(&setting)).unwrap();
                match Exercise::load(exercise.source.with_text(&text), &Progress::default()) {
                    Ok(turned) => assert!(!lesson(&turned).results.is_empty()),
                    Err(error) => assert!(error.line().is_some(), "{error}"),
                }
            }
            loaded += 1;
        }
        let is_computed = lesson(exercise).results.keys().any(|id| !id.starts_with("part."));
        assert_eq!(
            loaded > 0,
            is_computed,
            "{} should have knobs if it computes anything",
            exercise.source.name()
        );
    }
}

#[test]
fn a_bundled_exercise_is_varied_with_its_wording_and_size() {
    for entry in bundled() {
        let exercise = load(&entry.id);
        for seed in 0..4 {
            let variant = vary(&exercise, seed, &Progress::default())
                .unwrap_or_else(|error| panic!("{}: {error}", entry.id));
            let (before, after) = (lesson(&exercise), lesson(&variant));
            assert_ne!(variant.source.text(), exercise.source.text());
            assert!(variant.source.text().contains(entry.statement.trim()));
            assert_eq!((before.title, before.parts.len()), (after.title, after.parts.len()));
            assert!(lint(&variant.source, &Progress::default()).is_empty());
        }
    }
}

#[test]
fn the_examples_of_each_form_make_an_exercise() {
    for topic in topics() {
        let file = form::to_file(
            topic,
            &topic.fields.iter().map(|field| field.example.to_string()).collect::<Vec<_>>(),
        )
        .unwrap();
        let errors: Vec<String> =
            lint(&Source::new("form", &file), &Progress::default()).iter().map(ToString::to_string).collect();
        assert!(errors.is_empty(), "{file}\n{}", errors.join("\n"));
    }
}

#[test]
fn the_schema_has_every_kind_and_every_key_in_use() {
    let schema = serde_json::to_value(evotutor::topics::schema()).unwrap();
    for exercise in EXERCISES.iter().step_by(5) {
        let own = schema["oneOf"]
            .as_array()
            .unwrap()
            .iter()
            .find(|kind| kind["properties"]["kind"]["const"] == exercise.topic.kind)
            .unwrap();
        for key in exercise.source.text().parse::<toml::Table>().unwrap().keys() {
            assert!(
                own["properties"].get(key).is_some(),
                "the schema of {} lacks {key}",
                exercise.topic.kind
            );
        }
    }
}
