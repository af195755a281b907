//! From the commits' scores to their ranks.

use super::Fonte;
use super::space::SEARCH_SPACE;
use crate::base::ratio::{self, Ratio};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::testing::ranking::{Ranking, Standing};
use crate::topics::shared::scores::{rank_question, standing_in_words};
use num_traits::{Signed, Zero};

impl Fonte {
    pub(super) fn ask_ranks(&self, sheet: &mut Sheet, scores: &Ranking) {
        let (examples, suspects, mut culprit_rank) = (self.example_commits(), self.space().len(), None);
        for commit in self.reported(sheet).into_iter().filter(|&commit| self.scores[commit].is_positive()) {
            let (id, name, model) = (self.id("rank", commit), &self.commits[commit], scores.rank(commit));
            // Only the search space is ranked.
            let standing = Standing { lower: suspects.saturating_sub(model), ..scores.standing(commit) };
            let is_worded = sheet.needs_wording(&id);
            let rank = sheet.ask(&id, Number::Count, ratio::whole(model), |q| {
                let q = self.presented(q).label(format!("Rank of {name}")).uses(self.score_ids());
                if !is_worded {
                    return q;
                }
                let q = q.prompt(format!("What is the rank of {name}? Ties take the worst rank."));
                rank_question(q, "commit", name, scores[commit], standing).admit(Ratio::is_positive)
            });
            sheet.explain_if_asked(&id, || {
                Step::new(format!("The rank of {name}"))
                    .figure(self.ranking_figure(Some(commit)))
                    .say(format!("{} So its rank is {model}.", standing_in_words(standing, "commit")))
            });
            if examples.first() == Some(&commit) && (self.is_by_hand() || self.rounds == 0) {
                sheet.usually_ask(&id);
            }
            culprit_rank = if Some(commit) == self.culprit { Some(rank) } else { culprit_rank };
        }
        if let Some(culprit) = self.culprit {
            self.ask_reciprocal_rank(sheet, culprit, culprit_rank);
        }
    }

    fn ask_reciprocal_rank(&self, sheet: &mut Sheet, culprit: usize, rank: Option<Ratio>) {
        let (id, name) = ("reciprocal_rank", &self.commits[culprit]);
        let reciprocal = rank.as_ref().map_or(Ratio::zero(), Ratio::recip);
        let worked =
            rank.as_ref().map_or(format!("{name} is outside the search space"), |rank| format!("1 / {rank}"));
        sheet.ask(id, Number::Share, reciprocal.clone(), |q| {
            q.label("Reciprocal rank")
                .prompt(format!("The culprit is {name}. What is the reciprocal rank?"))
                .uses([rank.as_ref().map_or(SEARCH_SPACE.into(), |_| self.id("rank", culprit))])
                .hint("It is 1 when the culprit comes first, and falls as the culprit does.")
                .hint("Reciprocal rank = 1 / the culprit's rank, or 0 if it has none.")
                .hint(&worked)
                .each(rank.clone(), |q, rank| {
                    q.mistake("not-inverted", rank, "That is the rank itself. Take 1 over it.")
                })
        });
        sheet.explain(id, || {
            Step::new("How good is the ranking?")
                .lead("A ranking is judged by how near its top the real culprit lies.")
                .figure(self.ranking_figure(Some(culprit)))
                .formula(match rank {
                    Some(_) => format!("1 / rank of {name} = {worked} {}", ratio::equals(&reciprocal)),
                    None => format!("{worked}, which counts as 0"),
                })
        });
    }
}
