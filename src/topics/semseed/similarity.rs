//! Semantic matching: cosines, their mean, and the threshold.

use super::figures::{self, token};
use super::{SemSeed, Spot, brief};
use crate::base::ratio::{self, approximate};
use crate::base::words::{agree, and, chain, count, join};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Real};
use crate::lesson::{Sheet, Step};
use crate::testing::semseed::mean_likeness;
use crate::testing::semseed::vectors::{dot, norm, settle};
use crate::topics::shared::{first_rows, tick};

pub const NOT_NORMALISED: &str = "That uses the dot product alone. A cosine divides it by both lengths.";

/// What a mistake makes of a pair's score, if it counts the pair at all.
type Rescoring<'a> = &'a dyn Fn(&(&str, &str), f64) -> Option<f64>;

/// Returns those of the `matches` that are seeded, counted from 0.
pub fn teach(sheet: &mut Sheet, problem: &SemSeed, fix: usize, matches: &[usize]) -> Vec<usize> {
    let (id, name, threshold) = (problem.id("accepted", fix), &problem.fixes[fix], problem.seeder.threshold);
    let scored: Vec<(usize, f64)> = problem
        .spots(fix)
        .map(|spot| (spot.line() - 1, similarity(sheet, spot)))
        .filter(|(line, _)| matches.binary_search(line).is_ok())
        .collect();
    let those = |test: &dyn Fn(f64) -> bool| -> Vec<usize> {
        scored.iter().filter(|(_, similarity)| test(*similarity)).map(|(line, _)| *line).collect()
    };
    let featured = || problem.spots(fix).filter(|spot| spot.is_featured());
    let is_by_hand = featured().count() == problem.sites[fix].len();
    let written = ratio::exact(&problem.threshold);
    let accepted = sheet.ask(&id, Members::of(&problem.lines), those(&|score| score >= threshold), |ask| {
        let listed =
            scored.iter().take(8).map(|(line, score)| format!("L{} has {}", line + 1, approximate(*score)));
        let ask = ask
            .label(format!("Lines that pass for {name}"))
            .prompt(format!("With a threshold of {written}, which lines pass for {name}?"))
            .uses(featured().map(|spot| spot.id("similarity")).chain([problem.id("matches", fix)]))
            .hint(
                "Only a line that matches can pass, and only if its tokens are enough like those of the fix.",
            )
            .hint("A match passes if its similarity is at or above the threshold.")
            .hint(format!("Compare with {written}: {}.", and(listed)))
            .mistake(
                "strict-threshold",
                those(&|score| score > threshold),
                "A match exactly at the threshold passes.",
            )
            .mistake(
                "threshold-ignored",
                those(&|_| true),
                "Those are all the matches. The ones below the threshold are dropped.",
            )
            .mistake(
                "wrong-side",
                those(&|score| score < threshold),
                "A higher cosine means more alike, so those above the threshold pass.",
            );
        if is_by_hand { ask } else { ask.given() }
    });
    if is_by_hand && !problem.sites[fix].is_empty() {
        sheet.usually_ask(&id);
    }
    sheet.explain(&id, || against_threshold(problem, fix));
    accepted
}

fn against_threshold(problem: &SemSeed, fix: usize) -> Step {
    let (id, written) = (problem.id("accepted", fix), ratio::exact(&problem.threshold));
    let mut spots: Vec<Spot> = problem.spots(fix).collect();
    if !spots.iter().all(|spot| spot.is_featured()) {
        spots.sort_by(|a, b| b.site.similarity.total_cmp(&a.site.similarity));
    }
    let row = |spot: &Spot| {
        let (score, gate) =
            (spot.site.similarity, if spot.is_featured() { spot.id("similarity") } else { id.clone() });
        let bar = Cell::new(approximate(score), Role::Plain).with_bar(score).after(&gate);
        let verdict = tick(spot.site.choices.is_some()).after(&id);
        Row::new([format!("L{}", spot.line()).into(), spot.text().into(), bar, verdict])
    };
    let mut table = Table::new(["", "match", "similarity", "passes"], first_rows(spots.iter().map(row)));
    let limit = Cell::new(&written, Role::Focus).with_bar(problem.seeder.threshold);
    table.footer.push(Row::new([Cell::default(), Cell::new("threshold", Role::Focus), limit]));
    let passing = spots.iter().filter(|spot| spot.site.choices.is_some()).count();
    let lesson = match (passing, spots.len() - passing) {
        (0, 0) => "",
        (_, 0) => "Raise the threshold, and only the places most like the fix would be left.",
        (0, _) => "Lower the threshold to seed a bug with this fix.",
        _ => "The shape is the same each time. The names alone tell where this mistake is believable.",
    };
    Step::new(format!("{} against the threshold", problem.fixes[fix]))
        .lead("A bug is seeded only where the code resembles the code that once had it.")
        .say(format!(
            "{passing} of {} {} {written}. {lesson}",
            count(spots.len(), "match"),
            agree(passing, "reaches", "reach")
        ))
        .figure(Figure::new("Matches", table).after(&problem.id("matches", fix)))
}

