//! What simulated matches found, and what they could not run.

use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

use super::{Page, diagnostic, soak_base};
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::engine::Guess;
use crate::hunt::Shard;
use crate::replay::Clock;
use crate::replay::words::{counted, joined, listed};
use crate::soak::{Ending, Series, Soak};

const NAMES_SHOWN: usize = 8;
const MATCHES_SHOWN: usize = 20;

pub struct SoakReport<'a> {
    pub series: &'a Series<'a>,
    pub soak: &'a Soak,
    /// Without those that the base has too, or that are accepted.
    pub findings: &'a [Diagnostic],
    pub left_out: LeftOut,
    /// How many findings the budget did not last to shrink in full.
    pub unshrunk: usize,
    pub seeds: Seeds,
    pub is_finished: bool,
    /// Where the logs are.
    pub folder: String,
}

#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub in_base: usize,
    pub accepted: usize,
}

/// The seeds of all shards, and the shard that was played.
#[derive(Clone, Copy)]
pub struct Seeds {
    pub first: u32,
    pub count: u32,
    pub shard: Shard,
}

/// What each kind of guess is called in the JSON, and what it means.
fn kind_of(guess: &Guess) -> (&'static str, &'static str) {
    match guess {
        Guess::MissingCommand(_) => ("missing_commands", "commands that we lack, and that did nothing"),
        Guess::Stub(_) => ("stubs", "commands that gave an empty or likely answer"),
        Guess::Class(_) => ("classes", "classes that we took to exist, or placed by their names"),
        Guess::ConfigEntry(_) => ("config_entries", "config entries that we made up"),
        Guess::GameFile(_) => ("game_files", "scripts of the game that did not run"),
    }
}

fn ending_in_words(ending: Ending) -> &'static str {
    match ending {
        Ending::TimeIsUp => "played to",
        Ending::EndedByMission => "the mission ended it at",
        Ending::Interrupted => "interrupted at",
        Ending::OverBudget => "stopped, since too many scripts ran into a limit, at",
        Ending::NotLoaded => "the mission could not be loaded, so it stopped at",
    }
}

impl SoakReport<'_> {
    /// By kind, the commonest first.
    fn guesses(&self) -> BTreeMap<(&'static str, &'static str), Vec<&str>> {
        let mut made: Vec<_> = self.soak.guesses.made.iter().collect();
        made.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.count));
        let mut kinds = BTreeMap::<_, Vec<&str>>::new();
        for (guess, _) in made {
            kinds.entry(kind_of(guess)).or_default().push(guess.subject());
        }
        kinds
    }

    fn unrun_scripts(&self) -> Vec<String> {
        let unrun = self.soak.lines_by_file().filter(|(_, counts)| counts.ran == 0 && counts.lines > 0);
        unrun.map(|(path, _)| path.replace('\\', "/")).collect()
    }

    fn heading(&self) -> String {
        let headless = counted(self.series.headless_clients, "headless client");
        let machines = match self.series.players {
            0 => format!("a server and {headless}"),
            players => format!("a server, {headless} and {}", counted(players, "player")),
        };
        let shard =
            if self.seeds.shard != Shard::WHOLE { format!(" (shard {})", self.seeds.shard) } else { String::new() };
        let played = counted(self.soak.matches.len(), "simulated match");
        format!("{played} of {}{shard}, with {machines}", self.series.mission.files.label)
    }

    fn verdict(&self) -> String {
        let tally = |severity, word| counted(count(self.findings, severity), word);
        let mut verdict = format!(
            "{}, {}, {} unknown",
            tally(Severity::Error, "error"),
            tally(Severity::Warning, "warning"),
            count(self.findings, Severity::Unknown)
        );
        for (count, place) in [(self.left_out.in_base, "in the base too"), (self.left_out.accepted, "accepted")] {
            if count > 0 {
                verdict += &format!("; {count} more {place}");
            }
        }
        verdict
    }

    fn summary_lines(&self) -> Vec<String> {
        let matches = &self.soak.matches;
        let mut lines = vec![self.heading()];
        for played in matches.iter().take(MATCHES_SHOWN) {
            let mix = played.mix.as_ref().map(|mix| format!(", with {mix}")).unwrap_or_default();
            let ending = ending_in_words(played.ending);
            lines.push(format!("  seed {}: {ending} {}{mix}", played.seed, Clock::from(played.seconds)));
        }
        lines.extend((matches.len() > MATCHES_SHOWN).then(|| format!("  and {} more", matches.len() - MATCHES_SHOWN)));
        let shares =
            self.soak.lines_by_folder().into_iter().filter(|(_, counts)| counts.lines > 0).map(|(folder, counts)| {
                format!(
                    "{} {}% of {}",
                    if folder.is_empty() { "top folder" } else { folder },
                    counts.ran * 100 / counts.lines,
                    counts.lines
                )
            });
        lines.push(format!("Lines that ran: {}", joined(shares, ", ")));
        lines.push(format!(
            "{} never ran. --coverage lists all that did not.",
            counted(self.unrun_scripts().len(), "script")
        ));
        let guesses = self.guesses();
        lines.extend(
            (!guesses.is_empty()).then(|| "The matches rest on our own crude world, and on these guesses:".to_owned()),
        );
        for ((_, meaning), names) in guesses {
            lines.push(format!("  {meaning}: {}", listed(names.iter(), NAMES_SHOWN)));
        }
        lines.push(format!("The simulated logs are in {}", self.folder));
        if self.unshrunk > 0 {
            let findings = counted(self.unshrunk, "finding");
            lines.push(format!("The reruns of {findings} may hold more than they need. --shrink allows more tries."));
        }
        if let Some(base) = self.series.base {
            lines.extend(soak_base::edits_not_run(&self.series.edits, self.soak));
            lines.push(soak_base::summary(&base.files.label, self.soak));
        }
        lines.push(self.verdict());
        lines
    }

    /// It holds colour codes.
    pub fn text(&self) -> String {
        let mut page = Page::default();
        self.summary_lines().iter().for_each(|line| page.line(line));
        diagnostic::text(self.findings) + &diagnostic::text(&soak_base::differences(self.soak)) + &page.take()
    }

    pub fn json(&self) -> Json {
        let mut report = diagnostic::json(self.soak.lines_by_file().count(), self.findings);
        report["summary"]["simulated"] = json!(true);
        report["summary"]["mission"] = json!(self.series.mission.files.label);
        report["summary"]["base"] = json!(self.series.base.map(|base| &base.files.label));
        report["summary"]["in_base"] = json!(self.left_out.in_base);
        report["summary"]["accepted"] = json!(self.left_out.accepted);
        report["summary"]["seed"] = json!(self.seeds.first);
        report["summary"]["seeds"] = json!(self.seeds.count);
        report["shard"] = json!(self.seeds.shard);
        report["finished"] = json!(self.is_finished);
        report["matches"] = json!(self.soak.matches);
        report["lines"] = json!(self.soak.lines_by_folder());
        report["never_ran"] = json!(self.unrun_scripts());
        report["guesses"] = self.guesses().into_iter().map(|((kind, _), names)| (kind, json!(names))).collect();
        report
    }
}

/// What a match found up to the moment of `-e`, as background to the code's value.
pub fn one_line_each(findings: &[Diagnostic]) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let mut page = Page::default();
    page.line(format!(
        "Up to here the match has {}. Without -e they are shown in full.",
        counted(findings.len(), "finding")
    ));
    for finding in findings.iter().take(NAMES_SHOWN) {
        page.line(format!("  {} at {}: {}", finding.code, finding.location, finding.message));
    }
    page.take()
}
