//! Prime paths, alone and as a whole exercise, on a chain of forks. Each fork doubles them.

use divan::Bencher;
use evotutor::base::work::Progress;
use evotutor::lesson::{Answers, Depth};
use evotutor::notation::source::Source;
use evotutor::testing::graph::Digraph;
use evotutor::testing::graph::simple::Census;
use evotutor::topics::Exercise;

fn main() {
    divan::main();
}

fn edges(forks: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..forks).map(|fork| 3 * fork).flat_map(|n| [(n, n + 1), (n, n + 2), (n + 1, n + 3), (n + 2, n + 3)])
}

#[divan::bench(args = [10, 14], sample_count = 10)]
fn prime_paths(bencher: Bencher, forks: usize) {
    let graph = Digraph::new(3 * forks + 1, edges(forks), vec![0], vec![3 * forks]);
    bencher.bench(|| Census::of(&graph, &Progress::default()).unwrap());
}

#[divan::bench(args = [10, 14], sample_count = 10)]
fn every_result(bencher: Bencher, forks: usize) {
    let written: String = edges(forks).map(|(from, to)| format!("{from}-{to} ")).collect();
    let source = Source::new("forks", &format!("kind = 'graph'\nedges = '{written}'"));
    bencher.bench(|| {
        Exercise::load(source.clone(), &Progress::default()).unwrap().lesson(Depth::Results, &Answers::new())
    });
}
