//! From votes to the commits' scores and ranks.

use super::space::SEARCH_SPACE;
use super::{Evidence, Fonte};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{chain, join};
use crate::lesson::forms::Number;
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::amount::{Amount, levels};
use crate::testing::fonte::{Aggregate, Election, Settings};
use crate::testing::localisation::ranks;
use crate::topics::shared::scores::{Score, Standing, decimal, equals, keeping_ties, operand};
use num_traits::{Signed, Zero};
use std::cell::LazyCell;

/// A sum of more votes than this is cut short.
const MOST_TERMS: usize = 6;

/// A mistake's name, every commit's score with it, and what to say.
type Slip = (&'static str, Vec<Amount>, &'static str);

impl Fonte {
    /// The culprit or else the leader, and the commit with the most voters beside it, newest first.
    fn example_commits(&self) -> Vec<usize> {
        let (space, levels) = (self.space(), levels(&self.scores));
        let leader = space.iter().copied().max_by_key(|&commit| levels[commit]);
        let first = self.culprit.filter(|culprit| space.contains(culprit)).or(leader);
        let others = space.iter().copied().filter(|&commit| self.is_by_hand() && Some(commit) != first);
        let depth =
            |commit: usize| self.election.voters_of(commit).map(|(_, depth)| depth + 1).sum::<usize>();
        first.into_iter().chain(others.max_by_key(|&commit| depth(commit))).collect()
    }

    /// The scores of a file that states them.
    pub(super) fn give_scores(&self, sheet: &mut Sheet) -> Vec<Amount> {
        for commit in self.reported(sheet) {
            let (name, score) = (&self.commits[commit], self.scores[commit]);
            sheet.ask(&self.id("score", commit), Score, score, |q| {
                q.label(format!("Score of {name}"))
                    .prompt(format!("What is the score of {name}?"))
                    .hint("This problem gives the scores.")
                    .hint("A commit that is style-only, or has no score, scores 0.")
                    .hint(format!("It is {}.", operand(score)))
                    .given()
                    .detail()
            });
        }
        self.scores.clone()
    }

    /// The scores to go on with.
    pub(super) fn ask_scores(
        &self,
        sheet: &mut Sheet,
        evidence: &Evidence,
        election: &Election,
        votes: &[Amount],
    ) -> Vec<Amount> {
        let model = election.tally(votes, &self.settings);
        let (mut scores, examples) = (model.clone(), self.example_commits());
        let slips = LazyCell::new(|| self.slips(election, votes));
        let source = if self.settings.aggregate == Aggregate::Sum { "vote" } else { "suspiciousness" };
        for commit in self.reported(sheet) {
            let (id, name) = (self.id("score", commit), &self.commits[commit]);
            let (is_worded, is_suspect) = (sheet.needs_wording(&id), self.scores[commit].is_positive());
            let terms = || self.terms(election, votes, commit);
            scores[commit] = sheet.ask(&id, Score, model[commit], |q| {
                let q = q.label(format!("Score of {name}"));
                let q = match self.is_by_hand() {
                    true => q.uses(election.voters_of(commit).map(|(voter, _)| evidence.id(source, voter))),
                    false => q.given().detail(),
                };
                q.each(is_worded.then_some(()), |q, ()| {
                    self.score_question(q, commit, terms()).each(slips.iter(), |q, (id, scores, feedback)| {
                        q.mistake(id, scores[commit], *feedback)
                    })
                })
            });
            let step = || {
                let step = Step::new(format!("The score of {name}"))
                    .lead(self.scoring_idea())
                    .figure(self.scores_figure(evidence, commit));
                match terms() {
                    _ if election.is_style_only[commit] => step.say("It is style-only, so it scores 0."),
                    None => step.say("It changed no voter, so it scores 0."),
                    Some(terms) => step.formula(format!("{terms} {}", equals(model[commit]))),
                }
            };
            if self.is_by_hand() && is_suspect {
                sheet.explain(&id, step)
            } else {
                sheet.explain_if_asked(&id, step)
            }
            if self.is_by_hand() && examples.contains(&commit) {
                sheet.usually_ask(&id);
            }
        }
        keeping_ties(&scores, &model)
    }

    fn scoring_idea(&self) -> String {
        match self.settings.aggregate {
            Aggregate::Max => "In this baseline a commit takes the highest suspiciousness of the statements that it changed.".into(),
            Aggregate::Sum => format!(
                "Each voter votes for the commits that changed it. The newest has depth 0, and each step back multiplies the vote by {}.",
                operand(Amount::ONE - self.settings.decay)
            ),
        }
    }

    /// A commit's score with the numbers in, if it has a voter.
    fn terms(&self, election: &Election, votes: &[Amount], commit: usize) -> Option<String> {
        let voters: Vec<(usize, usize)> = election.voters_of(commit).collect();
        let kept = operand(Amount::ONE - self.settings.decay);
        let kept = if kept.contains('/') { format!("({kept})") } else { kept };
        let term = |&(voter, depth): &(usize, usize)| format!("{} × {kept}^{depth}", operand(votes[voter]));
        let rest = (voters.len() > MOST_TERMS).then(|| format!("{} more", voters.len() - MOST_TERMS));
        (!voters.is_empty()).then(|| match self.settings.aggregate {
            Aggregate::Sum => join(voters.iter().take(MOST_TERMS).map(term).chain(rest), " + "),
            Aggregate::Max => {
                format!(
                    "max({})",
                    chain(voters.iter().map(|&(voter, _)| operand(election.suspiciousness[voter])), ", ")
                )
            }
        })
    }

