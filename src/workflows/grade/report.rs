//! What grading writes: the marks, each student's feedback, and the class's usual mistakes.

use super::{Finding, Grades, Outcome, Script, earned, review};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, count, shorten};
use crate::export::document::{Block, Document, Passage, Reader, Section};
use crate::export::figures::plain_table;
use crate::export::{Layout, csv};
use crate::lesson::Verdict;
use crate::lesson::handout::{figure_of, marks};
use crate::workflows::papers::Files;
use crate::workflows::papers::record::{SetQuestion, SetTask};
use indexmap::IndexMap;
use num_traits::Zero;
use rayon::prelude::*;
use std::ops::Range;

const MOST_MISTAKES: usize = 5;
const MOST_QUOTED: usize = 2000;

/// The students who made one mistake in one part.
struct Mistake<'a> {
    students: usize,
    tasks: Vec<&'a str>,
    example: &'a str,
}

impl Grades<'_> {
    pub fn files(&self, layout: Layout) -> Files {
        let extension = layout.extension();
        let feedback = |(index, script): (usize, &Script)| {
            (
                format!("feedback/{}.{extension}", script.student.file_stem(index)),
                self.feedback(script, layout),
            )
        };
        let mut files: Files = self.scripts.par_iter().enumerate().map(feedback).collect();
        files.push((format!("report.{extension}"), self.report(layout)));
        files.extend([("marks.csv".into(), self.marks()), (review::FILE_NAME.into(), review::write(self))]);
        files
    }

    /// How the class did and what is left to do, a sentence to each.
    pub fn summary(&self) -> Vec<String> {
        let totals: Vec<Ratio> = self.present().map(|script| script.earned.clone()).collect();
        let outcomes = self.scripts.iter().flat_map(|script| &script.outcomes);
        let (waiting, decided) = (self.waiting(), outcomes.filter(|outcome| outcome.is_decided()).count());
        let absent: Vec<_> =
            self.scripts.iter().filter(|script| script.is_absent()).map(|script| script.student).collect();
        let mean = totals.iter().min().zip(totals.iter().max()).map(|(least, most)| {
            format!(
                " The mean{} is {} of {}, and the range {} to {}.",
                if waiting > 0 { " so far" } else { "" },
                figure_of(&ratio::mean(&totals)),
                figure_of(&self.record.marks()),
                figure_of(least),
                figure_of(most)
            )
        });
        let (papers, review) = (count(self.scripts.len(), "paper"), review::FILE_NAME);
        let mut sentences = vec![format!("Marked {} of {papers}.{}", totals.len(), mean.unwrap_or_default())];
        if !absent.is_empty() {
            sentences.push(format!("No answers came from {}.", words::and(&absent)));
        }
        if decided > 0 {
            sentences.push(format!("{} came from {review}.", count(decided, "mark")));
        }
        if !self.doubted.is_empty() {
            sentences.push(format!(
                "This release does not confirm the key that release {} stored for {}. An answer that matches \
                 that key is right, and a person marks the others.",
                self.record.release,
                words::and(self.doubted.iter().map(|number| format!("Q{number}")))
            ));
        }
        if waiting > 0 {
            let verb = words::agree(waiting, "waits", "wait");
            sentences.push(format!("{} {verb} for a person, in {review}.", count(waiting, "answer")));
        }
        sentences
    }

    /// How many answers a person has yet to mark.
    pub fn waiting(&self) -> usize {
        let outcomes = self.scripts.iter().flat_map(|script| &script.outcomes);
        outcomes.filter(|outcome| outcome.earned.is_none()).count()
    }

    fn present(&self) -> impl Iterator<Item = &Script<'_>> {
        self.scripts.iter().filter(|script| !script.is_absent())
    }

    /// Each question, and where its tasks lie among those of the paper.
    fn questions(&self) -> impl Iterator<Item = (usize, &SetQuestion, Range<usize>)> {
        (1..).zip(&self.record.questions).scan(0, |start, (number, question)| {
            *start += question.tasks.len();
            Some((number, question, *start - question.tasks.len()..*start))
        })
    }

    /// A mark that is not known yet is an empty cell, and never a 0.
    fn marks(&self) -> String {
        let header =
            ["id", "name", "status", "total", "out of", "still to mark"].map(String::from).into_iter();
        let header = header.chain(self.questions().map(|(number, ..)| format!("Q{number}")));
        let header: Vec<String> = header.chain(self.record.tasks().map(|task| task.name.clone())).collect();
        let most = self.record.marks();
        let row = |script: &Script| {
            let mut row = vec![script.student.id.clone(), script.student.name.clone()];
            if script.is_absent() {
                row.push("absent".into());
            } else {
                row.push(if script.waiting.is_zero() { "marked" } else { "provisional" }.into());
                row.extend([&script.earned, &most, &script.waiting].map(figure_of));
                row.extend(self.questions().map(|(.., tasks)| figure_of(&earned(&script.outcomes[tasks]))));
                row.extend(
                    script.outcomes.iter().map(|it| it.earned.as_ref().map(figure_of).unwrap_or_default()),
                );
            }
            row.resize(header.len(), String::new());
            row
        };
        csv::sheet([header.clone()].into_iter().chain(self.scripts.iter().map(row)))
    }

    /// A section for each question, with these blocks for each run of tasks that make a part.
    fn sections(&self, blocks: impl Fn(&[SetTask], Range<usize>) -> Vec<Block>) -> Vec<Section> {
        let total = |tasks: &[SetTask]| Some(ratio::sum(tasks.iter().map(|task| &task.marks)));
        let section = |(number, question, Range { mut start, .. }): (usize, &SetQuestion, Range<usize>)| {
            let parts = question.tasks.chunk_by(|one, next| one.part == next.part).map(|tasks| {
                start += tasks.len();
                Passage {
                    label: tasks[0].part.clone(),
                    marks: total(tasks),
                    blocks: blocks(tasks, start - tasks.len()..start),
                }
            });
            let (title, marks) = (question.title.clone(), total(&question.tasks));
            Section { number, title, marks, opening: vec![], parts: parts.collect(), closing: vec![] }
        };
        self.questions().map(section).collect()
    }

    fn feedback(&self, script: &Script, layout: Layout) -> String {
        let Script { earned, waiting, .. } = script;
        let mut standing = format!("You have {} of {}.", figure_of(earned), marks(&self.record.marks()));
        standing.extend(
            (!waiting.is_zero())
                .then(|| format!(" Answers worth {} more are still to be marked.", figure_of(waiting))),
        );
        let sections = self.sections(|_, range| script.outcomes[range].iter().flat_map(remarks).collect());
        layout.file(&Document {
            title: format!("{}: feedback", self.record.title),
            reader: Reader::Named(script.student.to_string()),
            preface: vec![Block::text(if script.is_absent() {
                "No answers were handed in.".into()
            } else {
                standing
            })],
            // The answers are not for someone who has yet to sit the paper.
            sections: sections.iter().filter(|_| !script.is_absent()).collect(),
        })
    }

    fn report(&self, layout: Layout) -> String {
        let sections = self.sections(|tasks, range| {
            let rows = tasks.iter().zip(range.clone()).map(|(task, at)| self.tally(task, at));
            let header = ["", "right", "follows on", "wrong", "blank", "for a person", "mean", "out of"];
            let mistakes = self.mistakes(tasks, range.clone());
            let common = mistakes.iter().take(MOST_MISTAKES).map(|(name, mistake)| {
                vec![
                    name.replace('-', " "),
                    mistake.students.to_string(),
                    words::chain(&mistake.tasks, ", "),
                    mistake.example.into(),
                ]
            });
            let common = plain_table(
                "Most common mistakes",
                ["mistake", "students", "in", "what one was told"],
                common,
            );
            let tables = [plain_table("Answers", header, rows)]
                .into_iter()
                .chain((!mistakes.is_empty()).then_some(common));
            vec![Block::Figures(tables.collect())]
        });
        layout.file(&Document {
            title: format!("{}: report", self.record.title),
            reader: Reader::Anyone,
            preface: self.summary().into_iter().map(Block::text).collect(),
            sections: sections.iter().collect(),
        })
    }

    fn tally(&self, task: &SetTask, at: usize) -> Vec<String> {
        let mut counts = [0; 5];
        for script in self.present() {
            counts[match &script.outcomes[at].finding {
                Finding::Marked(mark, _) if mark.verdict == Verdict::Correct => 0,
                Finding::Marked(mark, _) if mark.verdict == Verdict::FollowThrough => 1,
                Finding::Marked(..) => 2,
                Finding::Blank => 3,
                Finding::Referred(_) => 4,
            }] += 1;
        }
        let earned: Vec<Ratio> =
            self.present().filter_map(|script| script.outcomes[at].earned.clone()).collect();
        let mean = if earned.is_empty() { String::new() } else { figure_of(&ratio::mean(&earned)) };
        let counts = counts.iter().map(usize::to_string);
        [task.name.clone()].into_iter().chain(counts).chain([mean, figure_of(&task.marks)]).collect()
    }

    /// The named mistakes in a part, the most common first. A student counts once for each.
    fn mistakes<'m>(&'m self, tasks: &'m [SetTask], range: Range<usize>) -> IndexMap<&'m str, Mistake<'m>> {
        let mut mistakes: IndexMap<&str, Mistake> = IndexMap::new();
        for script in self.present() {
            let mut made = vec![];
            for (task, outcome) in tasks.iter().zip(&script.outcomes[range.clone()]) {
                let Finding::Marked(mark, _) = &outcome.finding else { continue };
                let Some(name) = mark.mistake else { continue };
                let mistake = mistakes.entry(name).or_insert(Mistake {
                    students: 0,
                    tasks: vec![],
                    example: &mark.feedback,
                });
                mistake.students += usize::from(!made.contains(&name));
                mistake.tasks.extend(Some(task.name.as_str()).filter(|task| !mistake.tasks.contains(task)));
                made.push(name);
            }
        }
        mistakes.values_mut().for_each(|mistake| mistake.tasks.sort_by_key(|task| (task.len(), *task)));
        mistakes.sort_by(|_, one, _, other| other.students.cmp(&one.students));
        mistakes
    }
}

