//! The tokens nearest to an analogy's query.

use super::MOST_TIE_BREAKS;
use super::analogy::{Analogy, minus};
use super::figures::{self, token, written};
use super::forms::Pieces;
use super::similarity::{NOT_NORMALISED, equals};
use crate::base::ratio::approximate;
use crate::base::words::{count, join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::python::fragments::WordKind;
use crate::testing::semseed::Scope;
use crate::testing::semseed::vectors::{dot, norm};

/// With more candidates the nearest are given, and not asked.
const MOST_CANDIDATES_BY_HAND: usize = 12;
const MOST_DRAWN: usize = 4;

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

impl Analogy<'_> {
    pub(super) fn ask_nearest(&self, sheet: &mut Sheet) -> Filling {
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
