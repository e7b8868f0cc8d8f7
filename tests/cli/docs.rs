//! The manual's pages lead somewhere, and show only commands and flags that exist.

use std::path::Path;

use crate::readme::words;
use crate::run::{ROOT, files_in, read, wasp};

fn pages() -> Vec<String> {
    files_in("docs").into_iter().filter(|path| path.ends_with(".md")).collect()
}

fn pages_and_readme() -> Vec<String> {
    [pages(), vec!["README.md".into(), "ARCHITECTURE.md".into()]].concat()
}

/// The anchors that GitHub gives the page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept: String = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c)).collect();
        kept.trim().to_lowercase().replace(' ', "-")
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read("README.md");
    for page in pages() {
        assert!(readme.contains(&format!("]({page})")), "add {page} to the README's table of the manual");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages_and_readme() {
        let text = read(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let own_path = Path::new(ROOT).join(&page);
            let path = if file.is_empty() { own_path } else { own_path.parent().unwrap().join(file) };
            assert!(path.exists(), "{page} links to {target}");
            let has_anchor = || anchors(&read(path.to_str().unwrap())).iter().any(|it| it == anchor);
            assert!(anchor.is_empty() || has_anchor(), "{page} links to {target}");
        }
    }
}

/// Those on a line of their own, and those between backticks.
fn commands_in(page: &str) -> impl Iterator<Item = &str> {
    let parts = page.lines().flat_map(|line| line.trim_start_matches("$ ").split('`'));
    parts.filter_map(|part| part.strip_prefix("wasp-replay "))
}

#[test]
fn every_flag_that_a_page_shows_is_in_the_commands_help() {
    let mut flags_seen = 0;
    for page in pages_and_readme() {
        for command in commands_in(&read(&page)) {
            let words = words(command);
            let has_subcommands = ["sqf", "snapshot", "recorder"].contains(&words[0]) && words.len() > 1;
            let name = if has_subcommands { &words[..2] } else { &words[..1] };
            let flags: Vec<&str> = words.iter().copied().filter(|word| word.starts_with("--")).collect();
            if flags.is_empty() {
                continue;
            }
            let help = wasp(&[&["help"], name].concat()).out;
            for flag in flags {
                assert!(help.split_whitespace().any(|word| word == flag), "{page}: {command}");
                flags_seen += 1;
            }
        }
    }
    assert!(flags_seen > 50);
}
