//! The inputs on which the fuzzer has found a fault. Each file is named after its target.

mod targets;

#[test]
fn what_the_fuzzer_found_is_read_or_refused() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/fuzz");
    for path in folder.read_dir().unwrap().map(|file| file.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (_, run) = targets::ALL.iter().find(|(target, _)| name.starts_with(target)).unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || run(&text));
        assert!(thread.unwrap().join().is_ok(), "{name}");
    }
}
