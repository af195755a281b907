//! A paper or its solutions as plain blocks, which Markdown, HTML and LaTeX each lay out.

use super::figures::Facts;
use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::lesson::figure::{Cell, Figure, Row, Table};
use crate::lesson::handout::{Handout, HandoutPart, Task, marks};
use crate::lesson::{Emphasis, Lesson, Paragraph, ParagraphKind, Part, Prose, View};
use std::collections::HashSet;

pub struct Document<'a> {
    pub title: String,
    pub reader: Reader,
    pub preface: Vec<Block>,
    pub sections: Vec<&'a Section>,
}

/// Whom a document is for.
pub enum Reader {
    Anyone,
    /// Has a line for a name.
    Candidate,
    Named(String),
}

/// One exercise.
pub struct Section {
    pub number: usize,
    pub title: String,
    pub marks: Option<Ratio>,
    pub opening: Vec<Block>,
    pub parts: Vec<Passage>,
    pub closing: Vec<Block>,
}

/// One part of an exercise. Its label is empty if it is the only one.
pub struct Passage {
    pub label: String,
    pub marks: Option<Ratio>,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Prose(Prose),
    Figures(Vec<Figure>),
    /// What is asked, under its name, with the form that the answer should take.
    Task {
        name: String,
        prompt: String,
        note: String,
        options: Vec<(String, String)>,
    },
    /// Lines for working, and whether the last is for the answer.
    Room {
        lines: usize,
        has_answer_line: bool,
    },
    Answer {
        label: String,
        text: String,
    },
    Rubric(Vec<Prose>),
    /// One step of a solution.
    Step(Vec<Block>),
    /// Shown only while its step is the latest, and never on paper.
    Passing(Vec<Block>),
}

/// What a task is called on the paper and in the sheet of answers.
pub fn task_name(section: usize, task: &Task) -> String {
    format!("Q{section}.{}", task.number)
}

/// Each list and each block of code, and every other paragraph alone.
pub(super) fn runs(prose: &Prose) -> impl Iterator<Item = &[Paragraph]> {
    prose.0.chunk_by(|one, next| match (&one.kind, &next.kind) {
        (ParagraphKind::Item(one), ParagraphKind::Item(next)) => (one == "•") == (next == "•"),
        (one, next) => one == next && *one == ParagraphKind::Verbatim,
    })
}

impl Section {
    /// The questions, with room to answer them.
    pub fn questions(number: usize, handout: &Handout) -> Self {
        let mut drawn = Drawn::default();
        let opening = opening(handout, &mut drawn);
        let opening_words = handout.opening.iter().flat_map(|view| view.lead.0.iter().chain(&view.working.0));
        let mut said: HashSet<String> = opening_words.map(Paragraph::text).collect();
        let parts = handout.parts.iter().map(|part| {
            let (mut blocks, mut wanted) = (Block::prose(&part.prompt), "");
            for task in &part.tasks {
                // Nothing is said twice: neither a rule, nor the form of a run of answers.
                let lead = task.lead.0.iter().map(Paragraph::text).filter(|text| said.insert(text.clone()));
                let prompt = words::join(lead.chain([task.prompt.clone()]), " ");
                let is_plain = task.wanted == wanted || task.wanted.is_empty() || !task.options.is_empty();
                let note = if is_plain { String::new() } else { format!("Give {}.", task.wanted) };
                let asked = Block::Task {
                    name: task_name(number, task),
                    prompt,
                    note,
                    options: task.options.clone(),
                };
                blocks.extend(drawn.fresh(&task.figures).into_iter().chain([asked, room(task)]));
                wanted = &task.wanted;
            }
            Passage::of(handout, part, blocks)
        });
        Self { opening, parts: parts.collect(), ..Self::bare(number, handout) }
    }

