//! What simulated matches found, and what they could not run.

use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

use super::{Page, diagnostic};
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::engine::Guess;
use crate::replay::Clock;
use crate::replay::words::{counted, joined};
use crate::soak::{Ending, Soak};

const NAMES_SHOWN: usize = 8;
const MATCHES_SHOWN: usize = 20;

pub struct SoakReport<'a> {
    /// The folder that was read.
    pub mission: &'a str,
    pub headless_clients: u8,
    pub soak: &'a Soak,
    pub findings: &'a [Diagnostic],
    /// Where the logs are.
    pub folder: Option<String>,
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

    pub fn summary_lines(&self) -> Vec<String> {
        let matches = &self.soak.matches;
        let machines = format!("a server and {}", counted(usize::from(self.headless_clients), "headless client"));
        let played = if matches.len() == 1 {
            "1 simulated match".into()
        } else {
            format!("{} simulated matches", matches.len())
        };
        let mut lines = vec![format!("{played} of {}, with {machines}", self.mission)];
        for played in matches.iter().take(MATCHES_SHOWN) {
            lines.push(format!(
                "  seed {}: {} {}",
                played.seed,
                ending_in_words(played.ending),
                Clock::from(played.seconds)
            ));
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
            let more = if names.len() > NAMES_SHOWN {
                format!(" and {} more", names.len() - NAMES_SHOWN)
            } else {
                String::new()
            };
            lines.push(format!("  {meaning}: {}{more}", joined(names.iter().take(NAMES_SHOWN), ", ")));
        }
        lines.extend(self.folder.iter().map(|folder| format!("The simulated logs are in {folder}")));
        let tally = |severity, word| counted(count(self.findings, severity), word);
        lines.push(format!(
            "{}, {}, {} unknown",
            tally(Severity::Error, "error"),
            tally(Severity::Warning, "warning"),
            count(self.findings, Severity::Unknown)
        ));
        lines
    }

    /// It holds colour codes.
    pub fn text(&self) -> String {
        let mut page = Page::default();
        self.summary_lines().iter().for_each(|line| page.line(line));
        diagnostic::text(self.findings) + &page.take()
    }

    pub fn json(&self) -> Json {
        let mut report = diagnostic::json(self.soak.lines_by_file().count(), self.findings);
        report["summary"]["simulated"] = json!(true);
        report["summary"]["mission"] = json!(self.mission);
        report["matches"] = json!(self.soak.matches);
        report["lines"] = json!(self.soak.lines_by_folder());
        report["never_ran"] = json!(self.unrun_scripts());
        report["guesses"] = self.guesses().into_iter().map(|((kind, _), names)| (kind, json!(names))).collect();
        report
    }
}
