//! Comparing the results of two randomised algorithms.

/// The least value, the three quartiles and the greatest, interpolating between values.
pub fn five_numbers(sample: &[f64]) -> [f64; 5] {
    let mut sorted = sample.to_vec();
    sorted.sort_by(f64::total_cmp);
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let place = share * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Comparison {
    /// Mann and Whitney's U of the first sample: the pairs in which it is higher, ties counting half.
    pub u: f64,
    /// Two-sided, by the normal approximation with corrections for ties and for continuity.
    pub p: f64,
    /// Vargha and Delaney's A12: the chance that the first is higher.
    pub a12: f64,
}

pub fn compare(first: &[f64], second: &[f64]) -> Comparison {
    let mut all: Vec<(f64, bool)> =
        first.iter().map(|&value| (value, true)).chain(second.iter().map(|&value| (value, false))).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut u, mut lower, mut ties) = (0.0, 0.0, 0.0);
    for tied in all.chunk_by(|a, b| a.0 == b.0) {
        let (size, own) = (tied.len() as f64, tied.iter().filter(|(_, is_first)| *is_first).count() as f64);
        u += own * (lower + (size - own) / 2.0);
        (lower, ties) = (lower + size - own, ties + size * size * size - size);
    }
    let (pairs, total) = ((first.len() * second.len()) as f64, all.len() as f64);
    let deviation = (pairs / 12.0 * (total + 1.0 - ties / (total * (total - 1.0)))).sqrt();
    let z = ((u - pairs / 2.0).abs() - 0.5) / deviation;
    Comparison {
        u,
        p: if deviation > 0.0 { libm::erfc(z / std::f64::consts::SQRT_2).min(1.0) } else { 1.0 },
        a12: u / pairs,
    }
}
