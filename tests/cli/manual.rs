//! The manual says what the program does.

use crate::run::{read, wasp};

#[test]
fn the_page_of_quirks_is_the_catalogue() {
    let page = wasp(&["quirks", "--format", "markdown"]).out;
    assert!(read("docs/quirks.md") == page, "run: wasp-replay quirks --format markdown > docs/quirks.md");
}

/// In a `console` block, `$` starts a command, and each line after it is part of its output.
#[test]
fn the_readme_shows_real_output() {
    let readme = read("README.md");
    let blocks = readme.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut commands = 0;
    for session in blocks.flat_map(|block| block.split("$ ").skip(1)) {
        let (command, shown) = session.split_once('\n').unwrap();
        let args = command.strip_prefix("wasp-replay ").or(command.strip_prefix("cargo run --release -- ")).unwrap();
        let run = wasp(&args.split(' ').collect::<Vec<_>>());
        assert_ne!(run.code, 2, "{command}: {}", run.err);
        for line in shown.lines().filter(|line| line.trim() != "...") {
            assert!(run.out.contains(line.trim_end_matches(" ...")), "{command} does not print: {line}");
        }
        commands += 1;
    }
    assert!(commands > 0);
}
