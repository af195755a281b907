//! Question papers and solutions, for every kind in the registry.

use crate::command_line::run;
use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::ratio::share;
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::export::Layout;
use evotutor::export::document::{Block, Document, Reader, Section};
use evotutor::lesson::figure::{Chart, Edge, Figure, Graph, Node, Point, Role, Series, Stroke};
use evotutor::lesson::handout::{Handout, marks};
use evotutor::lesson::{Answers, Depth, Lesson, Route, Sheet, Sketch, Step};
use evotutor::topics::variant::{Difficulty, generate};
use evotutor::topics::{Exercise, TOPICS};
use pulldown_cmark::{Event, Options, Parser, Tag};
use quick_xml::events::Event as Xml;
use std::sync::LazyLock;

const LAYOUTS: [Layout; 3] = [Layout::Markdown, Layout::Html, Layout::Latex];

pub const HOSTILE: &str = r#"kind = "replacement"
title = '다음 <b>세대</b> & 100% #1 \input{x} ]]>'
statement = '''
**엘리트** <script>alert(1)</script> <img src=x onerror=alert(1)> $x_1^2$ `a<b` \end{document}

| 이름 | 값 |
|---|---|
| <i>가</i> | 1 |
'''
parents = { "부모" = 3, "<u>" = 7 }
offspring = { "a*b_c" = 5, "O%2" = 9 }
"#;

pub struct Worked {
    pub exercise: Exercise,
    pub lesson: Lesson,
    pub handout: Handout,
}

/// The bundled exercises, and a generated one of each kind and difficulty.
pub static ALL: LazyLock<Vec<Worked>> = LazyLock::new(|| {
    let generated = TOPICS.iter().flat_map(|topic| {
        (1..)
            .zip(Difficulty::ALL)
            .map(|(seed, &level)| generate(topic, seed, level, &Progress::default()).unwrap())
    });
    catalogue::bundled().iter().map(|entry| load(&entry.id)).chain(generated).map(Worked::new).collect()
});

impl Worked {
    pub fn new(exercise: Exercise) -> Self {
        let lesson = exercise.lesson(Depth::Steps, &Answers::new());
        Self { handout: exercise.handout(&lesson), lesson, exercise }
    }

    fn paper(&self, layout: Layout) -> String {
        write(layout, &Section::questions(1, &self.handout))
    }

    fn solutions(&self, layout: Layout) -> String {
        write(layout, &Section::solutions(1, &self.lesson))
    }

    /// The answers, model answers and points of rubrics that a text holds, and the problem does not.
    pub fn answers_in(&self, text: &str) -> Vec<String> {
        let tasks = || self.handout.tasks().filter(|task| task.options.is_empty());
        let values = tasks().filter_map(|task| task.id.as_ref()).flat_map(|id| {
            let entry = &self.lesson.results[id];
            [entry.value.to_string(), entry.question.shown.clone(), entry.question.written.clone()]
        });
        let prose = self.lesson.parts.iter().flat_map(|part| part.rubric.iter().chain([&part.why]));
        let given = self.exercise.source.text().lines().take_while(|line| !line.starts_with("[[parts]]"));
        let options = self.handout.tasks().flat_map(|task| &task.options).map(|(_, text)| text.as_str());
        // A table that lists every name does not say which of them are the answer.
        let readers = self.lesson.asked().filter_map(|id| self.lesson.results[id].question.reader.as_ref());
        let names: Vec<String> = readers.flat_map(|reader| reader.names()).collect();
        let given = given
            .chain(names.iter().map(String::as_str))
            .chain(options)
            .chain(tasks().map(|task| task.wanted.as_str()));
        let (given, text) = (tokens(&given.collect::<Vec<_>>().join(" ")).replace(' ', ""), tokens(text));
        // Short answers such as "1" or "T2" are on any page by chance.
        let is_telling = |answer: &String| {
            let bare = answer.replace(' ', "");
            bare.len() >= 5 && !given.contains(&bare)
        };
        let answers = values.chain(prose.map(ToString::to_string)).map(|answer| tokens(&answer));
        answers.filter(is_telling).filter(|answer| text.contains(answer)).collect()
    }
}

fn write(layout: Layout, section: &Section) -> String {
    layout.body(&Document {
        title: "Test".into(),
        reader: Reader::Candidate,
        preface: vec![],
        sections: vec![section],
    })
}

