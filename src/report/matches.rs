//! The report of `replay`: gathered match by match in bounded memory, and given out only when whole.

use serde::Serialize;
use std::io::{self, Seek, Write};
use tempfile::SpooledTempFile;

use super::html::MatchPage;
use super::screen::Screen;
use super::{JSON_VERSION, Page, Story, match_markdown};
use crate::log::{Host, json};
use crate::replay::{Clock, Labels, LogVerdict, MatchVerdict, Observer, ReplayEvent};
use crate::wasp::model::REVISION;

/// A longer report goes to a temporary file.
const IN_MEMORY_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Screen,
    Story,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    All,
    Last,
    Number(u64),
}

/// The counts of what the report shows.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Summary {
    pub matches: u64,
    pub captures: u64,
    pub script_errors: u64,
    pub collector_passes: u64,
    pub kills: u64,
    pub findings: u64,
    #[serde(rename = "partings")]
    pub divergences: u64,
    pub damaged_lines: u64,
    pub unanswered_calls: u64,
    pub server_starts: u64,
    /// Crashes and fatal errors outside any match.
    pub stops: u64,
    /// Passes of a server that both implementations answered, from a recording or from their counters.
    pub passes_replayed: u64,
    /// Predictions that the server's log or recording contradicts.
    pub misses: u64,
    pub gaps: u64,
    /// Recorded calls and passes that are undecided or unknown.
    pub open_checks: u64,
    #[serde(skip)]
    pub calls_compared: u64,
    /// Matches whose moment holds a town.
    #[serde(skip)]
    pub moments_with_town: u64,
}

#[derive(Serialize)]
struct InFile<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    verdict: &'a T,
}

pub struct Report<'a> {
    style: Style,
    choice: Choice,
    names: [&'a str; 2],
    /// The log being read. It is named only when there are several, so one log's report does not
    /// depend on where it lies.
    pub file: Option<String>,
    /// The same where it is the only one, for a place in a diagnostic.
    pub log_name: String,
    pub summary: Summary,
    /// A server's match is in the report.
    has_server_match: bool,
    body: SpooledTempFile,
    story: SpooledTempFile,
    logs_json: Vec<String>,
    page: Option<MatchPage<'a>>,
    failure: io::Result<()>,
}