fn similarity(sheet: &mut Sheet, spot: Spot) -> f64 {
    if !spot.is_reported(sheet) {
        return spot.site.similarity;
    }
    let id = spot.id("similarity");
    if !spot.is_featured() {
        return sheet.ask(&id, Real, spot.site.similarity, |ask| {
            ask.label(format!("Similarity of {}", spot.title())).detail()
        });
    }
    let (pattern, pairs, vectors) = (spot.pattern(), spot.pairs(), &spot.seeder().vectors);
    let tokens = spot.seeder().bound_tokens(pattern, &spot.site.at);
    let by_slot: Vec<f64> =
        (0..pattern.bound).map(|slot| likeness(sheet, spot, slot, tokens[slot])).collect();
    let scores: Vec<f64> = pattern.positions().iter().map(|&(_, slot)| by_slot[slot]).collect();
    let both = |&(fix, code): &(&str, &str)| vectors.of(fix).zip(vectors.of(code));
    let rescored = |score: Rescoring| {
        let scores: Vec<f64> =
            pairs.iter().zip(&scores).filter_map(|(pair, &own)| score(pair, own)).collect();
        mean_likeness(&scores)
    };
    let formula =
        || format!("({}) / {}", chain(scores.iter().map(|&score| operand(score)), " + "), scores.len());
    let mean = sheet.ask(&id, Real, mean_likeness(&scores), |ask| {
        let symbols = vec![1.0; pattern.fixed.words().len() - scores.len()];
        let cosines = (0..pattern.bound).filter(|&slot| has_cosine(spot, slot, tokens[slot]));
        ask.label(format!("Similarity of {}", spot.title()))
            .prompt(format!("What is the similarity of {}?", spot.title()))
            .uses(cosines.map(|slot| cosine_id(spot, slot)).chain([spot.problem.id("matches", spot.fix)]))
            .hint("Pair each identifier and literal of the fix with the token in the same position of the match.")
            .hint("Take the mean of cos = u·v / (|u| |v|). The same text scores 1, and a token with no vector 0.")
            .hint(if scores.is_empty() { "There is no pair, and the text is the same.".into() } else { formula() })
            .mistake("not-averaged", settle(scores.iter().sum()), "That is the sum. Divide it by the number of positions.")
            .mistake("counted-once", mean_likeness(&by_slot), "The mean is over positions, so a token that comes twice counts twice.")
            .mistake(
                "missing-skipped",
                rescored(&|pair, own| (pair.0 == pair.1 || both(pair).is_some()).then_some(own)),
                "A token with no vector scores 0, and its position still counts in the mean.",
            )
            .mistake(
                "same-text-ignored",
                rescored(&|pair, own| Some(if both(pair).is_some() { own } else { 0.0 })),
                "The same text scores 1, even where it has no vector.",
            )
            .mistake(
                "not-normalised",
                rescored(&|pair, own| Some(both(pair).filter(|_| pair.0 != pair.1).map_or(own, |(u, v)| dot(u, v)))),
                NOT_NORMALISED,
            )
            .mistake(
                "symbols-counted",
                mean_likeness(&[&scores[..], &symbols].concat()),
                "Only identifiers and literals count. Keywords and operators are the same in every match.",
            )
    });
    sheet.usually_ask(&id);
    sheet.explain(&id, || {
        let is_same = pairs.iter().any(|(fix, code)| fix == code);
        let is_missing = pairs.iter().any(|pair| pair.0 != pair.1 && both(pair).is_none());
        let notes = [(is_same, "The same text scores 1."), (is_missing, "A token with no vector scores 0.")];
        let notes = join(notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| note), " ");
        let mean = if scores.is_empty() { "1".into() } else { format!("{} {}", formula(), equals(mean)) };
        Step::new(format!("How like {} is L{}?", spot.fix_name(), spot.line()))
            .lead(format!(
                "“{}” has the shape of “{}”. Is it about the same thing?",
                spot.text(),
                brief(pattern.fixed.text())
            ))
            .say(format!("The similarity is the mean over the {}. {notes}", count(scores.len(), "position")))
            .formula(format!("similarity = {mean}"))
            .figures([positions(spot, None), figures::code_at(spot).spare()])
    });
    mean
}