/// Words and numbers between single spaces. A line break stays, so that no list runs over one.
fn tokens(text: &str) -> String {
    let spaced = text.replace('\n', " ¶ ");
    let pieces = spaced
        .split(|c: char| !c.is_alphanumeric() && !"./¶".contains(c))
        .map(|piece| piece.trim_matches('.'));
    pieces.filter(|piece| !piece.is_empty()).fold(" ".into(), |text: String, piece| text + piece + " ")
}

/// The names of the elements of well-formed markup, and its text with that of its attributes that read.
pub fn parse(markup: &str) -> (Vec<String>, String) {
    let (mut reader, mut names, mut text, mut depth) =
        (quick_xml::Reader::from_str(markup), vec![], String::new(), 0);
    loop {
        match reader.read_event().unwrap_or_else(|error| panic!("{error} in {markup}")) {
            Xml::Start(tag) => {
                names.push(tag.name().0.to_string());
                depth += 1;
                text.push(if ["td", "th", "b", "span", "strong", "em", "code"].contains(&tag.name().0) {
                    ' '
                } else {
                    '\n'
                });
            }
            Xml::End(_) => depth -= 1,
            Xml::Text(piece) => text += &piece,
            Xml::GeneralRef(name) => text += &quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap(),
            Xml::Eof => break,
            _ => {}
        }
    }
    assert_eq!(depth, 0, "{markup}");
    (names, text)
}

fn markdown(text: &str) -> Vec<Event<'_>> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH)
        .collect()
}

fn assert_balanced(latex: &str) {
    let plain =
        latex.replace("\\\\", "").replace("\\{", "").replace("\\}", "").replace("\\%", "").replace("\\#", "");
    assert_eq!(plain.matches('{').count(), plain.matches('}').count(), "{latex}");
    assert_eq!(plain.matches("\\begin{").count(), plain.matches("\\end{").count(), "{latex}");
    assert!(!plain.contains(['%', '#']), "{latex}");
}

#[test]
fn every_exercise_exports_in_every_layout() {
    for worked in ALL.iter() {
        let name = worked.exercise.source.name();
        assert!(worked.handout.tasks().next().is_some(), "{name} asks nothing on paper");
        for layout in LAYOUTS {
            for text in [worked.paper(layout), worked.solutions(layout)] {
                assert!(!text.contains("NaN"), "{name}: {text}");
                match layout {
                    Layout::Html => drop(parse(&text)),
                    Layout::Latex => assert_balanced(&text),
                    Layout::Markdown => {
                        assert!(
                            !markdown(&text)
                                .iter()
                                .any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_))),
                            "{name}"
                        );
                    }
                }
            }
            let paper = worked.paper(layout);
            assert!(
                worked.handout.tasks().all(|task| paper.contains(&format!("Q1.{}", task.number))),
                "{name}"
            );
        }
        let (_, solutions) = parse(&worked.solutions(Layout::Html));
        for id in worked.lesson.asked() {
            assert!(
                solutions.contains(worked.lesson.results[id].question.shown.trim_end()),
                "{name} lacks {id}"
            );
        }
    }
}

#[test]
fn no_question_paper_holds_an_answer() {
    let (mut leaks, mut found_in_solutions) = (vec![], 0);
    for worked in ALL.iter() {
        let html = worked.paper(Layout::Html);
        // Without the places of shapes, which are numbers too.
        let latex = worked.paper(Layout::Latex);
        let latex: Vec<&str> =
            latex.lines().filter(|line| !line.starts_with("\\path") && !line.starts_with('(')).collect();
        let latex = latex.iter().map(|line| {
            line.strip_prefix("\\node")
                .and_then(|rest| rest.split_once(") {"))
                .map_or(*line, |(_, text)| text)
        });
        for text in [worked.paper(Layout::Markdown), parse(&html).1, latex.collect::<Vec<_>>().join("\n")] {
            leaks.extend(
                worked
                    .answers_in(&text)
                    .into_iter()
                    .map(|answer| format!("{}:{answer}", worked.exercise.source.name())),
            );
        }
        assert!(
            !["<!--", "class=\"step", "class=\"passing", "class=\"answer"].iter().any(|it| html.contains(it))
        );
        found_in_solutions += usize::from(!worked.answers_in(&worked.solutions(Layout::Markdown)).is_empty());
    }
    leaks.dedup();
    assert!(leaks.is_empty(), "{leaks:#?}");
    assert!(found_in_solutions > ALL.len() / 2, "the search for answers finds too few where they are");
}

