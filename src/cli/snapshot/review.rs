//! `snapshot review`.

use std::io::BufRead;

use super::folder::{Comparison, Folder};
use crate::cli::{Done, Exit, Failure, print};
use crate::report::snapshot::{Standing, Summary};

const LINES_MAX: usize = 30;
const PROMPT: &str = "\n[a]ccept, [r]eject, [s]kip, accept [A]ll, show all [l]ines, [q]uit: ";

fn pending(folder: &Folder) -> Vec<&Comparison> {
    folder.entries.iter().filter(|entry| !matches!(entry.item.standing, Standing::Same)).collect()
}

/// A rejected change is a finding, and a skipped one is undecided. Both keep the old snapshot.
pub fn ask(folder: &Folder, input: &mut dyn BufRead, print: &dyn Fn(&str) -> Result<(), Failure>) -> Done {
    let pending = pending(folder);
    let mut accepted = 0;
    let mut rejected = 0;
    let mut accepts_all = false;
    print(&Summary::of(folder.items()).headlines())?;
    'entries: for (number, entry) in (1..).zip(&pending) {
        let mut lines_max = Some(LINES_MAX);
        while !accepts_all {
            let shown =
                lines_max.take().map(|most| format!("\n({number} of {}){}", pending.len(), entry.item.text(most)));
            print(&(shown.unwrap_or_default() + PROMPT))?;
            let mut answer = String::new();
            if input.read_line(&mut answer)? == 0 {
                break 'entries;
            }
            match answer.trim() {
                "a" | "accept" => break,
                "A" | "all" | "accept all" => accepts_all = true,
                "r" | "reject" => {
                    rejected += 1;
                    continue 'entries;
                }
                "s" | "skip" => continue 'entries,
                "l" | "lines" => lines_max = Some(usize::MAX),
                "q" | "quit" => break 'entries,
                _ => {}
            }
        }
        folder.remember()?;
        folder.accept(entry)?;
        accepted += 1;
    }
    let skipped = pending.len() - accepted - rejected;
    print(&format!("\n{accepted} accepted, {rejected} rejected, {skipped} skipped.\n"))?;
    if rejected > 0 {
        print("A rejected change keeps its old snapshot, so the check fails until the mission behaves as before.\n")?;
    }
    Ok(Exit::of(rejected > 0, skipped > 0))
}

pub fn print_commands(folder: &Folder) -> Done {
    let mut text = Summary::of(folder.items()).headlines();
    for Comparison { item, .. } in pending(folder) {
        text += &format!("{}\nTo accept it: {}\n", item.text(LINES_MAX), folder.command("accept", Some(&item.name)));
    }
    text += "\nThere is no terminal to ask on, so nothing was changed. To reject or skip a change, leave it.\n";
    print(&format!("{text}To accept them all: {}\n", folder.command("accept", None))).map(|()| Exit::Finding)
}

#[expect(missing_docs, reason = "a test's name says what it checks")]
pub mod self_tests {
    use clap::{Args, FromArgMatches};

    use super::super::{Matches, Purpose};
    use super::*;

    /// Reviews four new matches with these answers, and gives the exit and the matches that are still new.
    fn review(answers: &str) -> (Option<Exit>, Vec<String>) {
        let scratch = tempfile::tempdir().unwrap();
        for name in 1..=4 {
            std::fs::write(scratch.path().join(format!("{name}.jsonl")), "{\"wait\":1}").unwrap();
        }
        let typed = Matches::augment_args(clap::Command::new("")).get_matches_from(["".as_ref(), scratch.path()]);
        let open = || Folder::open(Matches::from_arg_matches(&typed).unwrap(), Purpose::Check).ok().unwrap();
        let exit = ask(&open(), &mut answers.as_bytes(), &|_| Ok(())).ok();
        (exit, pending(&open()).iter().map(|entry| entry.item.name.replace(".jsonl", "")).collect())
    }

    pub fn each_answer_in_a_review_does_what_it_says() {
        assert_eq!(review("a\r\nr\nwhat\nl\ns\na\n"), (Some(Exit::Finding), vec!["2".into(), "3".into()]));
        assert_eq!(review("s\nall\n"), (Some(Exit::Undecided), vec!["1".into()]));
        assert_eq!(review("a\na\na\n"), (Some(Exit::Undecided), vec!["4".into()]));
        assert_eq!(review("all\n"), (Some(Exit::Clean), vec![]));
    }
}
