//! Syntactic matching: which lines have the pattern's shape, and why others nearly do.

use super::{SemSeed, brief, figures};
use crate::base::words::{count, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Members;
use crate::lesson::{Sheet, Step};
use crate::python::fragments::{Outline, WordKind};
use crate::testing::semseed::matching::matches;
use crate::testing::semseed::pattern::{Side, shape_of};
use crate::topics::shared::first_rows;
use std::ops::Range;

const MOST_MISSES_EXPLAINED: usize = 2;

/// Code that a reader could take for a match.
struct Miss {
    mistake: &'static str,
    why: &'static str,
    /// Every run of words that making this mistake accepts.
    places: Vec<Range<usize>>,
}

/// Returns the lines that match `shape`, counted from 0.
pub fn teach(sheet: &mut Sheet, problem: &SemSeed, fix: usize, shape: &str) -> Vec<usize> {
    let (id, name, code) = (problem.id("matches", fix), &problem.fixes[fix], &problem.seeder.code);
    let (pattern, is_short) = (&problem.seeder.patterns[fix], problem.has_short_code());
    let model: Vec<usize> = if shape == pattern.shapes[0] {
        problem.spots(fix).map(|spot| spot.line() - 1).collect()
    } else {
        matches(code, &[shape]).into_iter().flatten().flatten().map(|found| found.line - 1).collect()
    };
    let misses = || if is_short { misses(problem, fix) } else { vec![] };
    let lines = sheet.ask(&id, Members::of(&problem.lines), model, |ask| {
        let accepted = problem.spots(fix).filter(|spot| spot.site.choices.is_some());
        let ask = ask
            .label(format!("Lines that match {name}"))
            .prompt(format!("Which lines match {name} syntactically?"))
            .uses([problem.id("pattern", fix)])
            .hint("Look at every expression, inner ones too, and every simple statement. The names do not matter yet.")
            .hint("A line matches if one of them, numbered afresh, is the same as the fixed side.")
            .hint(format!("Look for “{}”, with different tokens for different placeholders.", shorten(shape, 70)))
            .each(misses(), |ask, miss| {
                let lines = Members::sorted(miss.places.iter().map(|words| line_of(code, words) - 1));
                ask.mistake(miss.mistake, lines, miss.why)
            })
            .mistake(
                "threshold-applied",
                accepted.map(|spot| spot.line() - 1).collect(),
                "Those are the lines that pass the threshold, which comes later. Here only the shape counts.",
            );
        if is_short { ask } else { ask.given() }
    });
    if is_short {
        sheet.usually_ask(&id);
    }
    sheet.explain(&id, || explain(problem, fix, &misses()));
    lines
}

fn explain(problem: &SemSeed, fix: usize, misses: &[Miss]) -> Step {
    let (id, code) = (problem.id("matches", fix), &problem.seeder.code);
    let match_on = |line: usize| problem.spots(fix).find(|spot| spot.line() == line);
    let mut near: Vec<(usize, &Range<usize>)> =
        misses.iter().flat_map(|miss| &miss.places).map(|words| (line_of(code, words), words)).collect();
    near.retain(|(line, _)| match_on(*line).is_none());
    near.sort_by_key(|(line, _)| *line);
    near.dedup_by_key(|(line, _)| *line);
    let found = if problem.has_short_code() {
        figures::code(problem, 1, 0..0, |line| {
            let is_near = near.iter().any(|(number, _)| *number == line.number);
            let mark = match match_on(line.number) {
                Some(_) => Cell::new("✓", Role::Good),
                None => Cell::new(if is_near { "✗" } else { " " }, Role::Bad),
            };
            line.mark = mark.until(&id, " ");
        })
    } else {
        let rows =
            problem.spots(fix).map(|spot| Row::new([format!("L{}", spot.line()).into(), spot.text().into()]));
        Figure::new("Matches", Table::bare(first_rows(rows))).after(&id)
    };
    let shape = Cell::new(shorten(&problem.seeder.patterns[fix].shapes[0], 70), Role::New);
    let wanted = Table::bare([Row::new([shape.after(&problem.id("pattern", fix))])]);
    let outcome = match problem.spots(fix).next() {
        None => "No line has that shape, so this fix seeds nothing here.".into(),
        Some(first) => format!(
            "The shape is found on {}: see “{}” on L{}. Where a line has it twice, the leftmost counts.",
            count(problem.sites[fix].len(), "line"),
            first.text(),
            first.line()
        ),
    };
    let example = problem.spots(fix).next().filter(|_| !problem.has_short_code());
    let step = Step::new(format!("Where {} fits", problem.fixes[fix]))
        .lead("Each expression and simple statement is abstracted on its own, and compared with the fixed side.")
        .say(outcome)
        .figures([found, Figure::new("Fixed side", wanted)])
        .figures(example.map(|spot| figures::code_at(spot).spare().after(&id)));
    near.into_iter().take(MOST_MISSES_EXPLAINED).fold(step, |step, (line, words)| {
        let why = match code.has_fragment(words) {
            true => format!("abstracts to “{}”", brief(&shape_of(code, words.clone()))),
            false => "is not an expression or statement of its own".into(),
        };
        step.point(format!("Not L{line}: “{}” {why}.", brief(&code.text[code.span(words)])))
    })
}

fn line_of(code: &Outline, words: &Range<usize>) -> usize {
    code.line_at(code.words[words.start].span.start)
}

fn misses(problem: &SemSeed, fix: usize) -> Vec<Miss> {
    let (code, pattern) = (&problem.seeder.code, &problem.seeder.patterns[fix]);
    let length = pattern.fixed.words().len();
    let fragments = |length: usize| code.fragments.iter().filter(move |words| words.len() == length).cloned();
    let has_shape = |side: &Side| {
        let shape = shape_of(side.outline(), side.words());
        move |words: &Range<usize>| shape_of(code, words.clone()) == shape
    };
    // The same symbols in the same places, with each other word as `seen` sees it.
    let loosely = |seen: fn(WordKind) -> WordKind| {
        let wanted = pattern.fixed.outline();
        let is_alike = |(at, word): (usize, usize)| match wanted.words[at].kind {
            WordKind::Syntax => wanted.spelling(at) == code.spelling(word),
            kind => seen(kind) == seen(code.words[word].kind),
        };
        fragments(length).filter(|words| words.clone().enumerate().all(is_alike)).collect()
    };
    let runs = (length..=code.words.len()).map(|end| end - length..end);
    let on_one_line = runs.filter(|words| !code.text[code.span(words)].contains('\n'));
    let any_token = |kind| if kind == WordKind::Literal { WordKind::Identifier } else { kind };
    let mut misses = vec![
        Miss {
            mistake: "repeats-ignored",
            why: "The same placeholder needs the same token, and different placeholders need different ones.",
            places: loosely(|kind| kind),
        },
        Miss {
            mistake: "kinds-confused",
            why: "An id stands only for an identifier, and a lit only for a literal.",
            places: loosely(any_token),
        },
        Miss {
            mistake: "not-an-expression",
            why: "The tokens must make a whole expression or statement. In a + b * c there is no a + b.",
            places: on_one_line.filter(has_shape(&pattern.fixed)).collect(),
        },
        Miss {
            mistake: "buggy-side",
            why: "Those lines have the shape of the buggy side. Seeding looks for the fixed side, to break it.",
            places: fragments(pattern.buggy.words().len()).filter(has_shape(&pattern.buggy)).collect(),
        },
    ];
    misses.retain(|miss| !miss.places.is_empty());
    misses
}
