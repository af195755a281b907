//! An unbound token, found by analogy: the vector that it should be near.

use super::figures::{arrow, token, written};
use super::nearest::Filling;
use super::{Spot, brief};
use crate::base::words::{agree, and, count, shorten};
use crate::lesson::figure::{Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::forms::Reals;
use crate::lesson::{Sheet, Step};
use crate::testing::semseed::pattern::Slot;
use crate::testing::semseed::vectors::{Vectors, dot, norm, settle};

pub struct Analogy<'a> {
    pub spot: Spot<'a>,
    pub slot: &'a Slot,
    pub vectors: &'a Vectors,
    /// The positions whose two tokens both have a vector.
    pairs: Vec<(&'a str, &'a str)>,
    pub query: Vec<f64>,
    pub eligible: Vec<usize>,
}

pub fn teach<'a>(sheet: &mut Sheet, spot: Spot<'a>, slot: &'a Slot) -> Filling {
    let Some(mut analogy) = Analogy::new(spot, slot) else { return Filling::default() };
    analogy.query = analogy.ask_query(sheet);
    analogy.ask_nearest(sheet)
}

/// Whether each analogy at a seeded match has a clear winner, which is not just the token of the fix.
pub fn is_telling(spot: Spot) -> bool {
    let is_telling = |slot| {
        Analogy::new(spot, slot).is_some_and(|analogy| {
            let ranked = analogy.ranked(spot.seeder().candidates + 1);
            ranked.windows(2).all(|pair| pair[0].1 - pair[1].1 > 0.01)
                && ranked.first().is_some_and(|&(id, _)| analogy.vectors.token(id) != analogy.slot.token)
        })
    };
    spot.site.choices.is_none() || spot.pattern().unbound().iter().all(is_telling)
}

impl<'a> Analogy<'a> {
    fn new(spot: Spot<'a>, slot: &'a Slot) -> Option<Self> {
        let (seeder, mut pairs) = (spot.seeder(), spot.pairs());
        let query = seeder.query(&slot.token, &pairs)?;
        pairs.retain(|(fix, code)| seeder.vectors.find(fix).and(seeder.vectors.find(code)).is_some());
        let eligible = seeder.eligible(spot.pattern(), &spot.site.at, slot.kind);
        Some(Self { spot, slot, vectors: &seeder.vectors, pairs, query, eligible })
    }

    pub fn id(&self, quantity: &str) -> String {
        format!("{}.{}", self.spot.id(quantity), self.slot.name)
    }

