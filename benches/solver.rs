//! From the text of each bundled concolic and verification exercise to its whole lesson.

use evotutor::base::work::Progress;
use evotutor::catalogue;
use evotutor::lesson::{Answers, Depth, Lesson};
use evotutor::topics::Exercise;

fn main() {
    divan::main();
}

fn exercises() -> Vec<String> {
    let own =
        catalogue::bundled().into_iter().filter(|entry| ["concolic", "verification"].contains(&&*entry.kind));
    own.map(|entry| entry.id).collect()
}

#[divan::bench(args = exercises(), sample_count = 20, sample_size = 1)]
fn solve(bencher: divan::Bencher, id: &str) {
    let source = catalogue::find(id.as_ref()).unwrap();
    bencher.bench(|| -> Lesson {
        Exercise::load(source.clone(), &Progress::default()).unwrap().lesson(Depth::Steps, &Answers::new())
    });
}
