//! A hunt's findings, for the terminal and as Markdown.

use std::path::Path;

use super::catalogue::Narrator;
use super::html::findings_page;
use super::markdown::escaped;
use super::{Page, Story, shell};
use crate::diagnostic::{Detail, Diagnostic, Location, Severity};
use crate::hunt::{Class, Counterexample, Counts, Entry, Kind, Ledger, Oracle, Shard, catch_panic};
use crate::night::{Job, Part, Progress};
use crate::replay::words::{counted, joined};
use crate::replay::{Session, Settings};
use crate::search::Reach;
use crate::wasp::model::{Faithful, Quirk, Quirks, REVISION, Remedy};

/// By this a folder's summary is told from a user's own file of that name.
pub const MARKDOWN_START: &str = "## Findings\n\n**";

/// The finding's scenario with both answers, as far as it can be played.
pub fn story(finding: &Counterexample, oracle: Oracle<'_>) -> String {
    let mut page = Page::default();
    let reference = match finding.kind {
        Kind::Timeout => return String::new(),
        Kind::Hidden { by, .. } => Faithful(Quirks::all() - by),
        _ => Faithful::MISSION,
    };
    let settings =
        Settings { reference: &reference, variant: oracle.mission.unwrap_or(oracle.fixed), ..Settings::default() };
    let mut narrator = Narrator(Story { page: &mut page, names: [settings.reference.name(), settings.variant.name()] });
    catch_panic(|| Session::play(finding.scenario.records("").into_iter().map(Ok), settings, 0, &mut narrator)).ok();
    page.take()
}

fn headline(ledger: &Ledger) -> String {
    let of = |class| ledger.findings.iter().filter(|entry| entry.class == class).count();
    let verdict = match ledger.failures() {
        0 => "Nothing is unexplained".into(),
        failures => format!("FAILED: {}", counted(failures, "unexplained finding")),
    };
    let tried = match ledger.counts.inputs {
        0 => String::new(),
        inputs => format!(" in {} ({} compared)", counted(inputs, "input"), counted(ledger.counts.compared, "call")),
    };
    let left_out = match ledger.counts.in_base {
        0 => String::new(),
        calls => format!(" Left out: {} in which the base differs from faithful too.", counted(calls, "call")),
    };
    format!("{verdict}{tried}. {} explained, {} hidden.{left_out}", of(Class::Explained), of(Class::Hidden))
}

fn reach(entry: &Entry) -> &'static str {
    match entry.reach {
        Reach::Live => "live",
        Reach::StartUp => "start-up",
        Reach::Injected => "injected",
    }
}

/// The quirks that the finding shows at work.
fn known_faults(entry: &Entry) -> Quirks {
    if entry.class != Class::Explained || entry.is_fixed_in_mission() {
        return Quirks::empty();
    }
    entry.quirks.iter().filter_map(|name| name.parse::<Quirk>().ok()).collect()
}

fn remedy(entry: &Entry) -> Option<String> {
    let faults = known_faults(entry);
    (!faults.is_empty()).then(|| joined(faults.iter().map(|quirk| Remedy::of(quirk, Quirks::all())), " "))
}

fn rerun(entry: &Entry, folder: &str) -> String {
    let path = format!("{folder}{}", entry.file_name());
    format!("wasp-replay {} {}", entry.rerun, shell::path(path.as_ref()))
}

fn details(entry: &Entry, folder: &str) -> Vec<String> {
    let mut lines = notes(entry);
    lines.extend(remedy(entry).map(|remedy| format!("Remedy: {remedy}")));
    lines.push(format!("Rerun: {}", rerun(entry, folder)));
    lines
}

