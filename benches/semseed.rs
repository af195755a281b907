//! Seeding bugs in code of a real project's size. The item rate is bugs a second.

use divan::Bencher;
use divan::counter::ItemsCount;
use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::python::fragments::Outline;
use evotutor::testing::semseed::pattern::{Pattern, Side};
use evotutor::testing::semseed::vectors::Vectors;
use evotutor::testing::semseed::{DEFAULT_THRESHOLD, Scope, Seeder};

const FUNCTIONS: usize = 10_000;
const FUNCTIONS_IN_A_FILE: usize = 100;
const NAMES: usize = 5000;
/// As many as in the paper.
const DIMENSION: usize = 100;

/// Buggy and fixed. Every other one has an unbound token.
const FIXES: [(&str, &str); 6] = [
    ("n1 <= n2", "n1 < n2"),
    ("n3 + n2", "n1 + n2"),
    ("n4(n6, n5)", "n4(n5, n6)"),
    ("n7.n9", "n7.n8"),
    ("n1 - n2", "n1 - n2 + 1"),
    ("n4(n5, n9)", "n4(n5, n6)"),
];

fn main() {
    divan::main();
}

/// 50,000 lines. The names are drawn at random, so that hardly any analogy comes twice.
fn code(dice: &mut Dice) -> String {
    let function = |_| {
        let [a, b, c, d, e] = [0; 5].map(|_| format!("n{}", dice.below(NAMES)));
        format!(
            "def {a}({b}, {c}):\n    if {b} < {c}:\n        return {d}({b}, {c})\n    \
             {e} = {b}.{d} * ({c} + {b})\n    return {e} - {c} + 1\n"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

/// They lean one way, so that about half of the matches pass the threshold.
fn vectors(dice: &mut Dice) -> Vectors {
    let mut vectors = Vectors::default();
    for name in 0..NAMES {
        let vector: Vec<f64> = (0..DIMENSION).map(|_| dice.unit() - 0.355).collect();
        vectors.add(&format!("n{name}"), &vector).unwrap();
    }
    vectors
}

/// From the text of the code to that of every seeded line, with one candidate for each analogy.
#[divan::bench(args = Scope::ALL, sample_count = 5, sample_size = 1)]
fn seed(bencher: Bencher, scope: &Scope) {
    let mut dice = Dice::new(1);
    let (text, vectors) = (code(&mut dice), vectors(&mut dice));
    let run = || {
        let pattern = |(buggy, fixed)| Pattern::new(Side::parse(fixed).unwrap(), Side::parse(buggy).unwrap());
        let seeder = Seeder {
            code: Outline::parse(&text).unwrap(),
            file_starts: (1..5 * FUNCTIONS).step_by(5 * FUNCTIONS_IN_A_FILE).collect(),
            patterns: FIXES.map(pattern).to_vec(),
            vectors: vectors.clone(),
            threshold: DEFAULT_THRESHOLD,
            candidates: 1,
            scope: *scope,
        };
        let mut lines = vec![];
        for (pattern, sites) in seeder.patterns.iter().zip(seeder.seed(&Progress::default()).unwrap()) {
            for site in sites {
                let bugs = site.choices.iter().flat_map(|choices| seeder.bugs(pattern, &site.at, choices));
                lines.extend(bugs.map(|bug| seeder.line_with(&bug)));
            }
        }
        lines
    };
    bencher.counter(ItemsCount::new(run().len())).bench_local(run);
}
