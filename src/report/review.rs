//! What `diff` or `audit` found, as a reviewer gets it: in a terminal, in a pull request, or beside the lines of code.

use super::annotations::annotations;
use super::html::findings_page;
use super::{Page, Story};
use crate::diagnostic::{Detail, Diagnostic, Severity};
use crate::log::{Event, json};
use crate::replay::{Clock, ReplayEvent, words};
use crate::search::Scenario;
use crate::wasp::world::{Preset, WorldSpec};

/// Of one label's rows, such as all that a version does.
const ROWS_MAX: usize = 12;

pub struct Review {
    pub title: String,
    pub summary: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The world and the calls of a scenario, a row for each thing.
pub fn setting(scenario: &Scenario) -> Vec<Detail> {
    // The lobby's defaults are each mission's own, so none is listed.
    let world = WorldSpec { defaults: Preset::Fallback, ..scenario.world.clone() }.build().unwrap_or_default();
    let mut page = Page::default();
    Story { page: &mut page, names: ["", ""] }.tell(Clock::from(world.time), ReplayEvent::World(&world));
    let mut details = Vec::new();
    let mut row = |label: &str, text: String| details.push(Detail { label: label.into(), text });
    for line in page.take().lines().skip(1) {
        let (label, text) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
        row(label, text.trim_start().into());
    }
    if scenario.world.defaults == Preset::Lobby {
        row("defaults", "the lobby's".into());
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
        findings_page(&self.title, &self.summary, &self.diagnostics)
    }

    /// `folder` leads from the repository's root to the mission.
    pub fn annotations(&self, folder: &str) -> String {
        let mut diagnostics: Vec<Diagnostic> = self.diagnostics.iter().map(|it| it.clone().under(folder)).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        // What these commands find need not fail the job, so none of it is marked as an error.
        for diagnostic in &mut diagnostics {
            diagnostic.severity = diagnostic.severity.max(Severity::Warning);
        }
        annotations(&diagnostics)
    }
}
