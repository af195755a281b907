//! From votes to the commits' scores.

use super::space::SEARCH_SPACE;
use super::{Evidence, Fonte, explain};
use crate::base::words::{chain, join};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::amount::Amount;
use crate::testing::fonte::{Aggregate, Election, Settings};
use crate::testing::ranking::Ranking;
use crate::topics::shared::scores::{Score, equals, operand, ranking_by};
use std::cell::LazyCell;

/// A sum of more votes than this is cut short.
const MOST_TERMS: usize = 6;

/// A mistake's name, every commit's score with it, and what to say.
type Slip = (&'static str, Vec<Amount>, &'static str);

impl Fonte {
    /// The culprit or else the leader, and the commit with the most voters beside it, newest first.
    pub(super) fn example_commits(&self) -> Vec<usize> {
        let space = self.space();
        let leader = self.scores.leaders().last().copied().filter(|_| !space.is_empty());
        let first = self.culprit.filter(|culprit| space.contains(culprit)).or(leader);
        let others = space.iter().copied().filter(|&commit| self.is_by_hand() && Some(commit) != first);
        let depth =
            |commit: usize| self.election.voters_of(commit).map(|(_, depth)| depth + 1).sum::<usize>();
        first.into_iter().chain(others.max_by_key(|&commit| depth(commit))).collect()
    }

    /// The scores of a file that states them.
    pub(super) fn give_scores(&self, sheet: &mut Sheet) {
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
    }

    /// The scores to go on with.
    pub(super) fn ask_scores(
        &self,
        sheet: &mut Sheet,
        evidence: &Evidence,
        election: &Election,
        votes: &[Amount],
    ) -> Ranking {
        let model = Ranking::new(election.tally(votes, &self.settings));
        let (mut scores, examples) = (model.to_vec(), self.example_commits());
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
                if !is_worded {
                    return q;
                }
                self.score_question(q, commit, terms())
                    .each(slips.iter(), |q, (id, scores, feedback)| q.mistake(id, scores[commit], *feedback))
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
            explain(sheet, &id, self.is_by_hand() && is_suspect, step);
            if self.is_by_hand() && examples.contains(&commit) {
                sheet.usually_ask(&id);
            }
        }
        ranking_by(&scores, &model).into_owned()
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
            .discloses([SEARCH_SPACE])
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
                election.unfiltered().tally(votes, &settings),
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
}
