//! A list of findings as a reviewer gets it: in a terminal, in a pull request, or beside the lines of code.

use super::html::{Findings, Section, Tone};
use super::markdown::{escaped, fenced};
use super::{Page, Story, plain};
use crate::log::{Event, json};
use crate::replay::{Clock, Scene, words};
use crate::search::Scenario;
use crate::sqf::syntax::Place;
use crate::wasp::world::Assumption;

/// GitHub refuses a comment of over 65,536 characters.
const MARKDOWN_BYTES_MAX: usize = 60_000;
const ANSWER_LINES_MAX: usize = 12;

pub struct Review {
    pub findings: Findings,
    /// For each section, the line of the mission that it is about.
    places: Vec<Option<Place>>,
}

/// The world and the calls of a scenario, a line for each thing.
pub fn setting(scenario: &Scenario) -> Vec<String> {
    let (mut page, world) = (Page::default(), scenario.world.build().unwrap_or_default());
    Story { page: &mut page, names: ["", ""] }.tell(Clock::from(world.time), Scene::World(&world));
    let mut lines: Vec<String> = page.take().lines().skip(1).map(|line| line.trim_start().into()).collect();
    let mut row = |label: &str, text: String| lines.push(format!("{label:<9} {text}"));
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
    lines
}

pub fn rests_on(gone_under: &[Assumption]) -> Option<String> {
    (!gone_under.is_empty()).then(|| format!("Goes away under --assume {}", words::joined(gone_under, " or ")))
}

fn body(section: &Section) -> Vec<String> {
    let mut lines = section.lines.clone();
    for column in section.answers.iter().flatten() {
        lines.extend(column.lines.iter().take(ANSWER_LINES_MAX).map(|line| format!("{:<9} {line}", column.label)));
        let more = column.lines.len().saturating_sub(ANSWER_LINES_MAX);
        lines.extend((more > 0).then(|| format!("{:<9} and {more} more", column.label)));
    }
    lines
}

impl Review {
    pub fn new(title: String, summary: Vec<String>) -> Review {
        Review { findings: Findings { title, summary, sections: Vec::new() }, places: Vec::new() }
    }

    pub fn add(&mut self, section: Section, place: Option<&Place>) {
        self.findings.sections.push(section);
        self.places.push(place.cloned());
    }

    pub fn text(&self) -> String {
        let mut page = Page::default();
        self.findings.summary.iter().for_each(|line| page.line(line));
        for section in &self.findings.sections {
            page.heading(format_args!("{}: {}", section.status, section.heading));
            body(section).iter().for_each(|line| page.line(format_args!("  {line}")));
        }
        page.take()
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## {}\n", escaped(&plain(&self.findings.title)));
        self.findings.summary.iter().for_each(|line| text += &format!("\n{}\n", escaped(&plain(line))));
        for (number, section) in self.findings.sections.iter().enumerate() {
            let (status, heading) = (escaped(&section.status), escaped(&plain(&section.heading)));
            let lines: String = body(section).iter().map(|line| plain(line) + "\n").collect();
            let part = format!(
                "\n**{status}**: {heading}\n{}",
                if lines.is_empty() { lines } else { format!("\n{}", fenced(&lines)) }
            );
            if text.len() + part.len() > MARKDOWN_BYTES_MAX {
                return text + &format!("\n{} more are left out here.\n", self.findings.sections.len() - number);
            }
            text += &part;
        }
        text
    }

    /// GitHub's workflow commands. `folder` leads from the repository's root to the mission.
    pub fn annotations(&self, folder: &str) -> String {
        let data = |text: &str| super::runner::defused(&plain(text)).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let annotation = |(section, place): (&Section, &Option<Place>)| {
            let level = if section.tone == Tone::Bad { "warning" } else { "notice" };
            let file = |place: &Place| format!("{folder}{}", place.file.replace('\\', "/"));
            let at = place.as_ref().map(|place| format!("file={},line={},", property(&file(place)), place.line));
            let title = property(&format!("{}: {}", section.status, section.heading));
            let message = words::joined(body(section).iter().map(|line| data(line)), "%0A");
            format!("::{level} {}title={title}::{message}\n", at.unwrap_or_default())
        };
        self.findings
            .sections
            .iter()
            .zip(&self.places)
            .filter(|(section, _)| section.tone != Tone::Fine)
            .map(annotation)
            .collect()
    }
}