fn has_cosine(spot: Spot, slot: usize, target: &str) -> bool {
    let (own, vectors) = (&spot.pattern().slots[slot].token, &spot.seeder().vectors);
    own != target && vectors.find(own).and(vectors.find(target)).is_some()
}

fn cosine_id(spot: Spot, slot: usize) -> String {
    format!("{}.{}", spot.id("cosine"), spot.pattern().slots[slot].name)
}

/// The score of one placeholder. It is a result of its own where it takes a calculation.
fn likeness(sheet: &mut Sheet, spot: Spot, slot: usize, target: &str) -> f64 {
    let (own, vectors) = (&spot.pattern().slots[slot].token, &spot.seeder().vectors);
    let model = vectors.likeness(own, target);
    let Some((u, v)) = vectors.of(own).zip(vectors.of(target)).filter(|_| own != target) else {
        return model;
    };
    let (id, own, target) = (cosine_id(spot, slot), token(own), token(target));
    let formula = || {
        let products = u.iter().zip(v).map(|(&u, &v)| format!("{}×{}", operand(u), operand(v)));
        let sum = if spot.problem.has_short_vectors() {
            format!("({})", join(products, " + "))
        } else {
            approximate(dot(u, v))
        };
        format!("{sum} / ({} × {})", approximate(norm(u)), approximate(norm(v)))
    };
    let cosine = sheet.ask(&id, Real, model, |ask| {
        let ask = ask
            .label(format!("Cosine of {own} and {target}"))
            .prompt(format!("What is the cosine of “{own}” and “{target}”?"))
            .uses([spot.problem.id("matches", spot.fix)])
            .hint("It measures the angle between the vectors, whatever their lengths.")
            .hint("cos = u·v / (|u| |v|), where a length is the square root of the sum of the squares.")
            .hint(formula())
            .mistake("not-normalised", dot(u, v), NOT_NORMALISED)
            .detail();
        if spot.problem.has_short_vectors() { ask } else { ask.given() }
    });
    sheet.explain(&id, || {
        let meaning = match cosine {
            _ if norm(u) * norm(v) == 0.0 => "A vector of zeros has no direction, and scores 0.",
            0.7.. => "They point much the same way: the two are used in similar code.",
            0.3.. => "They have something in common, but not much.",
            _ => "They point different ways: the two have little to do with each other.",
        };
        Step::new(format!("How like {} is L{}?", spot.fix_name(), spot.line()))
            .lead(format!("Where the fix has “{own}”, L{} has “{target}”.", spot.line()))
            .say("Their cosine is the dot product over the two lengths.")
            .formula(format!("cos({own}, {target}) = {} {}", formula(), equals(cosine)))
            .say(meaning)
            .figure(positions(spot, Some(slot)))
            .figure(figures::fan(&own, &[(target.clone(), model, Role::Series(1))]).after(&id))
    });
    cosine
}

/// Each position's two tokens, one above the other with their vectors, and its score.
fn positions(spot: Spot, focus: Option<usize>) -> Figure {
    let (pattern, vectors) = (spot.pattern(), &spot.seeder().vectors);
    let rows = pattern.positions().iter().zip(spot.pairs()).flat_map(|(&(_, slot), (own, target))| {
        let is_lit = focus == Some(slot);
        let role = |series| if is_lit { Role::Series(series) } else { Role::Plain };
        let gate = if has_cosine(spot, slot, target) { cosine_id(spot, slot) } else { spot.id("similarity") };
        let score = Cell::new(
            approximate(vectors.likeness(own, target)),
            if is_lit { Role::New } else { Role::Plain },
        );
        let row = |place: &str, text: &str, series| {
            let vector = figures::vector_cell(spot.problem, text, role(series));
            vec![Cell::new(place, Role::Muted), Cell::new(token(text), role(series)), vector]
        };
        [
            Row::new(row("fix", own, 0)).focus(is_lit),
            Row::new([row("code", target, 1), vec![score.after(&gate)]].concat()),
        ]
    });
    Figure::new(format!("{}, by position", spot.title()), Table::new(["", "token", "vector", "score"], rows))
}

/// A number inside a calculation.
pub fn operand(number: f64) -> String {
    if number < 0.0 { format!("({})", approximate(number)) } else { approximate(number) }
}

/// `= 0.8` or `≈ 0.6325`.
pub fn equals(number: f64) -> String {
    let written = approximate(number);
    format!("{} {written}", if written.parse() == Ok(number) { "=" } else { "≈" })
}
