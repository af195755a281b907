//! A fix becomes a pattern.

use super::forms::Pieces;
use super::{SemSeed, brief, figures};
use crate::base::words::{agree, and, join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::python::fragments::{Outline, WordKind};
use crate::testing::semseed::pattern::{Pattern, Slot, prefix, shape_of};

/// A way of abstracting that goes wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    RepeatsNumbered,
    OneCount,
    LiteralKept,
    FunctionKept,
}

const SLIPS: [(Slip, &str, &str); 4] = [
    (
        Slip::RepeatsNumbered,
        "repeats-numbered",
        "A token that comes again keeps its number. That is how the pattern knows that the two are the same.",
    ),
    (
        Slip::OneCount,
        "one-count",
        "Identifiers and literals are counted apart, so the first literal is lit1.",
    ),
    (
        Slip::LiteralKept,
        "literal-kept",
        "Literals become placeholders too, and True, False and None are literals.",
    ),
    (
        Slip::FunctionKept,
        "function-kept",
        "The names of functions and attributes are identifiers like any other.",
    ),
];

/// Returns the two sides of the pattern.
pub fn teach(sheet: &mut Sheet, problem: &SemSeed, fix: usize) -> Vec<String> {
    let (id, name, pattern) =
        (problem.id("pattern", fix), &problem.fixes[fix], &problem.seeder.patterns[fix]);
    let [fixed, buggy] = pattern.shapes.clone();
    let shapes = sheet.ask(&id, Pieces::Sides, pattern.shapes.to_vec(), |ask| {
        let swapped = "The fixed side comes first. Seeding undoes a fix: it finds correct code and makes it buggy.";
        let numbered_backwards = Pattern::new(pattern.buggy.clone(), pattern.fixed.clone()).shapes;
        ask.label(format!("Pattern of {name}"))
            .prompt(format!("What is the pattern of {name}? Write id1, id2, … for names and lit1, … for literals, as fixed -> buggy."))
            .hint("Keywords, operators and brackets stay as they are. Only names and values are replaced.")
            .hint("Identifiers become id1, id2, … and literals lit1, lit2, …, by first appearance, fixed side first.")
            .hint(if pattern.slots.is_empty() { "There is nothing to replace here.".into() } else { format!("Here {}.", legend(&pattern.slots)) })
            .mistake("sides-swapped", vec![buggy.clone(), fixed.clone()], swapped)
            .mistake("sides-swapped", numbered_backwards.to_vec(), swapped)
            .mistake(
                "renumbered",
                vec![fixed.clone(), shape_of(pattern.buggy.outline(), pattern.buggy.words())],
                "The numbering runs on from the fixed side, so a token has the same placeholder on both.",
            )
            .each(SLIPS, |ask, (slip, mistake, why)| ask.mistake(mistake, slipped(pattern, slip), why))
    });
    if problem.featured[fix].is_some() {
        sheet.usually_ask(&id);
    }
    let heading = format!("{name} as a pattern");
    sheet.work(&id, || {
        let bound = &pattern.slots[..pattern.bound];
        Step::new(&heading)
            .say(format!(
                "{name} turned “{}” into “{}”. To meet the same case under other names, forget the names: \
                 number the identifiers and the literals of the fixed side as they come.",
                brief(pattern.buggy.text()),
                brief(pattern.fixed.text())
            ))
            .formula(legend(bound))
            .figures([side(pattern, 0, |cell| cell), side(pattern, 1, |_| Cell::default())])
    });
    sheet.explain(&id, || {
        let unbound = pattern.unbound();
        let verdict = match unbound.len() {
            0 => "Every token of the buggy side is on the fixed side too, so a match will fill them all.".into(),
            count => format!(
                "{} {} on the buggy side alone, so {} unbound: no match will say what goes there.",
                and(unbound.iter().take(4).map(|slot| format!("{} ({})", slot.name, figures::token(&slot.token)))),
                agree(count, "is", "are"),
                agree(count, "it is", "they are")
            ),
        };
        Step::new(&heading)
            .lead("A pattern runs a fix backwards, from the fixed code to the buggy code.")
            .say("On the buggy side a token keeps the placeholder that it has, and a new one takes the next number.")
            .formula(format!("{}  →  {}", shorten(&fixed, 70), shorten(&buggy, 70)))
            .say(verdict)
            .figures([0, 1].map(|which| side(pattern, which, |cell| cell.after(&id))))
    });
    shapes
}

/// `col is id1 and width is id2`.
fn legend(slots: &[Slot]) -> String {
    shorten(
        &join(slots.iter().map(|slot| format!("{} is {}", figures::token(&slot.token), slot.name)), ", "),
        140,
    )
}

/// A side's tokens, each above what it becomes.
fn side(pattern: &Pattern, which: usize, veil: impl Fn(Cell) -> Cell) -> Figure {
    let side = [&pattern.fixed, &pattern.buggy][which];
    let tokens = side.words().map(|word| Cell::from(figures::token(side.outline().spelling(word))));
    let abstracted = pattern.shapes[which].split(' ').map(|word| {
        let role = match pattern.slots.iter().position(|slot| slot.name == word) {
            Some(slot) if slot >= pattern.bound => Role::Mutated,
            Some(_) => Role::New,
            None => Role::Muted,
        };
        veil(Cell::new(word, role))
    });
    Figure::new(["Fixed", "Buggy"][which], Table::bare([Row::new(tokens), Row::new(abstracted)]))
}

fn slipped(pattern: &Pattern, slip: Slip) -> Vec<String> {
    let mut seen: Vec<(String, WordKind)> = vec![];
    let abstracted = |code: &Outline| {
        let is = |word: usize, spelling: &str| word < code.words.len() && code.spelling(word) == spelling;
        let word = |word: usize| {
            let (spelling, kind) = (code.spelling(word), code.words[word].kind);
            let is_kept = match slip {
                Slip::LiteralKept => kind == WordKind::Literal,
                Slip::FunctionKept => is(word + 1, "(") || is(word.wrapping_sub(1), "."),
                _ => false,
            };
            if is_kept || kind == WordKind::Syntax {
                return spelling.to_string();
            }
            let repeats = (0..word).filter(|&earlier| slip == Slip::RepeatsNumbered && is(earlier, spelling));
            let key = (format!("{spelling} {}", repeats.count()), kind);
            let at = seen.iter().position(|own| *own == key).unwrap_or_else(|| {
                seen.push(key);
                seen.len() - 1
            });
            let counted = seen[..=at].iter().filter(|(_, other)| *other == kind || slip == Slip::OneCount);
            format!("{}{}", prefix(kind), counted.count())
        };
        join((0..code.words.len()).map(word), " ")
    };
    [&pattern.fixed, &pattern.buggy].map(|side| side.outline()).map(abstracted).to_vec()
}
