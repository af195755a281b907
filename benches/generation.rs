//! Search-based test generation: each bundled exercise from its text to its whole lesson.

use divan::Bencher;
use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth};
use evotutor::notation::source::Source;
use evotutor::topics::Exercise;

const EVALUATIONS: usize = 100_000;

fn main() {
    divan::main();
}

fn bundled() -> Vec<String> {
    let own = catalogue::bundled().into_iter().filter(|entry| entry.kind == "test-generation");
    own.map(|entry| entry.id).collect()
}

#[divan::bench(args = bundled(), sample_count = 10)]
fn solve(bencher: Bencher, id: &str) {
    let source = catalogue::find(id.as_ref()).unwrap();
    bencher.bench(|| {
        Exercise::load(source.clone(), &Progress::default()).unwrap().lesson(Depth::Steps, &Answers::new())
    });
}

/// The item rate is evaluations a second. The target is infeasible, so the whole budget is spent.
#[divan::bench(args = ["avm", "ga", "random"], sample_count = 5)]
fn evaluate(bencher: Bencher, algorithm: &str) {
    let text = format!(
        "kind = 'test-generation'\ncode = '''\ndef f(a, b):\n    if a > 5 and b < 900:\n        if a * a \
         == -b * b:\n            return 1\n'''\nalgorithm = {{ type = '{algorithm}', evaluations = \
         {EVALUATIONS} }}"
    );
    let source = Source::new("bench", &text);
    bencher
        .counter(divan::counter::ItemsCount::new(EVALUATIONS))
        .bench(|| Exercise::load(source.clone(), &Progress::default()).unwrap());
}