    pub fn vector(&self, token: &str) -> &'a [f64] {
        self.vectors.of(token).unwrap_or_default()
    }

    pub fn ranked(&self, count: usize) -> Vec<(usize, f64)> {
        self.vectors.nearest(&self.query, self.eligible.iter().copied(), count)
    }

    /// The position that is worked and drawn. One whose tokens differ shows a step.
    fn example(&self) -> (&'a str, &'a str) {
        *self.pairs.iter().find(|(fix, code)| fix != code).unwrap_or(&self.pairs[0])
    }

    fn ask_query(&self, sheet: &mut Sheet) -> Vec<f64> {
        let (id, spot, unbound) = (self.id("query"), self.spot, token(&self.slot.token));
        let is_by_hand = spot.problem.has_short_vectors();
        let over = |pairs: &[(&str, &str)]| spot.seeder().query(&self.slot.token, pairs).unwrap_or_default();
        let terms: Vec<String> = self.pairs.iter().map(|pair| written(&over(&[*pair]))).collect();
        let mean = || format!("({}) / {}", shorten(&terms.join(" + "), 110), terms.len());
        let query = sheet.ask(&id, Reals(self.query.len()), self.query.clone(), |ask| {
            let reversed: Vec<(&str, &str)> = self.pairs.iter().map(|&(fix, code)| (code, fix)).collect();
            let sum = self.query.iter().map(|number| settle(number * self.pairs.len() as f64)).collect();
            let spelt = self.pairs.iter().map(|(fix, code)| format!("{unbound} − {} + {}", token(fix), token(code)));
            let ask = ask
                .label(format!("Query for {} of {}", self.slot.name, spot.title()))
                .prompt(format!("Which vector stands to L{} as “{unbound}” stands to the fix?", spot.line()))
                .uses([spot.problem.id("accepted", spot.fix)])
                .hint(format!("Start at “{unbound}”, and move as each token of the fix moves to become that of the code."))
                .hint("Take the mean of v(unbound) − v(token of the fix) + v(token of the code) over the positions.")
                .hint(format!("Take the mean of {}.", shorten(&and(spelt), 140)))
                .mistake("wrong-way", over(&reversed), "That moves from the code to the fix. Subtract the token of the fix, and add that of the code.")
                .mistake("not-averaged", sum, "That is the sum. Divide it by the number of positions that have vectors.")
                .mistake("one-position", over(&self.pairs[..1]), "That uses the first position alone. Every position with vectors takes part.");
            if is_by_hand { ask } else { ask.given().detail() }
        });
        if is_by_hand {
            sheet.usually_ask(&id);
        }
        let heading = format!("An analogy for {}", self.slot.name);
        sheet.work(&id, || {
            let (fix, code) = self.example();
            let vectors = [&self.slot.token, fix, code].map(|token| written(self.vector(token)));
            let (term, fix, code) = (written(&over(&[(fix, code)])), token(fix), token(code));
            Step::new(&heading)
                .say(format!(
                    "The bug put “{unbound}” in the code, and “{}” does not say what to put here. So ask: \
                     “{fix}” is to “{unbound}” as “{code}” is to what? Take the same step from “{code}”.",
                    spot.text()
                ))
                .formula(format!("{unbound} − {fix} + {code}"))
                .formula(format!("= {} − {} + {} = {term}", vectors[0], vectors[1], vectors[2]))
                .figure(self.parallelogram())
        });
        sheet.explain(&id, || {
            let skipped = spot.pairs().len() - self.pairs.len();
            let skipped = if skipped > 0 {
                format!(
                    " {} without vectors {} skipped.",
                    count(skipped, "position"),
                    agree(skipped, "is", "are")
                )
            } else {
                String::new()
            };
            Step::new(&heading)
                .lead(format!(
                    "“{}” becomes “{}”, with {} still to be found.",
                    spot.text(),
                    self.with_gap(),
                    self.slot.name
                ))
                .say(format!("Each position gives such an analogy, and the query is their mean.{skipped}"))
                .formula(format!("query = {} = {}", mean(), written(&query)))
                .figures([self.terms(&terms, &id), self.parallelogram().after(&id).spare()])
        });
        query
    }

    /// The buggy side with the code's tokens, and placeholders for the unbound ones.
    fn with_gap(&self) -> String {
        let pattern = self.spot.pattern();
        let mut tokens = self.spot.seeder().bound_tokens(pattern, &self.spot.site.at);
        tokens.extend(pattern.unbound().iter().map(|slot| slot.name.as_str()));
        brief(&pattern.renamed(&tokens))
    }

    fn terms(&self, terms: &[String], id: &str) -> Figure {
        let named = |text: &str| [Cell::from(token(text)), written(self.vector(text)).into()];
        let rows = self.pairs.iter().zip(terms).map(|((fix, code), term)| {
            Row::new(named(fix).into_iter().chain(named(code)).chain([Cell::new(term, Role::New).after(id)]))
        });
        let title =
            format!("Unbound: {} = {}", token(&self.slot.token), written(self.vector(&self.slot.token)));
        Figure::new(title, Table::new(["fix", "", "code", "", "analogy"], rows))
    }

    /// One position's analogy, in the plane that holds its four corners.
    fn parallelogram(&self) -> Figure {
        let (fix, code) = self.example();
        let from_fix = |token: &str| minus(self.vector(token), self.vector(fix), 1.0);
        let (shift, step) = (from_fix(code), from_fix(&self.slot.token));
        let across = unit(&shift);
        let up = unit(&minus(&step, &across, dot(&step, &across)));
        let place = |offset: &[f64]| (settle(dot(offset, &across)), settle(dot(offset, &up)));
        let (start, end) = (place(&shift), place(&step));
        let dot_at = |(x, y), label: &str, role| {
            Series::new("", role, Stroke::Points, [Point::new(x, y).labelled(label)])
        };
        let (of_fix, of_code) = (Role::Series(0), Role::Series(1));
        let mut series = vec![];
        series.extend(arrow((0.0, 0.0), end, &token(&self.slot.token), of_fix));
        series.extend(arrow(start, (start.0 + end.0, end.1), "?", of_code));
        series.extend([dot_at((0.0, 0.0), &token(fix), of_fix), dot_at(start, &token(code), of_code)]);
        let mut chart = Chart::around("in the plane of the three tokens", "", series);
        (chart.x.ticks, chart.y.ticks) = (Ticks::Whole, Ticks::Whole);
        Figure::new("The same step twice", chart)
    }
}

/// `one − times × other`.
pub fn minus(one: &[f64], other: &[f64], times: f64) -> Vec<f64> {
    one.iter().zip(other).map(|(one, other)| one - times * other).collect()
}

fn unit(vector: &[f64]) -> Vec<f64> {
    let length = norm(vector);
    vector.iter().map(|number| if length < 1e-9 { 0.0 } else { number / length }).collect()
}
