//! The report on a folder of snapshots: like changes folded, then their lines.

use serde::Serialize;
use std::collections::BTreeMap;

use super::Changes;
use super::changes::{Change, Kind};
use crate::replay::words::{counted, joined};
use crate::report::Page;

const EXAMPLE_LINES_MAX: usize = 12;

pub enum Standing {
    Same,
    Changed(Changes),
    New,
    /// Its match is gone.
    Orphaned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Match,
    Boot,
}

pub struct Item {
    /// A match's path from its folder, with forward slashes, or the file of a part of the boot.
    pub name: String,
    pub subject: Subject,
    pub standing: Standing,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    matches: usize,
    /// Whether a boot was compared.
    boot: bool,
    changes: Vec<Folded<'a>>,
    changed: Vec<&'a str>,
    new: Vec<&'a str>,
    orphaned: Vec<&'a str>,
}

/// All changes of one kind.
#[derive(Serialize)]
struct Folded<'a> {
    /// "12 respawns lost a camp".
    what: String,
    count: usize,
    matches: Vec<&'a str>,
    first_time: &'a str,
    first_place: &'a str,
    first_lines: &'a [String],
    /// If so, its lines are those of all its changes.
    #[serde(skip)]
    is_of_boot: bool,
}

impl Item {
    pub fn changes(&self) -> Option<&Changes> {
        if let Standing::Changed(changes) = &self.standing { Some(changes) } else { None }
    }

    /// Its changes in words, then at most so many of their lines.
    pub fn text(&self, lines_max: usize) -> String {
        let mut page = Page::default();
        page.heading(match self.standing {
            Standing::Same => format!("{} is unchanged.", self.name),
            Standing::Changed(_) => format!("{} changed:", self.name),
            Standing::New => format!("{} is new: it has no snapshot yet.", self.name),
            Standing::Orphaned => format!("{} is gone: accepting deletes its snapshot.", self.name),
        });
        for folded in &Summary::of([self]).changes {
            page.line(format_args!("  {}", folded.sentence()));
        }
        if let Some(changes) = self.changes() {
            page.line("");
            some_lines(&mut page, &changes.hunks.concat(), lines_max);
        }
        page.take()
    }
}

fn some_lines(page: &mut Page, lines: &[String], most: usize) {
    for line in lines.iter().take(most) {
        page.line(line);
    }
    if lines.len() > most {
        page.line(format_args!("  and {}", counted(lines.len() - most, "more line")));
    }
}

impl Folded<'_> {
    fn sentence(&self) -> String {
        if self.is_of_boot {
            let more = if self.count > 1 { format!(", and {} more", self.count - 1) } else { String::new() };
            return format!("{}: {}{more}", self.what, self.first_place);
        }
        let first = if self.count > 1 { "first at" } else { "at" };
        let when = if self.first_time.is_empty() { String::new() } else { format!(", {first} {}", self.first_time) };
        format!("{}{when} {}", self.what, self.first_place).trim_end().into()
    }
}

impl<'a> Summary<'a> {
    pub fn of(items: impl IntoIterator<Item = &'a Item> + Clone) -> Summary<'a> {
        let mut kinds = BTreeMap::<&Kind, Vec<(&str, &Changes, &Change)>>::new();
        for (name, changes) in items.clone().into_iter().filter_map(|item| Some((&item.name, item.changes()?))) {
            for change in &changes.all {
                kinds.entry(&change.kind).or_default().push((name, changes, change));
            }
        }
        let fold = |(kind, alike): (&Kind, Vec<(&'a str, &'a Changes, &'a Change)>)| {
            let mut matches = alike.iter().map(|it| it.0).collect::<Vec<_>>();
            let (_, changes, first) = alike[0];
            matches.dedup();
            let what = format!("{} {}", counted(alike.len(), &kind.noun), kind.rest);
            let first_lines = &changes.hunks[first.hunk];
            Folded {
                what,
                count: alike.len(),
                matches,
                first_time: &first.time,
                first_place: &first.place,
                first_lines,
                is_of_boot: kind.is_of_boot(),
            }
        };
        let named = |test: fn(&Standing) -> bool| -> Vec<&str> {
            items.clone().into_iter().filter(|item| test(&item.standing)).map(|item| item.name.as_str()).collect()
        };
        let is_match = |item: &&Item| item.subject == Subject::Match && !matches!(item.standing, Standing::Orphaned);
        Summary {
            matches: items.clone().into_iter().filter(is_match).count(),
            boot: items.clone().into_iter().any(|item| item.subject == Subject::Boot),
            changes: kinds.into_iter().map(fold).collect(),
            changed: named(|it| matches!(it, Standing::Changed(_))),
            new: named(|it| matches!(it, Standing::New)),
            orphaned: named(|it| matches!(it, Standing::Orphaned)),
        }
    }

    pub fn is_clean(&self) -> bool {
        self.changed.len() + self.new.len() + self.orphaned.len() == 0
    }

    /// The news in words, without any lines.
    pub fn headlines(&self) -> String {
        let mut page = Page::default();
        let all = counted(self.matches, "match");
        if self.is_clean() {
            page.line(match (self.boot, self.matches) {
                (false, _) => format!("{all}, and nothing changed."),
                (true, 0) => "A simulated boot, and nothing changed.".into(),
                (true, _) => format!("A simulated boot and {all}, and nothing changed."),
            });
        }
        for folded in &self.changes {
            if folded.is_of_boot {
                page.line(format_args!("In a simulated boot, {}", folded.sentence()));
            } else {
                let matches = &folded.matches;
                page.line(format_args!("{} of {all}: {} ({})", matches.len(), folded.sentence(), matches[0]));
            }
        }
        for (names, standing) in [
            (&self.changed, "Changed"),
            (&self.new, "New, with no snapshot"),
            (&self.orphaned, "Orphaned, with no match"),
        ] {
            if !names.is_empty() {
                page.line(format_args!("{standing}: {}", joined(names, ", ")));
            }
        }
        page.take()
    }

    /// The lines of the first change of each kind.
    pub fn examples(&self) -> String {
        let mut page = Page::default();
        for (at, folded) in self.changes.iter().enumerate() {
            if self.changes[..at].iter().all(|earlier| earlier.first_lines != folded.first_lines) {
                let first = if folded.count > 1 && !folded.is_of_boot { ". The first is" } else { "," };
                page.heading(format_args!("{}{first} in {}:", folded.what, folded.matches[0]));
                some_lines(&mut page, folded.first_lines, EXAMPLE_LINES_MAX);
            }
        }
        page.take()
    }
}
