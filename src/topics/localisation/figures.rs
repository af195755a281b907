//! Tables with a row for each statement, and its code at the end of the row.

use super::Localisation;
use super::form::COUNTS;
use super::formulas::title;
use super::ranking::highest_id;
use super::spectra::counts;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::amount::Amount;
use crate::testing::localisation::Formula;
use crate::testing::ranking::Ranking;
use crate::topics::shared::matrices::dot;
use crate::topics::shared::scores::{MOST_ROWS, around, decimal, heat, more, share_of};
use crate::topics::shared::tick;

/// Tests get a column each while their names take no more room than this.
const MOST_TEST_COLUMNS: usize = 60;

impl Localisation {
    pub(super) fn shows_dots(&self) -> bool {
        self.fails.len() < MOST_TEST_COLUMNS
            && self.matrix.rows.iter().map(|name| name.chars().count() + 1).sum::<usize>()
                <= MOST_TEST_COLUMNS
    }

    /// A short program in its own order, and of a long one the most suspicious statements first.
    fn leading(&self, ranking: &Ranking, focus: Option<usize>) -> Vec<usize> {
        let mut order = self.taught.clone();
        if order.len() > MOST_ROWS {
            order.sort_by_key(|&statement| ranking.rank(statement));
        }
        around(&order, focus).into()
    }

    fn code(&self, statement: usize) -> Option<&Cell> {
        self.program.as_ref().and_then(|(code, coverage)| code.line(coverage.statements[statement].line))
    }

    /// `cells` gives what stands between a statement's name and its code.
    fn table<'a>(
        &self,
        headings: impl IntoIterator<Item = &'a str>,
        rows: &[usize],
        focus: Option<usize>,
        cells: impl Fn(usize) -> Vec<Cell>,
    ) -> Table {
        let row = |&statement: &usize| {
            let name = Cell::from(self.name(statement));
            Row::new([name].into_iter().chain(cells(statement)).chain(self.code(statement).cloned()))
                .focus(focus == Some(statement))
        };
        let rest = more(self.spectra.len() - rows.len());
        Table::new([""].into_iter().chain(headings), rows.iter().map(row).chain(rest))
    }

    fn test_names(&self) -> impl Iterator<Item = &str> {
        self.matrix.rows.iter().filter(|_| self.shows_dots())
    }

    fn dots(&self, statement: usize) -> impl Iterator<Item = Cell> {
        (0..self.fails.len()).filter(|_| self.shows_dots()).map(move |test| {
            let is_hit = self.matrix.cells.get(test, statement);
            if is_hit && self.fails[test] { Cell::new("●", Role::Bad) } else { dot(is_hit) }
        })
    }

    fn with_outcomes(&self, mut table: Table) -> Table {
        let outcomes = self.fails.iter().map(|&fails| tick(!fails));
        table.footer.extend(
            self.shows_dots().then(|| Row::new([Cell::new("pass", Role::Muted)].into_iter().chain(outcomes))),
        );
        table
    }

    fn counts(&self, statement: usize, role: Role) -> [Cell; 4] {
        let id = self.spectrum_id(statement);
        counts(self.spectra[statement]).map(|count| Cell::new(count, role).after(&id))
    }

    /// The counts of the statement in hand, lit, and of those worked out so far.
    fn counts_so_far(&self, statement: usize, focus: usize) -> [Cell; 4] {
        self.counts(statement, if statement == focus { Role::Focus } else { Role::Plain })
    }

    pub(super) fn coverage_figure(&self) -> Figure {
        if !self.shows_dots() {
            let table = self.table(COUNTS, around(&self.taught, None), None, |statement| {
                self.counts(statement, Role::Plain).into()
            });
            return Figure::new(
                "Failing (f) and passing (p) tests that execute (e) each statement, or not (n)",
                table,
            );
        }
        let table = self.table(self.test_names(), around(&self.taught, None), None, |statement| {
            self.dots(statement).collect()
        });
        Figure::new("Which tests execute each statement", self.with_outcomes(table))
    }

    pub(super) fn spectrum_figure(&self, focus: usize) -> Figure {
        let cells = |statement| self.dots(statement).chain(self.counts_so_far(statement, focus)).collect();
        let table = self.table(
            self.test_names().chain(COUNTS),
            around(&self.taught, Some(focus)),
            Some(focus),
            cells,
        );
        Figure::new("Spectra", self.with_outcomes(table))
    }

    pub(super) fn score_figure(&self, formula: Formula, focus: usize, score: Amount) -> Figure {
        let cells = |statement: usize| {
            let score = match statement == focus {
                true => Cell::new(decimal(score), Role::New),
                false => decimal(self.ranking(formula)[statement]).into(),
            };
            let score = score.after(&self.score_id(formula, statement));
            self.dots(statement).chain(self.counts_so_far(statement, focus)).chain([score]).collect()
        };
        let headings = self.test_names().chain(COUNTS).chain([title(formula)]);
        let own = self.spectra[focus];
        Figure::new(
            format!("F = {} failing, P = {} passing", own.failing(), own.passing()),
            self.with_outcomes(self.table(headings, around(&self.taught, Some(focus)), Some(focus), cells)),
        )
    }

    /// The listing, coloured by suspicion.
    pub(super) fn suspicion_figure(
        &self,
        formula: Formula,
        ranking: &Ranking,
        focus: Option<usize>,
    ) -> Figure {
        let highest = ranking.highest();
        let share = |statement: usize| share_of(ranking[statement], highest);
        let role = |statement: usize| match heat(share(statement)) {
            Role::Muted if self.spectra[statement].ef > 0 => Role::Plain,
            role => role,
        };
        let cells = |statement: usize| {
            let score = Cell::new(decimal(ranking[statement]), role(statement)).with_bar(share(statement));
            let rank =
                Cell::new(ranking.rank(statement), Role::Heading).after(&self.rank_id(formula, statement));
            let [ef, ep, ..] = self.counts(statement, Role::Plain);
            let id = self.score_id(formula, statement);
            // Among scores that are on show, a blank would look like a fault.
            vec![ef, ep, if self.shows_dots() { score.after(&id) } else { score.until(&id, "?") }, rank]
        };
        let rows = self.leading(ranking, focus);
        let mut table = self.table(["ef", "ep", title(formula), "rank"], &rows, focus, cells);
        for (row, &statement) in table.rows.iter_mut().zip(&rows) {
            for cell in row.cells.iter_mut().skip(5) {
                *cell = Cell::new(&cell.text, role(statement)).until(&highest_id(formula), &cell.text);
            }
        }
        if focus.is_none() && self.shows_dots() {
            table.drop_column("rank");
        }
        Figure::new("Suspicion", table)
    }

    pub(super) fn comparison_figure(&self) -> Figure {
        let own = self.ranking(self.formula);
        let mut rows = self.leading(own, self.faulty);
        rows.sort_by_key(|&statement| own.rank(statement));
        let row = |&statement: &usize| {
            let cell = |ranking: &Ranking| {
                let standing = ranking.standing(statement);
                let role = if standing.higher == 0 { Role::Bad } else { Role::Heading };
                let score = format!("{:<6} ", decimal(ranking[statement]));
                Cell::joined([(score, Role::Plain), (format!("({})", standing.rank()), role)])
            };
            Row::new([self.name(statement).into()].into_iter().chain(self.rankings.iter().map(cell)))
                .focus(self.faulty == Some(statement))
        };
        let header = [""].into_iter().chain(Formula::ALL.iter().copied().map(title));
        Figure::new("Score (rank)", Table::new(header, rows.iter().map(row)))
    }
}