fn notes(entry: &Entry) -> Vec<String> {
    let mut lines = entry.detail.clone();
    lines.extend(entry.places.iter().map(|place| format!("Where: {place} (at {REVISION})")));
    let state = match entry.reach {
        Reach::Live => "a live server can reach it",
        Reach::StartUp => "a live server reaches it only while it starts",
        Reach::Injected => "the fuzzer injected it",
    };
    lines.push(format!(
        "State: {state}{}",
        entry.reach_reason.as_ref().map(|reason| format!("; {reason}")).unwrap_or_default()
    ));
    for (label, readings) in [("Only when assuming", &entry.assumes), ("Gone when assuming", &entry.gone_under)] {
        lines.extend((!readings.is_empty()).then(|| format!("{label}: {}", readings.join(", "))));
    }
    lines
}

/// The faults of the catalogue that no finding shows alone.
fn not_found(ledger: &Ledger) -> Vec<Quirk> {
    Quirk::faults()
        .iter()
        .filter(|quirk| ledger.findings.iter().all(|entry| entry.name != quirk.entry().name))
        .collect()
}

pub struct Text<'a> {
    /// Where the findings' files are, with a closing slash.
    pub folder: &'a str,
    /// Failures are always told in full.
    pub tells_all: bool,
    pub shows_stats: bool,
}

impl Text<'_> {
    pub fn of(&self, ledger: &Ledger, gaps: &[String]) -> String {
        let mut page = Page::default();
        page.line(headline(ledger));
        gaps.iter().for_each(|gap| page.line(gap));
        let (told, listed): (Vec<&Entry>, _) =
            ledger.findings.iter().partition(|entry| self.tells_all || entry.class.fails_the_run());
        for entry in told {
            page.heading(format_args!("{}: {}", entry.name, entry.headline));
            entry.story.lines().for_each(|line| page.line(line));
            details(entry, self.folder).iter().for_each(|line| page.line(format_args!("  {line}")));
        }
        for (class, title) in [
            (Class::Unknown, "Unknown"),
            (Class::Explained, "Explained by a quirk"),
            (Class::Hidden, "Hidden by another quirk"),
        ] {
            let entries: Vec<&&Entry> = listed.iter().filter(|entry| entry.class == class).collect();
            if !entries.is_empty() {
                page.heading(title);
            }
            for entry in entries {
                let name = if class == Class::Hidden { String::new() } else { format!("{}: ", entry.name) };
                let assumes = if entry.assumes.is_empty() {
                    String::new()
                } else {
                    format!(" (Assuming {}.)", entry.assumes.join(", "))
                };
                page.line(format_args!("  {:<8}  {name}{}{assumes}", reach(entry), entry.headline));
            }
        }
        if !listed.is_empty() {
            page.heading(format_args!("{}summary.md tells each one's story, as --story does here.", self.folder));
        }
        if self.shows_stats {
            stats(&mut page, ledger);
        }
        page.take()
    }
}

fn stats(page: &mut Page, ledger: &Ledger) {
    let Counts { functions, rules, quirks, compared, unanswered, .. } = &ledger.counts;
    page.heading(format_args!("{compared} calls reached the comparison, and {unanswered} did not."));
    for (title, counts) in [
        ("Calls of each function", functions),
        ("Times that each rule decided", rules),
        ("Calls that reached each quirk", quirks),
    ] {
        page.heading(title);
        for (name, count) in counts {
            let first = ledger
                .first_inputs
                .get(name)
                .map(|number| format!("  first diverged at input {}", number.saturating_add(1)));
            page.line(format_args!(
                "  {count:>12}  {name:<32}{}",
                if *count == 0 { "  NEVER".into() } else { first.unwrap_or_default() }
            ));
        }
    }
}

pub fn page(ledger: &Ledger, gaps: &[String], folder: &str) -> String {
    let mut summary = vec![headline(ledger)];
    summary.extend_from_slice(gaps);
    summary.push(format!("A warning is a known fault that a live server can reach. Lines are those of {REVISION}."));
    let diagnostics: Vec<Diagnostic> = ledger.findings.iter().map(|entry| diagnostic(entry, folder)).collect();
    findings_page("Findings of a hunt", &summary, &diagnostics)
}

