//! The fuzz targets of a mission's readers, on fixed edits of their seeds.

use std::path::Path;
use wasp_replay::fuzzing;

use crate::run::{ROOT, files_in};

/// Cuts each seed short, takes a byte out, and puts a telling one in, at every offset.
fn try_edits(target: &str, check: fn(&[u8])) {
    for file in files_in(&format!("fuzz/seeds/{target}")) {
        let seed = std::fs::read(Path::new(ROOT).join(file)).unwrap();
        for offset in 0..seed.len() {
            let (before, after) = (&seed[..offset], &seed[offset + 1..]);
            check(before);
            check(&[before, after].concat());
            for byte in *b"\0\n\r\"#(;\\{}\xFF" {
                check(&[before, &[byte], after].concat());
            }
        }
    }
}

#[test]
fn no_edit_of_a_pbo_panics() {
    try_edits("pbo", fuzzing::pbo);
}

#[test]
fn no_edit_of_a_config_panics_or_is_lost_in_a_merge() {
    try_edits("config", fuzzing::config);
}

#[test]
fn no_edit_of_a_script_panics() {
    try_edits("preprocessor", fuzzing::preprocessor);
    try_edits("parser", fuzzing::parser);
}