#[test]
fn a_paper_is_the_same_whatever_its_hidden_answers_are() {
    let text = source("exam-1-prioritise").text().to_string();
    let other = text.replace(r#"genes = ["T2", "T4"]"#, r#"genes = ["T1", "T3"]"#);
    let [one, other] = [text, other].map(|text| Worked::new(load(&text)));
    assert_ne!(
        one.lesson.results["early_coverage.O1"].value,
        other.lesson.results["early_coverage.O1"].value
    );
    for layout in LAYOUTS {
        assert_eq!(one.paper(layout), other.paper(layout));
    }
}

#[test]
fn a_later_question_does_not_show_an_earlier_answer() {
    // The fitness of the child is asked for by its genes on a screen, and by name on paper.
    let worked = Worked::new(load("ga-password"));
    let child = worked.lesson.results["mutated"].question.written.replace(' ', "");
    assert!(!worked.paper(Layout::Markdown).replace(' ', "").contains(&child));

    let asked = |id: &str| {
        Worked::new(load(id)).handout.tasks().filter_map(|task| task.id.clone()).collect::<Vec<_>>()
    };
    let crowding = asked("crowding-distance");
    assert!(crowding.iter().any(|id| id.starts_with("crowding")) && !crowding.contains(&"front.1".into()));
    assert!(!asked("tabu-knapsack").contains(&"start_fitness".into()));

    for (exercise, shown) in [
        ("seeded-bugs-as-mutants", "seeded.F1.L3"),
        ("reach-the-crash", "verdict"),
        ("equivalent-mutant", "killed_by.M2"),
    ] {
        assert!(!asked(exercise).contains(&shown.into()), "{exercise}");
    }
    for (exercise, answer) in
        [("concolic-needle", "pin + 7 =="), ("avm-move-by-move", "0.9565"), ("three-values", "alarm(79)")]
    {
        assert!(!Worked::new(load(exercise)).paper(Layout::Markdown).contains(answer), "{exercise}");
    }

    // The cells of the one MC/DC pair are as blank as the rest.
    assert!(!Worked::new(load("exam-3-coverage")).paper(Layout::Markdown).contains("| F |"));
}

#[test]
fn no_edge_of_a_graph_runs_through_a_node() {
    let edges =
        [(0, 1), (0, 2), (1, 1), (1, 2), (2, 1), (2, 3), (2, 3), (3, 1), (0, 4), (3, 4), (2, 5), (5, 0)];
    let nodes = (0..6).map(|node| Node::new(node.to_string()));
    let graph = Graph::new(nodes, edges.map(|(from, to)| Edge::new(from, to, "")));
    let preface = vec![Block::Figures(vec![Figure::new("Graph", graph)])];
    let svg =
        Layout::Html.body(&Document { title: "".into(), reader: Reader::Anyone, preface, sections: vec![] });
    let numbers = |after: &str| -> Vec<Vec<f64>> {
        let values = svg.split(after).skip(1).map(|rest| rest.split('"').next().unwrap());
        values.map(|value| value.split([' ', ',']).map(|number| number.parse().unwrap()).collect()).collect()
    };
    let (lines, xs, ys) =
        (numbers("<polyline points=\""), numbers(" cx=\"").concat(), numbers(" cy=\"").concat());
    assert_eq!((lines.len(), xs.len()), (edges.len(), 6));
    for (at, line) in lines.iter().enumerate() {
        assert!(!lines[..at].contains(line));
        assert!(
            line.chunks(2)
                .all(|point| xs.iter().zip(&ys).all(|(x, y)| (point[0] - x).hypot(point[1] - y) > 9.5))
        );
    }
}

#[test]
fn a_graph_that_is_too_large_or_too_tangled_to_draw_is_listed() {
    let graph = |nodes: usize, more: usize| {
        let dice = &mut Dice::new(1);
        let edges = (1..nodes)
            .map(|to| (to - 1, to))
            .chain((0..more).map(|_| (dice.below(nodes), dice.below(nodes))));
        Graph::new(
            (0..nodes).map(|node| Node::new(node.to_string())),
            edges.map(|(from, to)| Edge::new(from, to, "")),
        )
    };
    let lines = |graph: Graph| Sketch::of(&graph, 80, usize::MAX).lines.len();
    assert!(lines(graph(150, 5)) > 150);
    assert_eq!(lines(graph(150, 140)), 150);
    let preface = vec![Block::Figures(vec![Figure::new("Graph", graph(1000, 0))])];
    let document = Document { title: "".into(), reader: Reader::Anyone, preface, sections: vec![] };
    assert!(parse(&Layout::Html.body(&document)).1.replace(' ', "").contains("(998)→999"));
    assert!(!Layout::Latex.body(&document).contains("tikzpicture"));
}

#[test]
fn in_text_each_value_of_a_chart_stands_under_its_own_place() {
    let series =
        |name, xs: [f64; 2]| Series::new(name, Role::Plain, Stroke::Line, xs.map(|x| Point::new(x, 2.0 * x)));
    let chart = Chart::around(
        "x",
        "y",
        vec![series("a", [1.0, 2.0]), series("b", [1.0, 2.0]), series("c", [3.0, 4.0])],
    );
    let answers = Answers::new();
    let mut sheet = Sheet::new(Depth::Steps, &answers);
    sheet.open(|| Step::new("").figure(Figure::new("Chart", chart)));
    let text = evotutor::export::text::solution(&sheet.into_lesson());
    assert!(tokens(&text).contains("x 1 2 ¶ a 2 4 ¶ b 2 4 ¶ x 3 4 ¶ c 6 8"), "{text}");
}

#[test]
fn all_the_stops_in_turn_show_what_each_does_alone() {
    for id in ["exam-1-prioritise", "exam-2-shipping-fee", "exam-3-coverage", "ga-password"] {
        let lesson = load(id).lesson(Depth::Steps, &Answers::new());
        let route = Route::new(&lesson);
        for (at, view) in route.present_all(&lesson).enumerate() {
            let alone = route.present(&lesson, at);
            assert_eq!((view.lead, view.working, view.figures), (alone.lead, alone.working, alone.figures));
        }
    }
}

#[test]
fn marks_are_written_to_two_places() {
    let written = [(0, 1), (1, 1), (10, 1), (5, 2), (2, 3), (1, 200), (999, 1000)]
        .map(|(part, of)| marks(&share(part, of)));
    assert_eq!(written, ["0 marks", "1 mark", "10 marks", "2.5 marks", "0.67 marks", "0.01 marks", "1 mark"]);
}

#[test]
fn a_key_lists_every_choice_that_is_accepted() {
    let Worked { lesson, handout, .. } = Worked::new(load("exam-2-shipping-fee"));
    assert!(
        write(Layout::Markdown, &Section::key(1, &lesson, &handout)).contains("**elitism (or gradual)**")
    );
}

#[test]
fn an_authors_text_stays_text() {
    let worked = Worked::new(load(HOSTILE));
    for html in [worked.paper(Layout::Html), worked.solutions(Layout::Html)] {
        let (names, text) = parse(&html);
        assert!(!names.iter().any(|name| ["script", "img", "u", "i"].contains(&name.as_str())), "{html}");
        assert!(
            text.contains("<script>alert(1)</script>") && text.contains("다음 <b>세대</b> & 100%"),
            "{text}"
        );
        assert!(html.contains("<th>이름</th>"));
    }
    let paper = worked.paper(Layout::Markdown);
    let read: String = markdown(&paper)
        .into_iter()
        .map(|event| match event {
            Event::Text(text) | Event::Code(text) => text.to_string(),
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::InlineMath(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{event:?}"),
            _ => String::new(),
        })
        .collect();
    assert!(
        ["<script>alert(1)</script>", "$x_1^2$", "a*b_c", "\\input{x}", "a<b"]
            .iter()
            .all(|text| read.contains(text)),
        "{read}"
    );
    let latex = worked.solutions(Layout::Latex);
    assert_balanced(&latex);
    assert!(!latex.contains("\\input") && !latex.contains("\\end{document}"));
    assert!(
        Layout::Latex.wrap("", &latex).contains("{kotex}")
            && !Layout::Latex.wrap("", "plain").contains("{kotex}")
    );
}

#[test]
fn the_command_writes_each_format_and_overwrites_nothing_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let export = |more: &[&str]| {
        run(folder.path(), &[&["export", "exam-3-coverage", "roulette-wheel"], more].concat(), "")
    };
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    for (format, name) in [("markdown", "a.md"), ("html", "a.html"), ("latex", "a.tex"), ("moodle", "a.xml")]
    {
        assert_eq!(export(&["-o", name]).0, 0);
        assert_eq!(export(&["--format", format]).1, read(name));
    }
    let (before, (status, _, errors)) = (read("a.html"), export(&["--solutions", "-o", "a.html"]));
    assert!(status == 2 && errors.contains("a.html exists already") && read("a.html") == before, "{errors}");
    assert_eq!(export(&["--solutions", "-o", "a.html", "--force"]).0, 0);
    let solutions = read("a.html");
    assert!(solutions.contains("<script>") && !before.contains("<script") && solutions.contains("<svg"));
    assert!(!["src=", "href=", "url(", "@import"].iter().any(|link| solutions.contains(link)));
    assert!(export(&["-o", "a.pdf"]).2.contains("no format ends in .pdf"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}
