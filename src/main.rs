#![allow(dead_code, unused_imports)]
mod model;
mod world;
fn main() {}
