//! Moodle XML, read and marked by the rules of Moodle's importer and question types.

use crate::command_line::run;
use crate::export::{ALL, HOSTILE, Worked, parse};
use crate::support::*;
use evotutor::export::moodle::{Bank, Entry};
use evotutor::lesson::Sheet;
use quick_xml::events::Event;
use std::path::Path;

#[derive(Default, Debug)]
struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn read(xml: &str) -> Self {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(xml), vec![Self::default()]);
        loop {
            match reader.read_event().unwrap() {
                Event::Start(tag) => {
                    let attributes =
                        tag.attributes().flatten().map(|it| (it.key.0.to_string(), it.value.to_string()));
                    open.push(Self {
                        name: tag.name().0.into(),
                        attributes: attributes.collect(),
                        ..Self::default()
                    });
                }
                Event::End(_) => {
                    let closed = open.pop().unwrap();
                    open.last_mut().unwrap().children.push(closed);
                }
                Event::Text(text) => open.last_mut().unwrap().text += &text,
                Event::GeneralRef(name) => {
                    open.last_mut().unwrap().text +=
                        &quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap()
                }
                Event::Eof => return open.remove(0).children.remove(0),
                _ => {}
            }
        }
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn one(&self, name: &'static str) -> &Self {
        self.all(name).next().unwrap_or_else(|| panic!("no {name} in {self:?}"))
    }

    fn words(&self, name: &'static str) -> &str {
        &self.one(name).one("text").text
    }

    fn attribute(&self, name: &str) -> &str {
        &self.attributes.iter().find(|(key, _)| key == name).unwrap().1
    }

    fn fraction(&self) -> f64 {
        self.attribute("fraction").parse::<f64>().unwrap() / 100.0
    }

    fn questions(&self) -> impl Iterator<Item = &Self> {
        self.all("question").filter(|question| question.attribute("type") != "category")
    }

    /// The grade and the feedback of the first answer that fits.
    fn mark(&self, response: &str) -> (f64, &str) {
        let fits = |answer: &&Self| {
            let text = &answer.one("text").text;
            match self.attribute("type") {
                "numerical" => {
                    let [given, value, within] =
                        [response, text, &answer.one("tolerance").text].map(|it| it.parse::<f64>().unwrap());
                    (given - value).abs() <= within + 1e-14 * value.abs()
                }
                _ => text.replace("\\*", "*").eq_ignore_ascii_case(response),
            }
        };
        self.all("answer")
            .find(fits)
            .map_or((0.0, ""), |answer| (answer.fraction(), answer.words("feedback")))
    }
}

fn bank(worked: &Worked, with_solutions: bool) -> (Element, Bank) {
    let mut bank = Bank::default();
    bank.add(&Entry {
        number: 1,
        lesson: &worked.lesson,
        handout: &worked.handout,
        teach: &|sheet| worked.exercise.teach(sheet),
        with_solutions,
    });
    (Element::read(&bank.finish()), bank)
}

fn asking<'a>(quiz: &'a Element, words: &str) -> &'a Element {
    quiz.questions().find(|question| question.words("questiontext").contains(words)).expect(words)
}

/// The importer refuses a file with any other grade.
fn is_a_known_grade(fraction: f64) -> bool {
    let mut known = (0..=10).map(|part| if part == 0 { 0.0 } else { 1.0 / f64::from(part) });
    known.any(|grade| (fraction.abs() - grade).abs() < 0.00001)
}

#[test]
fn every_exercise_makes_questions_that_moodle_takes() {
    for worked in ALL.iter() {
        let ((quiz, bank), name) = (bank(worked, true), worked.exercise.source.name());
        assert!(quiz.name == "quiz" && quiz.one("question").words("category").starts_with("$course$/"));
        let total: f64 = quiz.questions().map(|it| it.one("defaultgrade").text.parse::<f64>().unwrap()).sum();
        assert!((total - evotutor::base::ratio::float(&worked.handout.marks())).abs() < 1e-4, "{name}");
        assert_eq!(quiz.questions().filter(|it| it.attribute("type") == "essay").count(), bank.essays.len());
        for question in quiz.questions() {
            let fractions: Vec<f64> = question.all("answer").map(Element::fraction).collect();
            let is_whole = match question.attribute("type") {
                "essay" => question.all("graderinfo").count() == 1,
                "multichoice" if question.one("single").text == "false" => {
                    (fractions.iter().filter(|it| **it > 0.0).sum::<f64>() - 1.0).abs() < 1e-4
                }
                "multichoice" => fractions.len() >= 2 && fractions.contains(&1.0),
                "numerical" => question.mark(&question.one("answer").one("text").text).0 == 1.0,
                "shortanswer" => fractions[0] == 1.0,
                other => panic!("{other}"),
            };
            assert!(
                is_whole && fractions.into_iter().all(is_a_known_grade),
                "{name}: {}",
                question.words("name")
            );
            for field in ["questiontext", "generalfeedback"] {
                let (text, files) = (question.words(field), question.one(field).all("file"));
                assert_eq!(
                    files.filter(|file| text.contains(file.attribute("name"))).count(),
                    text.matches("@@PLUGINFILE@@").count()
                );
            }
            let leaks = worked.answers_in(&parse(question.words("questiontext")).1);
            assert!(leaks.is_empty(), "{name} shows {leaks:?}");
        }
    }
}

