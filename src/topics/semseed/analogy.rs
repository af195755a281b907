//! An unbound token, found by analogy.

use super::figures::{self, arrow, token, written};
use super::forms::Pieces;
use super::similarity::{NOT_NORMALISED, equals};
use super::{Spot, brief};
use crate::base::ratio::approximate;
use crate::base::words::{agree, and, count, join, shorten};
use crate::lesson::figure::{Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::forms::Reals;
use crate::lesson::{Sheet, Step};
use crate::python::fragments::WordKind;
use crate::testing::semseed::Scope;
use crate::testing::semseed::pattern::Slot;
use crate::testing::semseed::vectors::{Vectors, dot, norm, settle};

/// With more candidates the nearest are given, and not asked.
const MOST_CANDIDATES_BY_HAND: usize = 12;
const MOST_DRAWN: usize = 4;
const MOST_TIE_BREAKS: usize = 720;

/// The tokens for one placeholder.
#[derive(Default)]
pub struct Filling {
    pub tokens: Vec<usize>,
    /// The id of the result, where there is an analogy to draw.
    pub id: Option<String>,
    /// Every right answer, this one included.
    pub tie_breaks: Vec<Vec<usize>>,
    /// What each usual mistake gives, and why it is one.
    pub slips: Vec<(&'static str, Vec<usize>, &'static str)>,
}

struct Analogy<'a> {
    spot: Spot<'a>,
    slot: &'a Slot,
    vectors: &'a Vectors,
    /// The positions whose two tokens both have a vector.
    pairs: Vec<(&'a str, &'a str)>,
    query: Vec<f64>,
    eligible: Vec<usize>,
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

    fn id(&self, quantity: &str) -> String {
        format!("{}.{}", self.spot.id(quantity), self.slot.name)
    }

    fn vector(&self, token: &str) -> &'a [f64] {
        self.vectors.of(token).unwrap_or_default()
    }

    fn ranked(&self, count: usize) -> Vec<(usize, f64)> {
        self.vectors.nearest(&self.query, self.eligible.iter().copied(), count)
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
            let (fix, code) = self.pairs.iter().find(|(fix, code)| fix != code).unwrap_or(&self.pairs[0]);
            let vectors = [&self.slot.token, *fix, *code].map(|token| written(self.vector(token)));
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
        let &(fix, code) = self.pairs.iter().find(|(fix, code)| fix != code).unwrap_or(&self.pairs[0]);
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

    fn ask_nearest(&self, sheet: &mut Sheet) -> Filling {
        let (id, spot, wanted) = (self.id("nearest"), self.spot, self.spot.seeder().candidates);
        let ranked = self.ranked(wanted + MOST_TIE_BREAKS);
        let model: Vec<usize> = ranked.iter().take(wanted).map(|&(id, _)| id).collect();
        let (tie_breaks, slips) = (tie_breaks(&ranked, model.len()), self.slips());
        let spell =
            |ids: &[usize]| ids.iter().map(|&id| self.vectors.token(id).to_string()).collect::<Vec<_>>();
        let is_by_hand = spot.problem.has_short_vectors() && self.eligible.len() <= MOST_CANDIDATES_BY_HAND;
        let tokens = sheet.ask(&id, Pieces::Tokens, spell(&model), |ask| {
            let ask = ask
                .label(format!("Tokens for {} of {}", self.slot.name, spot.title()))
                .prompt(match wanted {
                    1 => format!("Which token takes the place of {}?", self.slot.name),
                    _ => format!("Which {wanted} tokens are tried as {}, best first?", self.slot.name),
                })
                .uses([self.id("query")])
                .hint(format!("The candidates are {}.", self.whence()))
                .hint("Rank them by their cosine with the query: q·v / (|q| |v|).")
                .hint(format!("|q| is the same for all, so compare {}·v / |v|.", written(&self.query)))
                .ties(tie_breaks.iter().skip(1).map(|ids| spell(ids)))
                .admit(|given| {
                    given.iter().all(|token| self.vectors.find(token).is_some()) && given.len() <= wanted
                })
                .each(&slips, |ask, (mistake, ids, why)| ask.mistake(mistake, spell(ids), *why));
            if is_by_hand { ask } else { ask.given() }
        });
        if is_by_hand && !self.eligible.is_empty() {
            sheet.usually_ask(&id);
        }
        let tokens: Vec<usize> = tokens.iter().filter_map(|token| self.vectors.find(token)).collect();
        sheet.explain(&id, || self.explain_nearest(&ranked, &tokens, is_by_hand));
        Filling { tokens, id: Some(id), tie_breaks, slips }
    }

    fn whence(&self) -> String {
        let kind = if self.slot.kind == WordKind::Literal { "literals" } else { "identifiers" };
        let place = match self.spot.seeder().scope {
            Scope::All => String::new(),
            scope => format!(" of this {scope}"),
        };
        format!("the {kind}{place} that have a vector and are not in the match")
    }

    fn explain_nearest(&self, ranked: &[(usize, f64)], chosen: &[usize], is_by_hand: bool) -> Step {
        let (id, name) = (self.id("nearest"), |id: usize| token(self.vectors.token(id)));
        let role = |id: usize| if chosen.contains(&id) { Role::Good } else { Role::Muted };
        let mut listed = ranked[..ranked.len().min(MOST_CANDIDATES_BY_HAND)].to_vec();
        if is_by_hand {
            listed.sort_by_key(|&(id, _)| id);
        }
        let row = |&(candidate, cosine): &(usize, f64)| {
            let vector = written(self.vectors.vector(candidate));
            Row::new([
                name(candidate).into(),
                vector.into(),
                Cell::new(approximate(cosine), role(candidate)).after(&id),
            ])
        };
        let mut table = Table::new(["", "vector", "cosine"], listed.iter().map(row));
        let query = Cell::new(written(&self.query), Role::Series(0)).after(&self.id("query"));
        table.footer.push(Row::new([Cell::new("query", Role::Series(0)), query]));
        let table = Figure::new(count(self.eligible.len(), "candidate"), table);
        let rays: Vec<_> =
            ranked.iter().take(MOST_DRAWN).map(|&(id, cosine)| (name(id), cosine, role(id))).collect();
        let step = Step::new(format!("The nearest token for {}", self.slot.name))
            .lead(format!("The query is a point, not a token. The candidates are {}.", self.whence()))
            .figure(if is_by_hand { table } else { table.after(&id) })
            .figure(figures::fan("query", &rays).after(&id));
        let Some(&(best, cosine)) = ranked.iter().find(|(id, _)| chosen.first() == Some(id)) else {
            return step.say("There is none, so nothing is seeded here.");
        };
        let vector = self.vectors.vector(best);
        let [product, own, other] =
            [dot(&self.query, vector), norm(&self.query), norm(vector)].map(approximate);
        let is_tied = ranked.windows(2).take(chosen.len()).any(|pair| pair[0].1 == pair[1].1);
        step.formula(format!("cos(query, {}) = {product} / ({own} × {other}) {}", name(best), equals(cosine)))
            .say(format!(
                "With K = {}, {} is {}.{}",
                self.spot.seeder().candidates,
                self.slot.name,
                shorten(&join(chosen.iter().map(|&id| format!("“{}”", name(id))), ", then "), 100),
                if is_tied { " A tie goes to the token that is listed first." } else { "" }
            ))
    }

    fn slips(&self) -> Vec<(&'static str, Vec<usize>, &'static str)> {
        let (vectors, wanted) = (self.vectors, self.spot.seeder().candidates);
        let nearest = |query: &[f64], among: &[usize]| -> Vec<usize> {
            vectors.nearest(query, among.iter().copied(), wanted).into_iter().map(|(id, _)| id).collect()
        };
        let lowest = |cost: &dyn Fn(&[f64]) -> f64| {
            let mut costs: Vec<(f64, usize)> =
                self.eligible.iter().map(|&id| (cost(vectors.vector(id)), id)).collect();
            costs.sort_by(|a, b| a.0.total_cmp(&b.0));
            costs.into_iter().take(wanted).map(|(_, id)| id).collect()
        };
        let in_match: Vec<usize> =
            self.spot.pairs().iter().filter_map(|(_, code)| vectors.find(code)).collect();
        let of_kind = (0..vectors.len()).filter(|&id| vectors.kind(id) == Some(self.slot.kind));
        let (inside, anywhere): (Vec<usize>, Vec<usize>) = of_kind.partition(|id| in_match.contains(id));
        let (query, eligible) = (&self.query, &self.eligible);
        vec![
            (
                "no-analogy",
                nearest(self.vector(&self.slot.token), eligible),
                "That is nearest to the unbound token itself. The query has moved from there towards the code.",
            ),
            (
                "in-the-match",
                nearest(query, &[&eligible[..], &inside].concat()),
                "A token of the match is no candidate: the bug must bring in another.",
            ),
            (
                "scope-ignored",
                nearest(query, &anywhere),
                "The scope leaves out tokens that the code around the match does not use.",
            ),
            ("not-normalised", lowest(&|vector| -dot(query, vector)), NOT_NORMALISED),
            (
                "by-distance",
                lowest(&|vector| norm(&minus(query, vector, 1.0))),
                "That ranks by distance. Tokens are compared by cosine, which ignores length.",
            ),
        ]
    }
}

/// Every order of `length` tokens that differs from the ranking only among equal cosines.
fn tie_breaks(ranked: &[(usize, f64)], length: usize) -> Vec<Vec<usize>> {
    ranked[..length].iter().fold(vec![vec![]], |orders, &(_, cosine)| {
        let tied = || ranked.iter().filter(|(_, own)| *own == cosine).map(|&(id, _)| id);
        let longer = orders.iter().flat_map(|order: &Vec<usize>| {
            tied().filter(|id| !order.contains(id)).map(|id| [&order[..], &[id]].concat())
        });
        longer.take(MOST_TIE_BREAKS).collect()
    })
}

/// `one − times × other`.
fn minus(one: &[f64], other: &[f64], times: f64) -> Vec<f64> {
    one.iter().zip(other).map(|(one, other)| one - times * other).collect()
}

fn unit(vector: &[f64]) -> Vec<f64> {
    let length = norm(vector);
    vector.iter().map(|number| if length < 1e-9 { 0.0 } else { number / length }).collect()
}
