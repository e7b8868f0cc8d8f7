//! `snapshot review`.

use std::io::BufRead;

use super::folder::{Entry, Folder};
use crate::cli::{Done, Exit, print};
use crate::report::snapshot::{Standing, Summary};

const LINES_MAX: usize = 30;
const PROMPT: &str = "\n[a]ccept, [r]eject, [s]kip, accept [all], show all [l]ines, [q]uit: ";

fn pending(folder: &Folder) -> Vec<&Entry> {
    folder.entries.iter().filter(|entry| !matches!(entry.item.standing, Standing::Same)).collect()
}

/// A rejected change is a finding, and a skipped one is undecided. Both keep the old snapshot.
pub fn ask(folder: &Folder, input: &mut dyn BufRead) -> Done {
    let pending = pending(folder);
    let (mut accepted, mut rejected, mut accepts_all) = (0, 0, false);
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
            match answer.trim().to_lowercase().as_str() {
                "a" | "accept" => break,
                "all" | "accept all" => accepts_all = true,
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
        print("A rejected match keeps its snapshot, so the check fails until the mission behaves as before.\n")?;
    }
    Ok(Exit::of(rejected > 0, skipped > 0))
}

pub fn print_commands(folder: &Folder) -> Done {
    let mut text = Summary::of(folder.items()).headlines();
    for Entry { item, .. } in pending(folder) {
        text += &format!("{}\nTo accept it: {}\n", item.text(LINES_MAX), folder.command("accept", Some(&item.name)));
    }
    text += "\nThere is no terminal to ask on, so nothing was changed. To reject or skip a change, leave it.\n";
    print(&format!("{text}To accept them all: {}\n", folder.command("accept", None))).map(|()| Exit::Finding)
}