#[test]
fn numbers_have_our_tolerance_and_mistakes_their_feedback() {
    let text =
        "kind = 'selection'\nmethod = 'roulette'\nfitness = { A = 3, B = 4, C = 1 }\nask = ['probability.A']";
    let (quiz, _) = bank(&Worked::new(load(text)), false);
    let share = quiz.questions().next().unwrap();
    assert_eq!(
        ["0.375", "0.38", "0.37", "0.4", "0.36"].map(|given| share.mark(given).0),
        [1.0, 1.0, 1.0, 0.0, 0.0]
    );

    let worked = Worked::new(load("exam-4-faults"));
    let (quiz, _) = bank(&worked, false);
    let (mistake, answer) = &worked.lesson.results["early_coverage.OA"].question.mistakes[0];
    let ours = &mark(&worked.exercise, &[("early_coverage.OA", answer)])["early_coverage.OA"];
    let decimal =
        evotutor::notation::number::read(answer, evotutor::notation::number::Comma::Decimal).unwrap().value;
    let (grade, feedback) =
        asking(&quiz, "early coverage of OA").mark(&evotutor::base::ratio::float(&decimal).to_string());
    assert_eq!((grade, parse(feedback).1, ours.mistake), (0.0, ours.feedback.clone(), Some(*mistake)));
}

#[test]
fn the_type_of_a_question_does_not_tell_whether_its_answer_is_infinite() {
    let (quiz, _) = bank(&Worked::new(load("crowding-distance")), false);
    let [inner, end] = ["crowding distance of A", "crowding distance of B"].map(|words| asking(&quiz, words));
    assert_eq!(inner.attribute("type"), end.attribute("type"));
    assert_eq!(["0.7", "0.700", "1", "inf"].map(|given| inner.mark(given).0), [1.0, 1.0, 0.0, 0.0]);
    assert_eq!(end.mark("inf").0, 1.0);
}

#[test]
fn orders_are_short_answers_and_sets_are_ticked() {
    let worked = Worked::new(load("order-crossover"));
    let child = &worked.lesson.results["child.1"].question.written;
    let (quiz, _) = bank(&worked, false);
    let question = quiz.questions().next().unwrap();
    assert_eq!(question.attribute("type"), "shortanswer");
    assert_eq!(
        [child.clone(), child.replace(' ', ", ").to_lowercase(), child[2..].into()]
            .map(|it| question.mark(&it).0),
        [1.0, 1.0, 0.0]
    );

    let (quiz, _) = bank(&Worked::new(load("exam-2-shipping-fee")), false);
    let right = |words: &str| {
        let right = asking(&quiz, words).all("answer").filter(|answer| answer.fraction() > 0.0);
        right.map(|answer| answer.one("text").text.as_str()).collect::<Vec<_>>()
    };
    assert_eq!((right("does C1 fail"), right("does C2 fail")), (vec!["T2", "T3"], vec!["none of these"]));
    assert_eq!(right("Choose one."), ["elitism", "gradual"]);
}

#[test]
fn what_moodle_cannot_mark_is_an_essay_and_the_export_says_so() {
    let (status, xml, remarks) =
        run(Path::new("/"), &["export", "exam-1-prioritise", "--format", "moodle"], "");
    let quiz = Element::read(&xml);
    assert!(status == 0 && xml.starts_with("<?xml"));
    assert!(
        asking(&quiz, "represent one individual")
            .words("graderinfo")
            .contains("each test is in it exactly once")
    );
    for words in ["Invent an offspring O1", "early coverage of O1"] {
        assert_eq!(asking(&quiz, words).attribute("type"), "essay");
    }
    assert!(
        ["Q1.1, Q1.2, Q1.3: it is answered in words", "own choice", "many answers"]
            .iter()
            .all(|it| remarks.contains(it)),
        "{remarks}"
    );
}

#[test]
fn a_long_quiz_is_marked_in_as_few_calls_as_a_short_one() {
    let calls = |parts: usize| {
        let part = |at: usize| {
            format!(
                "[[parts]]\nprompt = 'Q{at}'\nchoices = ['a', 'b', 'c']\naccept = '{}'\n",
                ["a", "b", "c"][at % 3]
            )
        };
        let text = format!("kind = 'quiz'\n{}", (0..parts).map(part).collect::<String>());
        let (Worked { exercise, lesson, handout }, calls) =
            (&Worked::new(load(&text)), std::cell::Cell::new(0));
        let teach = &|sheet: &mut Sheet| {
            calls.set(calls.get() + 1);
            exercise.teach(sheet);
        };
        let mut bank = Bank::default();
        bank.add(&Entry { number: 1, lesson, handout, teach, with_solutions: false });
        for (at, question) in Element::read(&bank.finish()).questions().enumerate() {
            let is_right: Vec<bool> = question.all("answer").map(|answer| answer.fraction() > 0.0).collect();
            assert_eq!(is_right, [0, 1, 2].map(|choice| choice == at % 3));
        }
        calls.get()
    };
    assert_eq!(calls(20), calls(60));
}

#[test]
fn an_authors_text_stays_text() {
    let (quiz, _) = bank(&Worked::new(load(HOSTILE)), true);
    let question = quiz.questions().next().unwrap();
    let (names, text) = parse(question.words("questiontext"));
    assert!(text.contains("<script>alert(1)</script>") && !names.contains(&"script".into()));
    assert!(
        !question.words("name").contains('<') && quiz.one("question").words("category").contains("‹//b›")
    );
    assert!(question.all("answer").any(|answer| answer.one("text").text == "&lt;u&gt;"));
}
