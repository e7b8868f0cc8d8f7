//! What `diff` or `audit` found, as a reviewer gets it: in a terminal, in a pull request, or beside the lines of code.

use super::html::{Findings, Section, Tone};
use super::{Page, Story, plain};
use crate::diagnostic::{Detail, Diagnostic, Severity};
use crate::log::{Event, json};
use crate::replay::{Clock, Scene, words};
use crate::search::Scenario;

/// Of one label's rows, such as all that a version does.
const ROWS_MAX: usize = 12;

pub struct Review {
    pub title: String,
    pub summary: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The world and the calls of a scenario, a row for each thing.
pub fn setting(scenario: &Scenario) -> Vec<Detail> {
    let world = scenario.world.build().unwrap_or_default();
    let mut page = Page::default();
    Story { page: &mut page, names: ["", ""] }.tell(Clock::from(world.time), Scene::World(&world));
    let mut details = Vec::new();
    let mut row = |label: &str, text: String| details.push(Detail { label: label.into(), text });
    for line in page.take().lines().skip(1) {
        let (label, text) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
        row(label, text.trim_start().into());
    }
    if !world.config().entries().is_empty() {
        row("config", json::to_tree(world.config()).to_string());
    }
    if world.time > 0.0 {
        row("time", format!("{} s", world.time));
    }
    for step in &scenario.steps {
        match step {
            Event::Ask(call) => row("call", words::call(call)),
            Event::Wait(seconds) => row("wait", format!("{seconds} s")),
            Event::Edit(edit) => row("then", words::edit(edit)),
            _ => {}
        }
    }
    details
}

/// The same as JSON reports give it.
pub fn setting_lines(scenario: &Scenario) -> Vec<String> {
    setting(scenario).iter().map(line_of).collect()
}

fn line_of(detail: &Detail) -> String {
    format!("{:<9} {}", detail.label, detail.text)
}

/// The first few lines under one label.
pub fn rows(label: &str, lines: &[String]) -> Vec<Detail> {
    let (shown, rest) = lines.split_at(lines.len().min(ROWS_MAX));
    let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
    shown.iter().cloned().chain(more).map(|text| Detail { label: label.into(), text }).collect()
}

fn body(diagnostic: &Diagnostic) -> Vec<String> {
    let location = &diagnostic.location;
    let mut lines = Vec::from_iter(location.excerpt.as_ref().map(|excerpt| format!("{location}: {excerpt}")));
    lines.extend(diagnostic.notes.iter().cloned());
    if !diagnostic.gone_under.is_empty() {
        lines.push(format!("Goes away under --assume {}", diagnostic.gone_under.join(" or ")));
    }
    lines.extend(diagnostic.details.iter().map(line_of));
    lines.extend(diagnostic.remedy.iter().map(|remedy| format!("Remedy: {remedy}")));
    lines.extend(diagnostic.rerun.iter().map(|command| format!("Rerun: {command}")));
    lines
}

impl Review {
    /// It holds colour codes.
    pub fn text(&self) -> String {
        let mut page = Page::default();
        for line in &self.summary {
            page.line(line);
        }
        let text = page.take() + "\n" + &super::diagnostic::text(&self.diagnostics);
        text.trim_end().to_owned() + "\n"
    }

    pub fn markdown(&self) -> String {
        super::diagnostic::markdown(&self.title, &self.summary, &self.diagnostics)
    }

    pub fn html(&self) -> String {
        let section = |diagnostic: &Diagnostic| Section {
            heading: diagnostic.message.clone(),
            status: diagnostic.code.clone(),
            tone: match diagnostic.severity {
                Severity::Error | Severity::Warning => Tone::Bad,
                Severity::Unknown => Tone::Unknown,
                Severity::Note => Tone::Fine,
            },
            lines: body(diagnostic),
            answers: None,
        };
        let sections = self.diagnostics.iter().map(section).collect();
        Findings { title: self.title.clone(), summary: self.summary.clone(), sections }.html()
    }

    /// GitHub's workflow commands. `folder` leads from the repository's root to the mission.
    pub fn annotations(&self, folder: &str) -> String {
        let data = |text: &str| super::runner::defused(&plain(text)).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut commands = String::new();
        for diagnostic in self.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note) {
            let level = if diagnostic.severity == Severity::Unknown { "notice" } else { "warning" };
            let place = match diagnostic.location.line {
                0 => String::new(),
                line => format!("file={},line={line},", property(&format!("{folder}{}", diagnostic.location.file))),
            };
            let message = words::joined(body(diagnostic).iter().map(|line| data(line)), "%0A");
            commands += &format!("::{level} {place}title={}::{message}\n", property(&diagnostic.message));
        }
        commands
    }
}