    /// The answers alone, to mark by.
    pub fn key(number: usize, lesson: &Lesson, handout: &Handout) -> Self {
        let parts = handout.parts.iter().zip(&lesson.parts).map(|(set, part)| {
            let answer = |task: &Task| {
                let name = format!("{} ({})", task_name(number, task), marks(&task.marks));
                let Some(question) = task.id.as_ref().map(|id| &lesson.results[id].question) else {
                    let heading = Block::Answer { label: name, text: "in words".into() };
                    return [heading].into_iter().chain(Block::model_answer(part)).collect();
                };
                // A long answer is cut short where it is shown.
                let whole = if question.shown.contains('…') { &question.written } else { &question.shown };
                let is_free =
                    |id: &str| lesson.results[id].question.is_free && lesson.asked().any(|asked| asked == id);
                let others = match () {
                    () if task.id.iter().flat_map(|id| lesson.sources(id)).any(is_free) => {
                        " (or what follows from the student's own choice)".into()
                    }
                    () if !question.ties.is_empty() => format!(" (or {})", words::or(&question.ties)),
                    () if question.has_rule && task.options.is_empty() => {
                        " (or any answer that is as good)".into()
                    }
                    () => String::new(),
                };
                vec![Block::Answer {
                    label: format!("{name} {}", question.label),
                    text: format!("{whole}{others}"),
                }]
            };
            Passage::of(handout, set, set.tasks.iter().flat_map(answer).collect())
        });
        Self { parts: parts.collect(), ..Self::bare(number, handout) }
    }

    pub(super) fn bare(number: usize, handout: &Handout) -> Self {
        let marks = handout.has_marks.then(|| handout.marks());
        Self { number, title: handout.title.clone(), marks, opening: vec![], parts: vec![], closing: vec![] }
    }
}

impl Passage {
    pub(super) fn of(handout: &Handout, part: &HandoutPart, blocks: Vec<Block>) -> Self {
        Self { label: part.label.clone(), marks: handout.has_marks.then(|| part.marks()), blocks }
    }
}

impl Block {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Prose(Prose::plain(text))
    }

    pub(super) fn rubric(part: &Part) -> Option<Self> {
        (!part.rubric.is_empty()).then(|| Self::Rubric(part.rubric.clone()))
    }

    /// What an answer in words is marked against.
    pub(super) fn model_answer(part: &Part) -> impl Iterator<Item = Self> {
        Self::prose(&part.why).into_iter().chain(Self::rubric(part))
    }

    /// An author's Markdown tables become real ones.
    pub fn prose(prose: &Prose) -> Vec<Self> {
        let runs = prose.0.chunk_by(|one, next| table_row(one).is_some() == table_row(next).is_some());
        let block = |run: &[Paragraph]| {
            let mut rows = run.iter().filter_map(table_row);
            let Some(header) = rows.next() else { return Self::Prose(Prose(run.to_vec())) };
            let rows = rows.map(|cells| Row::new(cells.into_iter().map(Cell::from)));
            Self::Figures(vec![Figure::new("", Table::new(header, rows))])
        };
        runs.map(block).collect()
    }
}

/// The figures so far, so that none is drawn that only repeats one of them.
#[derive(Default)]
pub(super) struct Drawn(Vec<Facts>);

impl Drawn {
    pub fn is_fresh(&mut self, figure: &Figure) -> bool {
        let facts = Facts::of(figure);
        let is_fresh = !figure.is_spare && !self.0.iter().any(|earlier| facts.are_within(earlier));
        self.0.extend(is_fresh.then_some(facts));
        is_fresh
    }

    pub fn fresh(&mut self, figures: &[Figure]) -> Option<Block> {
        let fresh: Vec<Figure> = figures.iter().filter(|figure| self.is_fresh(figure)).cloned().collect();
        (!fresh.is_empty()).then_some(Block::Figures(fresh))
    }
}

/// The problem, as it is stated before the first question.
pub(super) fn opening(handout: &Handout, drawn: &mut Drawn) -> Vec<Block> {
    let blocks = |view: &View| {
        Block::prose(&view.lead)
            .into_iter()
            .chain(drawn.fresh(&view.figures))
            .chain(Block::prose(&view.working))
    };
    handout.opening.iter().flat_map(blocks).collect()
}

fn room(task: &Task) -> Block {
    match &task.id {
        Some(_) => Block::Room { lines: if task.options.is_empty() { 2 } else { 1 }, has_answer_line: true },
        None => {
            let lines = (2.0 * ratio::float(&task.marks)).clamp(4.0, 12.0) as usize;
            Block::Room { lines, has_answer_line: false }
        }
    }
}

fn table_row(paragraph: &Paragraph) -> Option<Vec<String>> {
    let cells = paragraph.spans.split(|span| span.text == " │ " && span.emphasis == Emphasis::None);
    let cells: Vec<String> =
        cells.map(|spans| spans.iter().map(|span| span.text.as_str()).collect()).collect();
    (paragraph.kind == ParagraphKind::Verbatim && cells.len() > 1).then_some(cells)
}
