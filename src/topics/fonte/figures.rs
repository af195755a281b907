//! The commit timeline, the voters, and the ranking.

use super::space::{SEARCH_SPACE, TOUCHED};
use super::{Evidence, Fonte, MOST_STATEMENTS};
use crate::base::words::shorten;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::amount::Amount;
use crate::testing::fonte::Aggregate;
use crate::topics::shared::matrices::{self, dot};
use crate::topics::shared::scores::{MOST_ROWS, around, decimal, heat, more, operand, share_of};
use crate::topics::shared::tick;

const LONGEST_MESSAGE: usize = 60;
/// Statements get a column each while their names take no more room than this.
const MOST_STATEMENT_COLUMNS: usize = 60;

impl Evidence {
    /// The statements that have a column in the timeline: all, or the voters, or none.
    fn columns(&self) -> Vec<usize> {
        let fits = |statements: &Vec<usize>| {
            let width = self.statements.pick(statements).map(|name| name.chars().count() + 1).sum::<usize>();
            statements.len() <= MOST_STATEMENTS && width <= MOST_STATEMENT_COLUMNS
        };
        [(0..self.statements.len()).collect(), self.voters.clone()].into_iter().find(fits).unwrap_or_default()
    }
}

impl Fonte {
    fn note(&self, commit: usize) -> Cell {
        let style = self.election.is_style_only[commit].then(|| ("style-only ".to_string(), Role::Literal));
        Cell::joined(
            style.into_iter().chain([(shorten(&self.messages[commit], LONGEST_MESSAGE), Role::Muted)]),
        )
    }

    /// A bar is as long as its share of the highest score, so it shows only once that is no secret.
    fn score_cell(&self, commit: usize) -> Cell {
        let share = share_of(self.scores[commit], self.scores.highest());
        Cell::new(decimal(self.scores[commit]), heat(share)).with_bar(share).after(&self.id("score", commit))
    }

    /// Which commit changed which statement. `stage` is the result whose commits are ticked.
    pub(super) fn timeline_figure(&self, stage: Option<&str>) -> Figure {
        let columns = self.evidence.as_ref().map(Evidence::columns).unwrap_or_default();
        let touched = self.election.touched();
        let row = |&commit: &usize| {
            let changes = self.evidence.iter().flat_map(|evidence| {
                columns.iter().map(move |&statement| dot(evidence.histories[statement].contains(&commit)))
            });
            let score = self.evidence.is_none().then(|| self.score_cell(commit));
            let is_kept = if stage == Some(TOUCHED) {
                touched.contains(&commit)
            } else {
                self.scores[commit].is_positive()
            };
            let kept = stage.map(|id| tick(is_kept).after(id));
            Row::new(
                [self.commits[commit].as_str().into()]
                    .into_iter()
                    .chain(changes)
                    .chain(score)
                    .chain(kept)
                    .chain([self.note(commit)]),
            )
        };
        let names = self.evidence.iter().flat_map(|evidence| evidence.statements.pick(&columns));
        let header = [""]
            .into_iter()
            .chain(names)
            .chain(self.evidence.is_none().then_some("score"))
            .chain(stage.map(|_| "kept"));
        let rows = around(&self.taught, None);
        Figure::new(
            "Commits, newest first",
            Table::new(header, rows.iter().map(row).chain(more(self.commits.len() - rows.len()))),
        )
    }

    /// What says which statements a failing test executes.
    pub(super) fn statements_figure(&self) -> Option<Figure> {
        let evidence = self.evidence.as_ref()?;
        if evidence.coverage.is_some() {
            return self.coverage_figure();
        }
        let row = |(name, &score): (&str, &Amount)| Row::new([name.into(), operand(score).into()]);
        let rows = evidence.statements.iter().zip(&evidence.suspiciousness).take(MOST_ROWS).map(row);
        Some(Figure::new(
            "Suspiciousness",
            Table::bare(rows.chain(more(evidence.statements.len().saturating_sub(MOST_ROWS)))),
        ))
    }

    pub(super) fn coverage_figure(&self) -> Option<Figure> {
        let (matrix, fails, _) = self.evidence.as_ref()?.coverage.as_ref().filter(|_| self.is_by_hand())?;
        let mut table = matrices::table(matrix);
        table.header.push(Cell::new("pass", Role::Heading));
        table.rows.iter_mut().zip(fails).for_each(|(row, &fails)| row.cells.push(tick(!fails)));
        Some(Figure::new("Coverage", table))
    }

