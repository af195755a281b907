//! Every target in one binary, which `FUZZ_TARGET` chooses from.
#![no_main]

#[path = "../tests/suite/fuzz/targets.rs"]
mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    targets::ALL.iter().find(|(own, _)| *own == name).expect("FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|text: &str| TARGET(text));
