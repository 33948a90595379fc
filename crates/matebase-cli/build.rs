//! The page is built into the binary, and Cargo would not notice by itself that it has gained or lost a file.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
