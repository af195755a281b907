//! Pictures of a bisection, and the race between the two.

use super::Fonte;
use super::bisection::{STANDARD, round_id};
use crate::base::words::count;
use crate::lesson::Step;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::amount::Amount;
use crate::testing::fonte::Bisection;
use crate::topics::shared::first_rows;
use crate::topics::shared::scores::{MOST_ROWS, decimal, share_of};
use std::ops::Range;

/// As many commits as a small screen shows.
const PAGE: usize = 10;

fn verdict(is_bad: bool) -> Cell {
    if is_bad { Cell::new("✗ bad", Role::Bad) } else { Cell::new("✓ good", Role::Good) }
}

impl Fonte {
    /// Every commit by its place, with the test that it gets.
    pub(super) fn standard_figure(&self, tested: &[usize], culprit: usize) -> Figure {
        let commits = self.commits.len();
        let shown = (0..commits).rev().filter(|commit| commits <= MOST_ROWS || tested.contains(commit));
        let row = |commit: usize| {
            let round = tested.iter().position(|&other| other == commit);
            let test = round.map(|round| {
                [Cell::new(format!("test {}", round + 1), Role::Focus), verdict(commit >= culprit)]
            });
            let test = test.unwrap_or_default().map(|cell| cell.until(STANDARD, ""));
            let row = Row::new(
                [Cell::new(commits - 1 - commit, Role::Muted), self.commits[commit].as_str().into()]
                    .into_iter()
                    .chain(test),
            );
            if commits <= MOST_ROWS { row } else { row.after(STANDARD) }
        };
        Figure::new("Newest first", Table::new(["place", "commit"], shown.map(row)))
    }

    /// The search space with what is cleared so far, and the split that each test would make.
    pub(super) fn round_figure(&self, round: usize, bisection: &Bisection) -> Figure {
        let (id, best, listed) = (round_id(round), bisection.best(), &bisection.listed);
        let heaviest = (0..listed.len()).map(|place| bisection.weight(place)).fold(Amount::ZERO, Amount::max);
        // Of a long list, the page that has the best split. Centring on it would give it away.
        let page = if self.is_by_hand() { MOST_ROWS } else { PAGE };
        let first = best.first().copied().unwrap_or(bisection.suspects.start) / page * page;
        let once_reached = |cell: Cell| if round == 1 { cell } else { cell.until(&round_id(round - 1), "") };
        let row = |place: usize| {
            let (commit, weight) = (listed[place], bisection.weight(place));
            let is_suspect = bisection.suspects.contains(&place);
            let role = if is_suspect { Role::Plain } else { Role::Muted };
            let score = Cell::new(decimal(weight), role).with_bar(share_of(weight, heaviest));
            let state = match place {
                _ if place == bisection.suspects.start => verdict(true),
                _ if is_suspect => Cell::new("suspect", Role::Plain),
                _ => Cell::new("cleared", Role::Muted),
            };
            let split = bisection.open().contains(&place).then(|| {
                let [newer, rest] = bisection.sides(place);
                let gap = if newer == rest { Amount::ZERO } else { (newer - rest).max(rest - newer) };
                let role = if best.contains(&place) { Role::New } else { Role::Plain };
                // Nobody adds up a real project's scores, so there only the gaps are left to work out.
                let side = |amount: Amount| match self.is_by_hand() {
                    true => Cell::new(decimal(amount), role).until(&id, ""),
                    false => once_reached(decimal(amount).into()),
                };
                [side(newer), side(rest), Cell::new(decimal(gap), role).until(&id, "")]
            });
            let score = if self.is_by_hand() { score.after(&self.id("score", commit)) } else { score };
            let known = [self.commits[commit].as_str().into(), score, once_reached(state)];
            Row::new(known.into_iter().chain(split.unwrap_or_default()))
        };
        let (header, shown) =
            (["commit", "score", "", "newer", "the rest", "gap"], first..listed.len().min(first + page));
        let title = match shown.len() < listed.len() {
            true => format!(
                "The search space from the newest: {} to {} of {}",
                first + 1,
                shown.end,
                listed.len()
            ),
            false => "The search space, newest first".into(),
        };
        Figure::new(title, Table::new(header, shown.map(row)))
    }

    /// Both bisections, test by test. `gate` is the result that reveals the weighted one.
    pub(super) fn race_step(
        &self,
        mut weighted: Bisection,
        tested: &[usize],
        culprit: usize,
        gate: Option<&str>,
    ) -> Step {
        let commits = self.commits.len();
        let standard = Bisection::standard(commits).finish(culprit);
        let lane = |title: &str, bisection: &mut Bisection, tested: &[usize]| {
            let row = |(round, suspects): (usize, Range<usize>)| {
                let left =
                    Cell::new(suspects.len(), Role::Focus).with_bar(suspects.len() as f64 / commits as f64);
                Row::new(match round.checked_sub(1).map(|before| tested[before]) {
                    Some(commit) => {
                        [format!("{round} {}", self.commits[commit]).into(), verdict(commit >= culprit), left]
                    }
                    None => [Cell::new("start", Role::Muted), Cell::default(), left],
                })
            };
            let rows = bisection.replay(tested, culprit).into_iter().enumerate().map(row);
            Figure::new(title, Table::new(["test", "", "suspects"], first_rows(rows)))
        };
        let slow = lane("Standard", &mut Bisection::standard(commits), &standard);
        let quick = lane("Weighted", &mut weighted, tested);
        let name = &self.commits[culprit];
        let tests = format!(
            "Weighted bisection takes {}, and standard bisection {}.",
            count(tested.len(), "test"),
            standard.len()
        );
        let moral = match (weighted.blamed(), tested.len().cmp(&standard.len())) {
            (None, _) => format!("But no commit scores above 0, so it cannot find {name}."),
            (Some(blamed), _) if blamed != culprit => {
                format!("But it blames {}: {name} scores 0, so it was never a suspect.", self.commits[blamed])
            }
            (_, std::cmp::Ordering::Less) => {
                format!("Both find {name}. Each test saved is a build and a test run less.")
            }
            (_, std::cmp::Ordering::Equal) => format!("Both find {name}. Here the scores save nothing."),
            _ => format!("Both find {name}. Its low score made the weighted search look elsewhere first."),
        };
        let figures = match gate {
            Some(id) => vec![self.ranking_figure(None).spare(), slow.after(STANDARD), quick.after(id)],
            None => vec![slow, quick],
        };
        Step::new("The race").figures(figures).say(format!("{tests} {moral}"))
    }
}
