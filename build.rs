fn main() {
    // The exercises are compiled in, and Cargo would not otherwise notice a new one.
    println!("cargo::rerun-if-changed=exercises");
    println!("cargo::rerun-if-changed=assets/lectures");
}