impl<'a> Report<'a> {
    pub fn new(style: Style, choice: Choice, names: [&'a str; 2]) -> Report<'a> {
        Report {
            style,
            choice,
            names,
            file: None,
            log_name: String::new(),
            summary: Summary::default(),
            has_server_match: false,
            body: SpooledTempFile::new(IN_MEMORY_BYTES),
            story: SpooledTempFile::new(IN_MEMORY_BYTES),
            logs_json: Vec::new(),
            page: None,
            failure: Ok(()),
        }
    }

    pub fn wants_last_only(&self) -> bool {
        self.choice == Choice::Last
    }

    /// Makes a page of the same matches too.
    pub fn draw_page(&mut self) {
        self.page = Some(MatchPage::new(self.names));
    }

    pub fn take_page(&mut self) -> Option<String> {
        self.page.take().map(MatchPage::html)
    }

    fn labels(&self) -> Labels<'_> {
        Labels { log: self.file.as_deref().unwrap_or(&self.log_name), names: self.names }
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        if self.body.stream_position()? > 0 {
            match self.style {
                Style::Json => writeln!(self.body, ",")?,
                Style::Markdown => writeln!(self.body)?,
                Style::Screen | Style::Story => writeln!(self.body, "\n{}", "=".repeat(79))?,
            }
        }
        self.body.write_all(text.as_bytes())
    }

    fn add_match(&mut self, verdict: &MatchVerdict) -> io::Result<()> {
        let mut story = std::mem::replace(&mut self.story, SpooledTempFile::new(IN_MEMORY_BYTES));
        let is_of_client = verdict.machine != Host::Server;
        // Where logs were pasted together, a client's match follows the server's, and must not push it out.
        let choice =
            if self.wants_last_only() && is_of_client && self.has_server_match { Choice::All } else { self.choice };
        if let Some(page) = &mut self.page {
            page.end_match(verdict, choice);
        }
        match choice {
            Choice::Number(number) if number != verdict.number => return Ok(()),
            Choice::Last => self.start_over(),
            _ => {}
        }
        self.has_server_match |= !is_of_client;
        self.summary.add(verdict);
        let file = self.file.as_deref();
        let text = match self.style {
            Style::Json => json::to_string(&InFile { file, verdict })?,
            Style::Markdown => match_markdown::of_match(verdict, file, self.labels()),
            Style::Screen | Style::Story => {
                let mut page = Page::default();
                Screen { page: &mut page, names: self.names }.show(verdict, file);
                if story.stream_position()? > 0 {
                    page.heading(super::story::HEADING);
                }
                page.take()
            }
        };
        self.append(&text)?;
        story.rewind()?;
        io::copy(&mut story, &mut self.body).map(drop)
    }

    fn start_over(&mut self) {
        self.body = SpooledTempFile::new(IN_MEMORY_BYTES);
        self.summary = Summary::default();
        self.logs_json.clear();
    }

    /// Adds what a log held outside its matches.
    pub fn end_log(&mut self, log: &LogVerdict) -> io::Result<()> {
        std::mem::replace(&mut self.failure, Ok(()))?;
        match self.choice {
            Choice::All => {
                self.summary.server_starts += log.server_starts;
                self.add_rest(log)
            }
            // A mission that did not load has no match, and the one before it must not stand in for that.
            Choice::Last => match log.last_load_failures() {
                failures if failures.has_bad_news() => self.add_rest(&failures),
                _ => Ok(()),
            },
            Choice::Number(_) => Ok(()),
        }
    }

    fn add_rest(&mut self, log: &LogVerdict) -> io::Result<()> {
        if let Some(page) = &mut self.page {
            page.end_log(log);
        }
        self.summary.script_errors += log.script_error_count;
        self.summary.damaged_lines += log.damaged.count;
        self.summary.stops += log.stops.len() as u64;
        let file = self.file.as_deref();
        let text = match self.style {
            Style::Json => {
                self.logs_json.push(json::to_string(&InFile { file, verdict: log })?);
                return Ok(());
            }
            _ if log.matches > 0 && !log.has_bad_news() => return Ok(()),
            Style::Markdown => match_markdown::of_rest(log, file, self.labels()),
            Style::Screen | Style::Story => {
                let mut page = Page::default();
                Screen { page: &mut page, names: self.names }.show_rest(log, file);
                page.take()
            }
        };
        self.append(&text)
    }

    pub fn write_to(mut self, output: &mut dyn Write) -> io::Result<()> {
        self.body.rewind()?;
        if self.style != Style::Json {
            return io::copy(&mut self.body, output).map(drop);
        }
        let models = serde_json::json!({ "revision": REVISION, "reference": self.names[0], "variant": self.names[1] });
        let summary = json::to_string(&self.summary)?;
        writeln!(output, "{{\"version\":{JSON_VERSION},\"summary\":{summary},\"models\":{models},\"matches\":[")?;
        io::copy(&mut self.body, output)?;
        writeln!(output, "\n],\"logs\":[{}]}}", self.logs_json.join(","))
    }
}

impl Observer for Report<'_> {
    fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>) {
        if let Some(page) = &mut self.page {
            page.on_event(time, event);
        }
        if self.style == Style::Story && self.failure.is_ok() {
            let mut page = Page::default();
            Story { page: &mut page, names: self.names }.tell(time, event);
            self.failure = self.story.write_all(page.take().as_bytes());
        }
    }

    fn draws_map(&self) -> bool {
        self.page.is_some()
    }

    fn verdict(&mut self, verdict: MatchVerdict) {
        if self.failure.is_ok() {
            self.failure = self.add_match(&verdict);
        }
    }
}

impl Summary {
    fn add(&mut self, verdict: &MatchVerdict) {
        self.matches += 1;
        self.calls_compared += verdict.calls_compared;
        self.captures += verdict.capture_count;
        self.script_errors += verdict.script_error_count;
        self.collector_passes += verdict.collector.passes;
        self.kills += verdict.kills;
        self.findings += verdict.findings.len() as u64;
        self.divergences += verdict.divergences.len() as u64;
        self.damaged_lines += verdict.damaged.count;
        self.unanswered_calls += verdict.unanswered.iter().map(|call| call.count).sum::<u64>();
        if let Some(passes) = &verdict.logged_passes {
            self.passes_replayed += passes.replayed;
            self.misses += passes.predictions.missed;
        }
        if let Some(recording) = &verdict.recording {
            self.passes_replayed += recording.passes.agreed + recording.passes.missed + recording.passes.undecided;
            self.misses += recording.calls.missed + recording.passes.missed;
            self.gaps += recording.gaps.len() as u64;
            self.open_checks += recording.open_questions();
        }
        self.moments_with_town += u64::from(verdict.moment.as_ref().is_some_and(|moment| !moment.towns.is_empty()));
    }

    pub fn has_bad_news(&self) -> bool {
        self.script_errors
            + self.findings
            + self.divergences
            + self.damaged_lines
            + self.misses
            + self.gaps
            + self.stops
            > 0
    }
}
