//! A matrix of bits, a row to a test.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BitMatrix {
    rows: usize,
    columns: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, words: vec![0; rows * columns.div_ceil(64)] }
    }

    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> bool) -> Self {
        let mut matrix = Self::new(rows, columns);
        for row in 0..rows {
            (0..columns).for_each(|column| matrix.set(row, column, cell(row, column)));
        }
        matrix
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How many words a row takes.
    pub fn stride(&self) -> usize {
        self.columns.div_ceil(64)
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    /// The bits past the last column must stay clear.
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, row: usize, column: usize, value: bool) {
        let at = row * self.stride() + column / 64;
        self.words[at] = self.words[at] & !(1 << (column % 64)) | u64::from(value) << (column % 64);
    }

    pub fn count(&self, row: usize) -> usize {
        self.row(row).iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The columns that a row has set, upwards.
    pub fn hits(&self, row: usize) -> impl Iterator<Item = usize> {
        ones(self.row(row).iter().copied())
    }
}

/// The positions of the set bits in a run of words.
pub fn ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    })
}
