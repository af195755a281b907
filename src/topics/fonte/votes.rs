//! From suspiciousness to ranks, and from ranks to votes.

use super::{Evidence, Fonte, explain};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::amount::Amount;
use crate::testing::fonte::{Aggregate, Election, Settings, Ties, Voting};
use crate::testing::localisation::Formula;
use crate::testing::ranking::{Ranking, Standing};
use crate::topics::localisation::{score_question, worked};
use crate::topics::shared::scores::{Score, equals, operand, ranking_by, standing_in_words};

/// How many votes an exam would ask for.
const USUALLY_ASKED: usize = 2;

impl Evidence {
    pub(super) fn id(&self, quantity: &str, voter: usize) -> String {
        format!("{quantity}.{}", self.voter(voter))
    }

    pub(super) fn reported(&self, sheet: &Sheet) -> Vec<usize> {
        if sheet.narrates() { self.taught.clone() } else { (0..self.voters.len()).collect() }
    }
}

impl Fonte {
    /// The election with the suspiciousness to go on with, and the votes.
    pub(super) fn ask_votes(&self, sheet: &mut Sheet, evidence: &Evidence) -> (Election, Vec<Amount>) {
        let suspiciousness = self.ask_suspiciousness(sheet, evidence);
        let (mut votes, examples) = (self.settings.votes(&suspiciousness), self.example_voters(evidence));
        for voter in evidence.reported(sheet) {
            let (id, name, own) = (evidence.id("vote", voter), evidence.voter(voter), suspiciousness[voter]);
            let (standing, is_worded) = (suspiciousness.standing(voter), sheet.needs_wording(&id));
            let rank = self.settings.rank(standing);
            votes[voter] = sheet.ask(&id, Score, votes[voter], |q| {
                let rivals = (0..votes.len()).filter(|_| self.is_by_hand() && evidence.coverage.is_some());
                let q = q
                    .label(format!("Vote of {name}"))
                    .uses(rivals.map(|rival| evidence.id("suspiciousness", rival)));
                let q = self.presented(q);
                if is_worded { self.vote_question(q, name, own, standing) } else { q }
            });
            let step = || {
                let reason = match (self.settings.voting, self.settings.ties) {
                    (Voting::Score, _) => String::new(),
                    (_, Ties::Max) => format!("{} Its rank is {rank}.", standing_in_words(standing, "voter")),
                    (_, Ties::Dense) => format!("Equal scores share one place, which gives it rank {rank}."),
                };
                Step::new(format!("The vote of {name}"))
                    .lead(self.voting_idea())
                    .figure(self.votes_figure(evidence, Some(voter)))
                    .say(reason)
                    .formula(format!("vote = {}", self.worked_vote(own, rank)))
            };
            explain(sheet, &id, self.is_by_hand(), step);
            if examples.contains(&voter) {
                sheet.usually_ask(&id);
            }
        }
        (Election { suspiciousness, ..self.election.clone() }, votes)
    }

    fn ask_suspiciousness(&self, sheet: &mut Sheet, evidence: &Evidence) -> Ranking {
        let model = &self.election.suspiciousness;
        let Some((.., spectra)) = &evidence.coverage else { return model.clone() };
        let mut own = model.to_vec();
        for voter in evidence.reported(sheet) {
            let (id, name) = (evidence.id("suspiciousness", voter), evidence.voter(voter));
            let (spectrum, is_worded) = (spectra[evidence.voters[voter]], sheet.needs_wording(&id));
            own[voter] = sheet.ask(&id, Score, own[voter], |q| {
                let q = q.label(format!("Ochiai of {name}"));
                let q = self.presented(q);
                if is_worded { score_question(q, Formula::Ochiai, name, spectrum) } else { q }
            });
            let step = || {
                Step::new(format!("The suspiciousness of {name}"))
                    .lead("Ochiai counts the failing (ef) and passing (ep) tests that execute it. F tests fail in all.")
                    .figures(self.coverage_figure())
                    .figure(self.votes_figure(evidence, Some(voter)))
                    .formula(worked(Formula::Ochiai, spectrum))
            };
            explain(sheet, &id, self.is_by_hand(), step);
            if self.is_by_hand() && voter == 0 {
                sheet.usually_ask(&id);
            }
        }
        ranking_by(&own, model).into_owned()
    }

