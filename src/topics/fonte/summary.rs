//! The steps around the questions: the problem, what each idea contributes, and what to remember.

use super::Fonte;
use crate::base::words::{agree, and, chain, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::testing::amount::Amount;
use crate::testing::fonte::{Aggregate, Bisection, Settings, Voting, commit_rank};
use crate::testing::ranking::Ranking;

impl Fonte {
    pub(super) fn open(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let method = match &self.evidence {
                Some(_) => "FONTE lets the statements that look suspicious now vote for the commits that changed them.",
                None => "Each commit has a score that says how likely it is to be the one.",
            };
            let lead = format!("A test fails at the newest of {}. Which commit brought in the bug? {method}", count(self.commits.len(), "commit"));
            let step = Step::new("The problem").lead(lead);
            match self.evidence.is_some() && !self.is_by_hand() {
                true => step.figure(self.funnel_figure()),
                false => step.figure(self.timeline_figure(None)).figures(self.statements_figure()),
            }
        });
        if self.is_by_hand() {
            return;
        }
        if let Some(evidence) = &self.evidence {
            sheet.open(|| {
                Step::new("The voters")
                    .lead(self.voting_idea())
                    .figure(self.votes_figure(evidence, None))
                    .say(format!("Failing tests execute {}.", count(evidence.voters.len(), "statement")))
            });
        }
        sheet.open(|| {
            Step::new("The ranking")
                .lead("The higher a commit scores, the likelier it is to have brought in the bug. Read from the top.")
                .figure(self.ranking_figure(None))
        });
    }

    pub(super) fn close(&self, sheet: &mut Sheet) {
        if let Some(culprit) = self.culprit.filter(|_| self.rounds > 0) {
            sheet.close(|| {
                let start = Bisection::weighted(&self.scores);
                self.race_step(start.clone(), &start.clone().finish(culprit), culprit, None)
            });
        }
        if self.evidence.is_some() && !self.space().is_empty() {
            sheet.close(|| self.ablations());
        }
        sheet.close(|| self.takeaway());
    }

    /// The commits that share the best rank.
    fn leaders(&self, scores: &Ranking) -> Vec<&str> {
        let suspects = scores.leaders().iter().filter(|&&commit| scores[commit].is_positive());
        suspects.map(|&commit| self.commits[commit].as_str()).collect()
    }

    /// The paper's ablations and its baseline, on this problem.
    fn ablations(&self) -> Step {
        let decay =
            if self.settings.decay.is_positive() { self.settings.decay } else { Settings::default().decay };
        let full = Settings { voting: Voting::Rank, aggregate: Aggregate::Sum, decay, ..self.settings };
        let by_score = Settings { voting: Voting::Score, ..full };
        let unfiltered = self.election.unfiltered();
        let variants = [
            ("FONTE", &self.election, full),
            ("votes by score, not rank", &self.election, by_score),
            ("no decay", &self.election, Settings { decay: Amount::ZERO, ..full }),
            ("neither", &self.election, Settings { decay: Amount::ZERO, ..by_score }),
            ("max aggregation", &self.election, Settings { aggregate: Aggregate::Max, ..full }),
            ("style-only commits kept", &unfiltered, full),
        ];
        let (mut rows, mut outcomes, mut has_own) = (vec![], vec![], false);
        for (name, election, settings) in variants.into_iter().take(if self.has_two_stages() { 6 } else { 5 })
        {
            let scores = election.scores(&settings);
            let leaders = self.leaders(&scores);
            let first =
                if leaders.len() > 3 { format!("{} tie", leaders.len()) } else { chain(&leaders, ", ") };
            let judged = self.culprit.map(|culprit| match commit_rank(&scores, culprit) {
                Some(rank) => [rank, Bisection::weighted(&scores).finish(culprit).len()]
                    .map(|number| number.to_string().into()),
                None => [Cell::new("missed", Role::Bad), Cell::default()],
            });
            let is_own = !has_own && *scores == *self.scores;
            has_own |= is_own;
            rows.push(
                Row::new([name.into(), first.into()].into_iter().chain(judged.into_iter().flatten()))
                    .focus(is_own),
            );
            outcomes.push((
                self.culprit.map(|culprit| commit_rank(&scores, culprit)),
                self.culprit.is_none().then_some(leaders),
            ));
        }
        let changed = outcomes.iter().filter(|outcome| **outcome != outcomes[0]).count();
        let subject = if self.culprit.is_some() { "the culprit's rank" } else { "what comes first" };
        let here = match changed {
            0 => format!("Here no variant changes {subject}."),
            _ => format!(
                "Here {} {} {subject}.",
                count(changed, "variant"),
                agree(changed, "changes", "change")
            ),
        };
        let header =
            ["", "first"].into_iter().chain(self.culprit.iter().flat_map(|_| ["culprit's rank", "tests"]));
        Step::new("What each idea adds").figure(Figure::new("With one idea taken out", Table::new(header, rows))).say(format!(
            "{here} One bug proves little: the paper compares the variants by their mean reciprocal rank over many."
        ))
    }

    fn takeaway(&self) -> Step {
        let leaders = self.leaders(&self.scores);
        let verdict = match leaders.len() {
            0 => "No commit scores above 0, so there is no suspect.".into(),
            many @ 5.. => format!("{many} commits tie for the lead."),
            few => format!(
                "{} {} the prime {}.",
                and(&leaders),
                agree(few, "is", "are"),
                agree(few, "suspect", "suspects")
            ),
        };
        let step = Step::new("What to remember")
            .figures(self.is_by_hand().then(|| self.ranking_figure(self.culprit).spare()));
        let step = match self.evidence {
            Some(_) => step.point("Coverage and syntax trees shrink the search. Votes rank what is left, and favour recent changes."),
            None => step.point("Weighted bisection halves the score, so likely commits are reached in fewer tests."),
        };
        step.point(format!(
            "{verdict} A score only suggests; testing a commit and the one before it decides."
        ))
    }
}
