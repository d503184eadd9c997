//! Gives the linker what the program needs on each system.

#[path = "../models/linking.rs"]
mod linking;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    linking::set_arguments();
}