    pub(super) fn votes_figure(&self, evidence: &Evidence, focus: Option<usize>) -> Figure {
        let suspiciousness = &self.election.suspiciousness;
        let rank = |voter: usize| self.settings.rank(suspiciousness.standing(voter));
        let mut voters = evidence.taught.clone();
        if !self.is_by_hand() {
            voters.sort_by_key(|&voter| rank(voter));
        }
        let shown = around(&voters, focus);
        let row = |&voter: &usize| {
            let (own, id) = (suspiciousness[voter], evidence.id("vote", voter));
            let score = Cell::from(decimal(own));
            let score = if evidence.coverage.is_some() {
                score.after(&evidence.id("suspiciousness", voter))
            } else {
                score
            };
            let role = if Some(voter) == focus { Role::New } else { Role::Plain };
            let vote = Cell::new(operand(self.settings.vote(own, rank(voter))), role);
            Row::new([
                evidence.voter(voter).into(),
                score,
                Cell::from(rank(voter).to_string()).until(&id, ""),
                vote.after(&id),
            ])
            .focus(Some(voter) == focus)
        };
        let rows = shown.iter().map(row).chain(more(evidence.voters.len() - shown.len()));
        Figure::new("Voters", Table::new(["", "suspiciousness", "rank", "vote"], rows))
    }

    /// The timeline with the votes under it. A commit's dots give way to depths once it is scored.
    pub(super) fn scores_figure(&self, evidence: &Evidence, focus: usize) -> Figure {
        let columns = evidence.columns();
        let voters: Vec<usize> =
            (0..evidence.voters.len()).filter(|&voter| columns.contains(&evidence.voters[voter])).collect();
        let is_summed = self.settings.aggregate == Aggregate::Sum;
        let row = |&commit: &usize| {
            let id = self.id("score", commit);
            let role = if commit == focus { Role::Focus } else { Role::Plain };
            let change = |&voter: &usize| match self.election.ballot(voter).position(|other| other == commit)
            {
                Some(depth) if is_summed => Cell::new(depth, role).until(&id, "●"),
                Some(_) => Cell::new("●", role),
                None if self.election.histories[voter].contains(&commit) => Cell::new("○", Role::Muted),
                None => dot(false),
            };
            let score = match self.scores[commit] {
                score if commit == focus => Cell::new(decimal(score), Role::New).after(&id),
                score if score.is_positive() => Cell::from(decimal(score)).after(&id),
                _ => Cell::new("dropped", Role::Muted).until(SEARCH_SPACE, ""),
            };
            let name = [self.commits[commit].as_str().into()];
            Row::new(name.into_iter().chain(voters.iter().map(change)).chain([score, self.note(commit)]))
                .focus(commit == focus)
        };
        let header =
            [""].into_iter().chain(voters.iter().map(|&voter| evidence.voter(voter))).chain(["score"]);
        let mut table = Table::new(header, around(&self.taught, Some(focus)).iter().map(row));
        if !voters.is_empty() {
            let (quantity, amounts) = match is_summed {
                true => ("vote", self.settings.votes(&self.election.suspiciousness)),
                false => ("suspiciousness", self.election.suspiciousness.to_vec()),
            };
            let amount = |&voter: &usize| match Cell::from(operand(amounts[voter])) {
                cell if is_summed || evidence.coverage.is_some() => cell.after(&evidence.id(quantity, voter)),
                cell => cell,
            };
            table.footer.push(Row::new(
                [Cell::new(quantity, Role::Heading)].into_iter().chain(voters.iter().map(amount)),
            ));
        }
        Figure::new(
            if is_summed { "Depth in each history, newest first" } else { "Commits, newest first" },
            table,
        )
    }

    /// The search space: in the order of time while a rank may be asked, and otherwise by rank.
    pub(super) fn ranking_figure(&self, focus: Option<usize>) -> Figure {
        let mut commits: Vec<usize> =
            self.taught.iter().copied().filter(|&commit| self.scores[commit].is_positive()).collect();
        if !self.is_by_hand() {
            commits.sort_by_key(|&commit| self.scores.rank(commit));
        }
        let shown = around(&commits, focus);
        let suspects = self.scores.order().partition_point(|&commit| self.scores[commit].is_positive());
        let row = |&commit: &usize| {
            let rank = Cell::new(self.scores.rank(commit), Role::Heading).after(&self.id("rank", commit));
            Row::new([self.commits[commit].as_str().into(), self.score_cell(commit), rank, self.note(commit)])
                .focus(Some(commit) == focus)
        };
        let rows = shown.iter().map(row).chain(more(suspects - shown.len()));
        Figure::new("The search space", Table::new(["commit", "score", "rank"], rows))
    }

    /// How many commits are left after each stage.
    pub(super) fn funnel_figure(&self) -> Figure {
        let all = self.commits.len();
        let bar = |left: usize| Cell::new(left, Role::Focus).with_bar(left as f64 / all as f64);
        let rows = [
            ("all commits", bar(all)),
            ("changed a voter", bar(self.election.touched().len()).after(TOUCHED)),
            ("and not style-only", bar(self.space().len()).after(SEARCH_SPACE)),
        ];
        Figure::new("Suspects", Table::bare(rows.map(|(stage, left)| Row::new([stage.into(), left]))))
    }
}
