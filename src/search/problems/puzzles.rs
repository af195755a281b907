//! Queens on a board, and the travelling salesperson.

use crate::search::Goal;
use crate::search::problem::{Problem, Space};

/// A gene is the row of the queen in one column.
pub struct Queens(pub Space);

pub struct Tour {
    pub cities: Vec<[f64; 2]>,
    space: Space,
}

impl Queens {
    pub fn attacks(rows: &[u32], a: usize, b: usize) -> bool {
        a != b && (rows[a] == rows[b] || rows[a].abs_diff(rows[b]) as usize == a.abs_diff(b))
    }
}

impl Problem for Queens {
    fn space(&self) -> &Space {
        &self.0
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn effort(&self) -> usize {
        50 + 3 * self.0.genes()
    }

    /// Each queen attacks the earlier ones on its row and on its two diagonals.
    fn fitness(&self, rows: &[u32]) -> Result<f64, String> {
        let (size, mut pairs) = (rows.len(), 0);
        let mut on_line = vec![0_u32; 5 * size];
        for (column, row) in rows.iter().map(|&row| row as usize).enumerate() {
            for line in [row, size + row + column, 4 * size + row - column] {
                pairs += on_line[line];
                on_line[line] += 1;
            }
        }
        Ok(pairs.into())
    }
}

impl Tour {
    pub fn new(cities: Vec<[f64; 2]>) -> Self {
        Self { space: Space::Permutation(cities.len()), cities }
    }

    pub fn legs<'a>(&'a self, order: &'a [u32]) -> impl Iterator<Item = f64> + 'a {
        order.iter().zip(order.iter().cycle().skip(1)).map(|(&from, &to)| {
            let ([x, y], [u, v]) = (self.cities[from as usize], self.cities[to as usize]);
            ((x - u) * (x - u) + (y - v) * (y - v)).sqrt()
        })
    }
}

impl Problem for Tour {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn is_a_tour(&self) -> bool {
        true
    }

    fn effort(&self) -> usize {
        7 * self.cities.len()
    }

    /// The legs are added as whole numbers of tiny units, so that a tour is exactly as long from any start.
    fn fitness(&self, order: &[u32]) -> Result<f64, String> {
        const UNITS: f64 = (1_u64 << 60) as f64;
        // In two parts, since a processor cannot turn a float into 128 bits.
        let units = |leg: f64| {
            let whole = leg as i64;
            (i128::from(whole) << 60) + i128::from(((leg - whole as f64) * UNITS) as i64)
        };
        Ok(self.legs(order).map(units).sum::<i128>() as f64 / UNITS)
    }
}
