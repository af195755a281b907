//! New quizzes, drawn from the questions of the bundled ones.

use super::shuffle;
use crate::base::dice::Dice;
use crate::base::difficulty::Difficulty;
use crate::catalogue::{self, Entry};
use crate::notation::edit;
use crate::notation::names::Names;
use std::sync::LazyLock;
use toml_edit::{ArrayOfTables, DocumentMut, Table};

static BANK: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    catalogue::bundled().into_iter().filter(|entry| entry.kind == "quiz").filter_map(Subject::read).collect()
});

/// The questions of one bundled quiz.
struct Subject {
    id: String,
    difficulty: Difficulty,
    questions: Vec<Question>,
}

struct Question {
    /// One `[[parts]]` table.
    text: String,
    choices: Names,
}

impl Subject {
    /// `None` for a design question, whose parts make sense only under its statement.
    fn read(entry: Entry) -> Option<Self> {
        let document: DocumentMut = entry.source.text().parse().ok()?;
        let parts = document.get("parts")?.as_array_of_tables()?;
        let questions = parts.iter().map(Question::read).collect::<Option<_>>()?;
        Some(Self { id: entry.id, difficulty: entry.difficulty?, questions })
    }
}

impl Question {
    fn read(part: &Table) -> Option<Self> {
        let choices =
            Names::new(part.get("choices")?.as_array()?.iter().filter_map(|choice| choice.as_str()));
        let mut alone = DocumentMut::new();
        alone.insert("parts", ArrayOfTables::from_iter([part.clone()]).into());
        Some(Self { text: alone.to_string(), choices })
    }
}

/// One question from each of several quizzes, in teaching order.
pub fn draft(dice: &mut Dice, difficulty: Difficulty, _: usize) -> String {
    use Difficulty::{Easy, Exam, Hard};
    let levels: &[Difficulty] = difficulty.pick(&[Easy], &[Easy, Exam], &[Exam, Hard]);
    let subjects: Vec<&Subject> =
        BANK.iter().filter(|subject| levels.contains(&subject.difficulty)).collect();
    let mut drawn = dice.distinct(subjects.len(), difficulty.pick(4, 5, 6));
    drawn.sort_unstable();
    let mut text =
        "\n# A part has `choices` with `accept` (any one is right) or `require` (all are needed).\n\
                    # Without choices it is answered in words, and marked against a `rubric`.\n"
            .to_string();
    let mut edits = vec![];
    for (part, subject) in drawn.into_iter().map(|index| subjects[index]).enumerate() {
        let question = dice.pick(&subject.questions);
        text += &format!("\n# From {}\n{}", subject.id, question.text.trim_start());
        edits.extend(shuffle(part, &question.choices, dice));
    }
    edit::apply(&text, &edits).unwrap_or(text)
}
