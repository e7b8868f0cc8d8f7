#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wasp_replay::fuzzing::schedule(bytes));
