//! Manners in a pipeline.

use crate::run::{Scratch, program, wasp};
use std::io::Read;
use std::process::Stdio;

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    // Far more than a pipe holds, so the program is still writing when its reader leaves.
    let mut simulate = program(&["simulate", "--hours", "6", "--groups", "100"]);
    let mut child = simulate.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), String::from_utf8_lossy(&ended.stderr).as_ref()), (Some(0), ""));
}

#[test]
fn no_color_turns_colour_off() {
    let has_colour = |no_color| {
        let help = program(&["--help"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
        help.stdout.contains(&0x1b)
    };
    assert!(has_colour(""));
    assert!(!has_colour("1"));
}

#[test]
fn progress_stays_out_of_a_pipe() {
    let scratch = Scratch::new();
    let run = wasp(&["hunt", "--seconds", "2", "--target", "flags", "--out", &scratch.path("findings")]);
    assert_eq!(run.code, 0, "{run:?}");
    assert!(!run.err.contains('\r') && !run.out.contains('\r'), "{run:?}");
}