/// What a student is told about one answer.
fn remarks(outcome: &Outcome) -> Vec<Block> {
    let Outcome { task, key, written, finding, expected, decision, earned } = outcome;
    let note = match earned {
        Some(earned) => format!("({} of {})", figure_of(earned), figure_of(&task.marks)),
        None => format!("(still to be marked, out of {})", figure_of(&task.marks)),
    };
    let comment = decision.as_ref().map(|decision| decision.comment.clone()).unwrap_or_default();
    let verdict = match finding {
        Finding::Marked(mark, _) if !outcome.is_decided() => {
            format!("{} {} {comment}", mark.verdict.sign(), mark.feedback)
        }
        _ => comment,
    };
    let is_correct = matches!(finding, Finding::Marked(mark, _) if mark.verdict == Verdict::Correct);
    let quoted = if written.is_empty() {
        "You left it blank.".into()
    } else {
        format!("You wrote “{}”.", shorten(written, MOST_QUOTED))
    };
    let mut blocks = vec![
        Block::Task { name: task.name.clone(), prompt: key.label.clone(), note, options: vec![] },
        Block::text(format!("{quoted} {verdict}").trim()),
    ];
    if earned.is_some() && !is_correct && !expected.is_empty() {
        blocks.push(match key.id {
            Some(_) => Block::Answer { label: "A right answer".into(), text: expected.clone() },
            None => Block::text(format!("A model answer: {expected}")),
        });
    }
    blocks
}