    fn score_question<'a>(
        &self,
        q: Ask<'a, Amount>,
        commit: usize,
        terms: Option<String>,
    ) -> Ask<'a, Amount> {
        let (convention, rule) = match self.settings.aggregate {
            Aggregate::Sum => (
                format!("with decay = {}", operand(self.settings.decay)),
                "score = Σ vote × (1 − decay)^depth. Style-only commits score 0 and add no depth.",
            ),
            Aggregate::Max => (
                "by max aggregation".into(),
                "score = the highest suspiciousness among them, with no votes and no decay.",
            ),
        };
        q.prompt(format!("What is the score of {}, {convention}?", self.commits[commit]))
            .discloses([super::space::SEARCH_SPACE])
            .hint(format!("Find the voters that {} changed.", self.commits[commit]))
            .hint(rule)
            .hint(terms.unwrap_or_else(|| "No voter votes for it.".into()))
    }

    fn slips(&self, election: &Election, votes: &[Amount]) -> Vec<Slip> {
        let settings = self.settings;
        let with = |settings: Settings| election.tally(votes, &settings);
        if settings.aggregate == Aggregate::Max {
            let summed = with(Settings { aggregate: Aggregate::Sum, ..settings });
            return vec![(
                OTHER_CONVENTION,
                summed,
                "That is the sum of its votes. This baseline takes a maximum.",
            )];
        }
        let unfiltered = Election { is_style_only: vec![false; self.commits.len()], ..election.clone() };
        let histories = election.histories.iter().map(|history| history.iter().rev().copied().collect());
        let reversed = Election { histories: histories.collect(), ..election.clone() };
        vec![
            (
                "no-decay",
                with(Settings { decay: Amount::ZERO, ..settings }),
                "That adds the votes at full strength. Each step back in a history weakens one.",
            ),
            (
                "style-only-counted",
                unfiltered.tally(votes, &settings),
                "That counts style-only commits. They score 0, and add nothing to the depth of older ones.",
            ),
            (
                "depth-from-oldest",
                reversed.tally(votes, &settings),
                "That counts depth from the oldest commit. The newest has depth 0.",
            ),
            (
                "depth-from-one",
                with(settings).into_iter().map(|score| score * (Amount::ONE - settings.decay)).collect(),
                "That starts depth at 1. A statement's newest commit has depth 0, and gets its whole vote.",
            ),
            (
                "decay-as-factor",
                with(Settings { decay: Amount::ONE - settings.decay, ..settings }),
                "That multiplies by the decay itself. The factor is what is kept: 1 − decay.",
            ),
            (
                "score-as-vote",
                election.tally(&election.suspiciousness, &settings),
                "That adds up suspiciousness. Turn it into votes first.",
            ),
        ]
    }

    /// The ids of the scores that a ranking or a bisection rests on.
    pub(super) fn score_ids(&self) -> impl Iterator<Item = String> {
        let suspects =
            self.taught.iter().filter(|&&commit| self.is_by_hand() && self.scores[commit].is_positive());
        suspects.map(|&commit| self.id("score", commit))
    }

    pub(super) fn ask_ranks(&self, sheet: &mut Sheet, scores: &[Amount]) {
        let (levels, examples) = (levels(scores), self.example_commits());
        let (ranks, space, mut culprit_rank) = (ranks(&levels), self.space(), None);
        for commit in self.reported(sheet).into_iter().filter(|&commit| self.scores[commit].is_positive()) {
            let (id, name) = (self.id("rank", commit), &self.commits[commit]);
            let standing = || Standing::of(levels[commit], space.iter().map(|&other| levels[other]));
            let is_worded = sheet.needs_wording(&id);
            let rank = sheet.ask(&id, Number::Count, ratio::whole(ranks[commit]), |q| {
                let q = q.label(format!("Rank of {name}")).uses(self.score_ids());
                let q = if self.is_by_hand() { q } else { q.given().detail() };
                q.each(is_worded.then(standing), |q, standing| {
                    let q = q
                        .prompt(format!("What is the rank of {name}? Ties take the worst rank."))
                        .hint("The highest score has rank 1.")
                        .hint(format!(
                            "Count the commits that score at least as much as {name}, with {name} itself."
                        ))
                        .hint(format!(
                            "{name} scores {}. {}",
                            decimal(scores[commit]),
                            standing.sentence("commit")
                        ));
                    standing.mistakes(q, 0)
                })
                .admit(Ratio::is_positive)
            });
            sheet.explain_if_asked(&id, || {
                Step::new(format!("The rank of {name}"))
                    .figure(self.ranking_figure(Some(commit)))
                    .say(format!("{} So its rank is {}.", standing().sentence("commit"), ranks[commit]))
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