    /// Voters with different ranks, those in a tie first, since a tie is where votes go wrong.
    fn example_voters(&self, evidence: &Evidence) -> Vec<usize> {
        let ranking = &self.election.suspiciousness;
        let is_asked = self.is_by_hand() && self.settings.aggregate == Aggregate::Sum;
        let mut voters: Vec<usize> = (0..evidence.voters.len()).filter(|_| is_asked).collect();
        voters.sort_by_key(|&voter| std::cmp::Reverse((ranking.standing(voter).tied, ranking.rank(voter))));
        voters.dedup_by_key(|voter| ranking.rank(*voter));
        voters.truncate(USUALLY_ASKED);
        voters
    }

    fn vote_rule(&self) -> &'static str {
        match self.settings {
            Settings { voting: Voting::Score, .. } => "suspiciousness",
            Settings { alpha: true, .. } => "suspiciousness / rank",
            _ => "1 / rank",
        }
    }

    pub(super) fn voting_idea(&self) -> &'static str {
        match self.settings {
            Settings { voting: Voting::Score, .. } => {
                "In this baseline a statement votes with its suspiciousness as it stands."
            }
            Settings { alpha: true, .. } => {
                "With alpha = 1, a statement's vote is its suspiciousness divided by its rank."
            }
            _ => "Suspiciousness only puts statements in order, so a statement's vote comes from its rank.",
        }
    }

    fn vote_in_numbers(&self, own: Amount, rank: usize) -> String {
        self.vote_rule().replace("suspiciousness", &operand(own)).replace("rank", &rank.to_string())
    }

    fn worked_vote(&self, own: Amount, rank: usize) -> String {
        match self.settings.voting {
            Voting::Score => format!("suspiciousness {}", equals(own)),
            Voting::Rank => {
                format!(
                    "{} = {} {}",
                    self.vote_rule(),
                    self.vote_in_numbers(own, rank),
                    equals(self.settings.vote(own, rank))
                )
            }
        }
    }

    fn vote_question<'a>(
        &self,
        q: Ask<'a, Amount>,
        name: &str,
        own: Amount,
        standing: Standing,
    ) -> Ask<'a, Amount> {
        let settings = self.settings;
        let (rule, other_rule) = match settings.ties {
            Ties::Max => ("the number of voters that score at least as much", Ties::Dense),
            Ties::Dense => ("the number of distinct scores that are at least as high", Ties::Max),
        };
        let (rank, other_rank) =
            (settings.rank(standing), Settings { ties: other_rule, ..settings }.rank(standing));
        let q = q.hint(self.voting_idea());
        if settings.voting == Voting::Score {
            return q
                .prompt(format!("What is the vote of {name}, with voting by score?"))
                .hint("vote = suspiciousness")
                .hint(format!("{name} scores {}.", operand(own)))
                .mistake(
                    OTHER_CONVENTION,
                    Amount::ONE / Amount::whole(rank),
                    "That is 1 / rank. This baseline uses no ranks.",
                );
        }
        let alpha = u8::from(settings.alpha);
        q.prompt(format!("What is the vote of {name}, with alpha = {alpha} and {} ties?", settings.ties))
            .hint(format!("vote = {}, where the rank is {rule}.", self.vote_rule()))
            .hint(self.vote_in_numbers(own, rank))
            .mistake(
                OTHER_CONVENTION,
                settings.vote(own, other_rank),
                format!("That uses the {other_rule} rank. Here the rank is {rule}."),
            )
            .mistake(
                OTHER_CONVENTION,
                Settings { alpha: !settings.alpha, ..settings }.vote(own, rank),
                format!("That is the vote with alpha = {}. Here it is {}.", 1 - alpha, self.vote_rule()),
            )
            .mistake(
                "best-rank",
                settings.vote(own, standing.higher + 1),
                format!("That gives a tie the best of its places. The rank is {rule}."),
            )
            .mistake(
                "score-as-vote",
                own,
                format!("That is its suspiciousness. The vote is {}.", self.vote_rule()),
            )
            .mistake(
                "rank-as-vote",
                Amount::whole(rank),
                format!("That is its rank. The vote is {}.", self.vote_rule()),
            )
    }
}
