//! The elements that Moodle's importer reads (`question/format/xml/format.php`).

use super::rules::{Answer, Item, Rule};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{join, shorten};
use crate::export::document::Block;
use crate::export::drawing::{Drawing, svg};
use crate::export::html::{self, escape};
use base64::prelude::{BASE64_STANDARD, Engine};

pub struct Question<'a> {
    pub name: String,
    pub context: &'a [Block],
    pub prompt: &'a str,
    pub working: &'a [&'a Block],
    pub marks: Ratio,
    pub item: &'a Item,
}

/// A slash parts one category from the next, unless it is doubled.
pub fn category(title: &str) -> String {
    let path = format!("$course$/top/evotutor/ {} ", name(title).replace('/', "//"));
    format!(
        "<question type=\"category\">\n<category><text>{}</text></category>\n</question>\n",
        escape(&path)
    )
}

impl Question<'_> {
    pub fn render(&self) -> String {
        let (kind, rest) = match &self.item.rule {
            Rule::Numerical(answers) => {
                let numbers = answers.iter().map(|(it, within)| {
                    answer(it, &it.text, share(it), &format!("<tolerance>{within}</tolerance>"))
                });
                ("numerical", join(numbers, ""))
            }
            Rule::Short(answers) => {
                // An asterisk is a wildcard, unless it follows a backslash.
                let texts = answers.iter().map(|it| answer(it, &it.text.replace('*', "\\*"), share(it), ""));
                ("shortanswer", format!("<usecase>0</usecase>\n{}", join(texts, "")))
            }
            Rule::One(answers) => ("multichoice", choices(answers, true, share)),
            Rule::Several(answers, advice) => {
                let each = 100.0 / answers.iter().filter(|it| it.is_right).count() as f64;
                let advice: Vec<Block> = advice.iter().map(Block::text).collect();
                let feedback =
                    ["partiallycorrectfeedback", "incorrectfeedback"].map(|tag| rich(tag, &advice));
                (
                    "multichoice",
                    choices(answers, false, |it| if it.is_right { each } else { -100.0 })
                        + &feedback.concat(),
                )
            }
            Rule::Essay(guidance) => (
                "essay",
                "<responseformat>plain</responseformat>\n<responserequired>1</responserequired>\n\
                 <responsefieldlines>10</responsefieldlines>\n<attachments>0</attachments>\n"
                    .to_string()
                    + &rich("graderinfo", guidance),
            ),
        };
        let task = Block::Task {
            name: String::new(),
            prompt: self.prompt.into(),
            note: self.item.note.clone(),
            options: vec![],
        };
        format!(
            "<question type=\"{kind}\">\n<name><text>{}</text></name>\n{}{}<defaultgrade>{:.7}</defaultgrade>\n\
             <penalty>0.3333333</penalty>\n{rest}</question>\n",
            escape(&name(&self.name)),
            rich("questiontext", self.context.iter().chain([&task])),
            rich("generalfeedback", self.working.iter().copied().flat_map(lasting)),
            ratio::float(&self.marks)
        )
    }
}

/// Moodle strips from a name whatever looks like a tag.
fn name(text: &str) -> String {
    shorten(text, 120).replace('<', "‹").replace('>', "›")
}

/// A step as it stands on paper.
fn lasting(block: &Block) -> Vec<&Block> {
    match block {
        Block::Step(inner) => inner.iter().flat_map(lasting).collect(),
        Block::Passing(_) | Block::Task { .. } => vec![],
        _ => vec![block],
    }
}

fn share(answer: &Answer) -> f64 {
    if answer.is_right { 100.0 } else { 0.0 }
}

fn choices(answers: &[Answer], is_single: bool, share: impl Fn(&Answer) -> f64) -> String {
    format!(
        "<single>{is_single}</single>\n<shuffleanswers>false</shuffleanswers>\n<answernumbering>none</answernumbering>\n{}",
        join(answers.iter().map(|it| answer(it, &escape(&it.text), share(it), "")), "")
    )
}

fn answer(answer: &Answer, text: &str, share: f64, more: &str) -> String {
    format!(
        "<answer fraction=\"{}\"><text>{}</text><feedback format=\"html\"><text>{}</text></feedback>{more}</answer>\n",
        (share * 1e5).round() / 1e5,
        escape(text),
        escape(&escape(&answer.feedback))
    )
}

/// HTML, with its drawings as files of the question, since Moodle's editor drops inline SVG.
fn rich<'a>(tag: &str, blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let mut files = vec![];
    let mut illustrate = |drawing: &Drawing, title: &str| {
        let name = format!("figure-{}.svg", files.len() + 1);
        let content = BASE64_STANDARD.encode(svg::render(drawing, title));
        files.push(format!("<file name=\"{name}\" path=\"/\" encoding=\"base64\">{content}</file>"));
        format!("<img src=\"@@PLUGINFILE@@/{name}\" alt=\"{}\"/>", escape(title))
    };
    let text =
        join(blocks.into_iter().map(|block| html::blocks(std::slice::from_ref(block), &mut illustrate)), "");
    format!("<{tag} format=\"html\"><text>{}</text>{}</{tag}>\n", escape(&text), files.concat())
}
