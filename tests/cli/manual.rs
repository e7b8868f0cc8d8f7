//! The manual says what the program does.

use crate::run::{read, wasp};

#[test]
fn the_page_of_quirks_is_the_catalogue() {
    let page = wasp(&["quirks", "--format", "markdown"]).out;
    assert!(read("docs/quirks.md") == page, "run: wasp-replay quirks --format markdown > docs/quirks.md");
}

/// The names under each heading of commands in a help text.
fn listed_commands(help: &str) -> Vec<&str> {
    let sections = help.split("\n\n").filter_map(|section| section.split_once("ommands:\n"));
    let rows = sections.flat_map(|(_, rows)| rows.lines()).filter(|row| !row.starts_with("   "));
    rows.filter_map(|row| row.split_whitespace().next()).filter(|&name| name != "help").collect()
}

#[test]
fn the_help_lists_the_daily_commands_first() {
    let help = wasp(&["--help"]).out;
    let (daily, others) = help.split_once("Other commands:").unwrap();
    assert!(listed_commands(daily).starts_with(&["replay", "check", "soak"]), "{help}");
    assert!(others.contains("\n  convert ") && !others.contains("\n  replay "), "{help}");
}

#[test]
fn every_command_has_an_example_and_completions() {
    fn check(path: &[&str], completions: &str) {
        let help = wasp(&[path, &["--help"]].concat()).out;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("wasp-replay {}", path.join(" "))), "{help}");
        for name in listed_commands(&help) {
            assert!(completions.contains(name), "{name}");
            check(&[path, &[name]].concat(), completions);
        }
    }
    check(&[], &wasp(&["completions", "powershell"]).out);
}

#[test]
fn the_library_gives_the_programs_report() {
    let verdict = wasp_replay::replay(read("replays/example.rpt").as_bytes()).unwrap();
    assert_eq!(verdict.json(), wasp(&["replay", "replays/example.rpt", "--format", "json"]).out);
    assert!(wasp_replay::replay(&b""[..]).unwrap_err().to_string().contains("empty"));
}

#[test]
fn the_example_is_built_in() {
    assert_eq!(wasp(&["replay", "--example"]), wasp(&["replay", "replays/example.rpt"]));
}