/// The hunt as a night counts it: a part for each run, the first with all that fails or is unknown.
pub fn parts(ledger: &Ledger, folder: &Path) -> Vec<Part> {
    let folder = folder.join("").display().to_string();
    let mut parts = Vec::new();
    for run in &ledger.runs {
        let target = run.target.as_ref().map(|target| format!(" of {target}")).unwrap_or_default();
        let part = Part::unfinished(Job::Hunt, format!("seed {}{target}", run.seed), run.shard);
        parts.push(if run.finished { Part { progress: Progress::Finished, ..part } } else { part });
    }
    if parts.is_empty() {
        // `shrink` leaves findings, and no run.
        parts.push(Part { progress: Progress::Finished, ..Part::unfinished(Job::Hunt, folder.clone(), Shard::WHOLE) });
    }
    let counted = ledger.findings.iter().filter(|entry| entry.class <= Class::Unknown);
    parts[0].findings = counted.map(|entry| diagnostic(entry, &folder)).collect();
    parts[0].counts.tried = ledger.counts.compared;
    parts
}

fn diagnostic(entry: &Entry, folder: &str) -> Diagnostic {
    let (severity, code) = match entry.class {
        Class::Crash => (Severity::Error, "crash"),
        Class::Timeout => (Severity::Error, "timeout"),
        Class::Unexplained => (Severity::Error, "unexplained"),
        Class::BrokenInvariant => (Severity::Error, "broken-invariant"),
        Class::Unknown => (Severity::Unknown, "no-answer"),
        Class::Hidden => (Severity::Note, "hidden-quirk"),
        Class::Explained if entry.is_fixed_in_mission() => (Severity::Note, "fixed-quirk"),
        Class::Explained if entry.reach == Reach::Injected => (Severity::Note, "quirk"),
        Class::Explained => (Severity::Warning, "quirk"),
    };
    let location = entry.places.first().and_then(|place| first_location(place)).unwrap_or_default();
    let message = if entry.class == Class::Hidden {
        entry.headline.clone()
    } else {
        format!("{}: {}", entry.name, entry.headline)
    };
    let effects = known_faults(entry).into_iter().map(|quirk| format!("In a match: {}", quirk.entry().effect));
    Diagnostic {
        notes: effects.chain(notes(entry)).collect(),
        details: entry.story.lines().map(|line| Detail { label: String::new(), text: line.into() }).collect(),
        remedy: remedy(entry),
        rerun: Some(rerun(entry, folder)),
        ..Diagnostic::new(severity, code, location, &entry.name, message)
    }
}

/// A quirk's place reads like `a.sqf:20-28, 43, b.sqf:7`.
fn first_location(place: &str) -> Option<Location> {
    let (file, lines) = place.split_once(':')?;
    Some(Location::in_mission(file, lines.split(['-', ',']).next()?.parse().ok()?))
}

pub fn markdown(ledger: &Ledger, gaps: &[String]) -> String {
    let mut page = Page::default();
    page.line("## Findings");
    page.heading(format_args!("**{}**", headline(ledger)));
    gaps.iter().for_each(|gap| page.heading(format_args!("**{gap}**")));
    let missing = not_found(ledger);
    if !missing.is_empty() && ledger.counts.inputs > 0 && ledger.runs.iter().all(|run| !run.with_mission) {
        page.heading(format_args!("Quirks not found: {}.", joined(missing, ", ")));
    }
    for entry in &ledger.findings {
        let open = if entry.class.fails_the_run() { " open" } else { "" };
        page.heading(format_args!("<details{open}><summary><b>{}</b> ({})</summary>", entry.name, reach(entry)));
        page.heading(escaped(&entry.headline));
        page.line("");
        // An indented block has no fence that the text could close.
        entry
            .story
            .lines()
            .map(str::to_owned)
            .chain(details(entry, ""))
            .for_each(|line| page.line(format_args!("    {line}")));
        page.heading("</details>");
    }
    page.take()
}
