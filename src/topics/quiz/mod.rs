//! `quiz`: questions on concepts, answered by a choice or in words.

mod bank;

use super::form::{Field, Style};
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words::{and, count};
use crate::key;
use crate::lesson::{Paper, PartKeys, Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use schemars::JsonSchema;
use serde::Deserialize;
use toml_edit::Array;

pub const TOPIC: Topic = Topic {
    kind: "quiz",
    name: "A quiz on the concepts",
    about: "Questions on concepts, with a reason for each answer",
    fields: &[
        Field::new("Question", "parts.0.prompt", Style::Text, "Which policy can lose the best individual?"),
        Field::new(
            "Choices, one to a line",
            "parts.0.choices",
            Style::Custom(super::form::lines),
            "elitism\ngenerational",
        ),
        Field::new("The right choice", "parts.0.accept", Style::Text, "generational"),
        Field::new("Why it is right", "parts.0.why", Style::Text, "It discards every parent."),
    ],
    keys: &[schema_of::<Keys>],
    load,
    draft: bank::draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The points of a last step that sums the quiz up.
    #[serde(default)]
    remember: Vec<String>,
}

struct Quiz {
    /// By part. One that is answered in words has none.
    choices: Vec<Names>,
    remember: Vec<String>,
}

fn load(reading: &Reading) -> Loaded {
    let (keys, paper): (Keys, Paper) = (reading.document.read()?, reading.document.read()?);
    if paper.parts.is_empty() {
        return Err(
            Fault::new("the quiz has no questions", "add [[parts]], each with a `prompt`").at(key!["kind"])
        );
    }
    if let Some(index) = paper.parts.iter().position(PartKeys::asks_for_results) {
        let fault =
            Fault::new("a quiz computes no results to ask for", "give the part `choices` or a `rubric`");
        return Err(fault.at(key!["parts", index, "ask"]));
    }
    Ok(Box::new(Quiz {
        choices: paper.parts.iter().map(PartKeys::choice_names).collect(),
        remember: keys.remember,
    }))
}

impl Problem for Quiz {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let written = self.choices.iter().filter(|choices| choices.is_empty()).count();
            let sorts =
                [(self.choices.len() - written, "with choices"), (written, "to answer in your own words")];
            let sorts = sorts.into_iter().filter(|(number, _)| *number > 0);
            let sorts = sorts.map(|(number, sort)| format!("{} {sort}", count(number, "question")));
            Step::new("The quiz").say(format!("This quiz has {}.", and(sorts)))
        });
        if !self.remember.is_empty() {
            sheet.close(|| self.remember.iter().fold(Step::new("What to remember"), Step::point));
        }
    }

    fn is_instructive(&self) -> bool {
        self.choices.iter().any(|choices| choices.len() > 1)
    }

    /// The questions keep their order, as one may build on another.
    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        self.choices.iter().enumerate().filter_map(|(part, choices)| shuffle(part, choices, dice)).collect()
    }
}

/// Puts a part's choices in another order, unless one of them is like "all of the above".
fn shuffle(part: usize, choices: &Names, dice: &mut Dice) -> Option<Edit> {
    let looks_upwards =
        |choice: &str| choice.to_lowercase().contains("the above") || choice.contains("위의 ");
    if choices.len() < 2 || choices.iter().any(looks_upwards) {
        return None;
    }
    let mut shuffled: Array = choices.pick(&dice.permutation(choices.len())).collect();
    shuffled.iter_mut().for_each(|choice| choice.decor_mut().set_prefix("\n  "));
    shuffled.set_trailing_comma(true);
    shuffled.set_trailing("\n");
    Some(Edit::set(key!["parts", part, "choices"], shuffled))
}
