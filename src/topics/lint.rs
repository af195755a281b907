//! Checking an author's file the way a student would meet it.

use super::Exercise;
use crate::base::words;
use crate::base::work::Progress;
use crate::lesson::{Answers, Depth, FreeChoices, Lesson, Verdict};
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;

/// LaTeX commands whose first letter is also one of TOML's escapes.
const LATEX: &str = "bar beta begin bmod boldsymbol binom big bot emph end epsilon equiv eta exists exp forall frac \
    nabla ne neg neq notin nu rangle rceil rfloor rho right rightarrow \
    tau text textbf textit texttt tfrac theta tilde times to top";
/// Wrong answers are tried one at a time, so a large lesson has only its first ones tried.
const MOST_TRIED: usize = 200;

/// Everything that is wrong with the exercise.
pub fn lint(source: &Source, progress: &Progress) -> Vec<InputError> {
    let document = Document::parse(source.text());
    let mut faults: Vec<Fault> = document.iter().flat_map(latex_escapes).collect();
    let loaded = Exercise::load(source.clone(), progress);
    if let (Ok(exercise), Ok(document)) = (&loaded, &document) {
        let lesson = exercise.lesson(Depth::Steps, &Answers::new());
        faults.extend(unknown_values(&document.wording(), source.text(), &lesson));
        faults.extend(marking_faults(exercise, &lesson));
    }
    faults.into_iter().map(|fault| fault.locate(source)).chain(loaded.err()).collect()
}

fn latex_escapes(document: &Document) -> Vec<Fault> {
    let mut faults = vec![];
    for (offset, written) in document.escaped_strings() {
        let mut characters = written.char_indices();
        while let Some((at, _)) = characters.find(|(_, character)| *character == '\\') {
            characters.next();
            let word = written[at + 1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
            if LATEX.split_whitespace().any(|command| command == word) {
                let cause = format!("TOML reads the `\\{}` of `\\{word}` as a control character", &word[..1]);
                let fault = Fault::new(
                    cause,
                    "put this text in single quotes ('…' or '''…'''), or double the backslash",
                );
                faults.push(fault.spanning(Some(offset + at..offset + at + 1 + word.len())));
            }
        }
    }
    faults
}

/// `{fitness.C9}` is plain text to a lesson, but its author surely meant a result.
fn unknown_values(wording: &str, text: &str, lesson: &Lesson) -> Vec<Fault> {
    let braced = wording.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0));
    let is_quantity = |name: &str| lesson.results.keys().any(|id| id.split('.').next() == Some(name));
    let unknown = braced.filter(|id| {
        !lesson.results.contains_key(*id) && id.split_once('.').is_some_and(|(name, _)| is_quantity(name))
    });
    let fault = |id: &str| {
        let fault = Fault::new(
            format!("`{{{id}}}` is not a result of this exercise"),
            words::suggest(id, lesson.results.keys().map(String::as_str)),
        );
        fault.spanning(text.find(&format!("{{{id}}}")).map(|at| at..at + id.len() + 2))
    };
    unknown.map(fault).collect()
}

fn marking_faults(exercise: &Exercise, lesson: &Lesson) -> Vec<Fault> {
    let remedy = "give plainer names, which cannot be taken for one another or for a separator";
    let own: Answers =
        lesson.results.iter().map(|(id, entry)| (id.clone(), entry.question.written.clone())).collect();
    let refused = exercise
        .mark(&own, FreeChoices::Awaited)
        .into_iter()
        .filter(|(_, mark)| mark.verdict != Verdict::Correct);
    let mut faults: Vec<Fault> = refused
        .map(|(id, mark)| {
            Fault::new(
                format!(
                    "the answer `{}` to {id} is marked {}",
                    words::shorten(&own[&id], 60),
                    mark.verdict.name()
                ),
                remedy,
            )
        })
        .collect();
    for id in lesson.asked().take(MOST_TRIED) {
        let Some(wrong) = &lesson.results[id].question.spoiled else { continue };
        let marks = exercise.mark(&Answers::from([(id.to_string(), wrong.clone())]), FreeChoices::FromFile);
        if marks.get(id).is_some_and(|mark| mark.verdict.earns_the_mark()) {
            faults.push(Fault::new(
                format!("the wrong answer `{}` to {id} is accepted", words::shorten(wrong, 60)),
                remedy,
            ));
        }
    }
    faults
}
