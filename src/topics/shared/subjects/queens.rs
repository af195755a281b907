//! Queens on a board.

use super::Setting;
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Figure, Grid, Role, Tile};
use crate::lesson::forms::Number;
use crate::lesson::knob::Knob;
use crate::notation::names::Names;
use crate::search::problem::{Problem, Space};
use crate::search::problems::Queens;
use crate::topics::shared::evolution::Subject;
use std::sync::Arc;

pub const MAX_SIZE: usize = 200;
/// With more attacks than this, their lines would hide the board.
const MOST_LINES: usize = 6;

pub struct Board {
    rows: Names,
    problem: Arc<Queens>,
}

/// The columns of each pair of queens that attack each other.
fn attacks(rows: &[u32]) -> Vec<(usize, usize)> {
    (0..rows.len())
        .flat_map(|a| (a + 1..rows.len()).map(move |b| (a, b)))
        .filter(|&(a, b)| Queens::attacks(rows, a, b))
        .collect()
}

impl Board {
    pub fn new(size: usize, may_repeat: bool) -> Self {
        let space = if may_repeat { Space::Choices(vec![size; size]) } else { Space::Permutation(size) };
        Self { rows: Names::numbered("", size), problem: Arc::new(Queens(space)) }
    }

    fn board(&self, genome: &[u32]) -> Grid {
        let (size, attacks) = (self.rows.len(), attacks(genome));
        let mut tiles = vec![Tile::default(); size * size];
        for &(a, b) in attacks.iter().filter(|_| attacks.len() <= MOST_LINES) {
            let slope = (i64::from(genome[b]) - i64::from(genome[a])).signum();
            for column in a + 1..b {
                let row = i64::from(genome[a]) + slope * (column - a) as i64;
                tiles[row as usize * size + column].mark =
                    Cell::new(["/", "-", "\\"][(slope + 1) as usize], Role::Bad);
            }
        }
        for (column, &row) in genome.iter().enumerate() {
            let is_attacked = attacks.iter().any(|&(a, b)| a == column || b == column);
            tiles[row as usize * size + column].mark =
                if is_attacked { Cell::new("Q!", Role::Bad) } else { Cell::new("Q", Role::Good) };
        }
        let labels: Vec<String> = self.rows.iter().map(Into::into).collect();
        Grid { columns: labels.clone(), rows: labels, tiles, caption: String::new() }
    }
}

impl Subject for Board {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&self.rows)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Count, 1))
    }

    fn among(&self, genome: &[u32], _: &[crate::search::Genome]) -> Figure {
        Figure::new("The board", self.board(genome))
    }

    fn assess(&self, genome: &[u32]) -> String {
        match &attacks(genome)[..] {
            [] => "no queen attacks another.".into(),
            pairs => format!(
                "the attacks are between columns {}.",
                words::chain(pairs.iter().map(|(a, b)| format!("{}–{}", a + 1, b + 1)), ", ")
            ),
        }
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let pairs = attacks(genome);
        let attacked = (0..genome.len())
            .filter(|&column| pairs.iter().any(|&(a, b)| a == column || b == column))
            .count();
        let diagonal = |sign: i64| {
            words::chain(genome.iter().zip(1..).map(|(&row, column)| i64::from(row) + 1 + sign * column), " ")
        };
        q.hint("Gene k is the row of the queen in column k. Draw the board.")
            .hint("Count the pairs with the same row, the same row + column, or the same row − column.")
            .hint(format!("Row + column: {}. Row − column: {}.", diagonal(1), diagonal(-1)))
            .mistake(
                "counted-twice",
                2.0 * pairs.len() as f64,
                "That counts each attack from both ends. A pair counts once.",
            )
            .mistake(
                "queens-for-pairs",
                attacked as f64,
                "That counts the queens under attack. Fitness counts pairs.",
            )
    }
}

impl Setting for Board {
    fn introduction(&self) -> String {
        let rows = if matches!(self.problem.0, Space::Permutation(_)) {
            "No two share a row, so only diagonals matter."
        } else {
            "Two may share a row."
        };
        format!(
            "Place {} so that none attacks another. Gene k is the row of the queen in column k. {rows} \
             Fitness is the number of attacking pairs, and lower is better.",
            count(self.rows.len(), "queen")
        )
    }

    fn figure(&self) -> Figure {
        Figure::new("The board", self.board(&[]))
    }

    fn yardstick(&self) -> String {
        if matches!(self.rows.len(), 2 | 3) {
            "A board of this size has no solution."
        } else {
            "A solution scores 0."
        }
        .into()
    }

    fn knobs(&self) -> Vec<Knob> {
        vec![Knob::count("Queens", key!["problem", "size"], self.rows.len(), 1, MAX_SIZE)]
    }

    fn with_repeats(&self) -> Option<Arc<dyn Setting>> {
        Some(Arc::new(Self::new(self.rows.len(), true)))
    }
}
