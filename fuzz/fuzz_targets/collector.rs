#![no_main]

use wasp_replay::fuzzing::{Target, scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scenario(Target::Collector, bytes));
