//! Mutation analysis of a triangle classifier with 12 tests, from its text to the kill matrix. The item
//! rate is mutants a second. `peers/mutation.py` does the same in Python.

use divan::Bencher;
use divan::counter::ItemsCount;
use evotutor::base::work::Progress;
use evotutor::python::{Listing, Module};
use evotutor::testing::mutation::{self, Detail, Operator, Original};
use evotutor::testing::suite::DEFAULT_MAX_STEPS;

fn main() {
    divan::main();
}

#[divan::bench(args = [Detail::Kills, Detail::States], sample_count = 500)]
fn triangle(bencher: Bencher, detail: Detail) {
    let subjects: toml::Table = include_str!("../tests/fixtures/mutation/subjects.toml").parse().unwrap();
    let (code, calls) = (subjects["triangle"]["code"].as_str().unwrap(), &subjects["triangle"]["calls"]);
    let run = || {
        let listing = Listing::new(code).unwrap();
        let original = Original::new(listing.text(), &Module::parse(&listing).unwrap(), DEFAULT_MAX_STEPS);
        let tests =
            original.baselines(calls.as_array().unwrap().iter().filter_map(toml::Value::as_str)).unwrap();
        let mutants = mutation::mutants(&listing, &Operator::ALL);
        original.analyse(&mutants, &tests, detail, &Progress::default()).unwrap()
    };
    bencher.counter(ItemsCount::new(run().len())).bench_local(run);
}
