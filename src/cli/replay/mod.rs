//! `replay`.

pub mod cast;

use std::path::PathBuf;

use super::options::Format;
use super::progress::Progress;
use super::{Done, Exit, Failure, files, print_with};
use crate::log::Reader;
use crate::replay::words::counted;
use crate::replay::{Clock, Inquiry, Session, Settings};
use crate::report::{Choice, Report, Style};
use crate::wasp::world::Side;
use cast::Casting;

const EXAMPLE: &[u8] = include_bytes!("../../../replays/example.rpt");

/// Give the verdict on each match in server logs or replays
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay replay --example
  wasp-replay replay arma2oaserver.RPT --match last --html match.html
  wasp-replay replay match.jsonl --at 41:07 --town Vybor --side west")]
pub struct Replay {
    /// An RPT, a text replay or a binary replay; - is standard input
    #[arg(value_name = "LOG", default_value = "-")]
    logs: Vec<PathBuf>,
    /// Replay the simulated log that is built in
    #[arg(long, conflicts_with = "logs")]
    example: bool,
    /// Show only this match, counted from 1 through all the logs
    #[arg(long = "match", value_name = "last|N", value_parser = choice)]
    choice: Option<Choice>,
    #[command(flatten)]
    casting: Casting,
    /// Show the world at this match time: 41:07, 1:05:00, 21m, or seconds
    #[arg(long, value_name = "TIME")]
    at: Option<Clock>,
    /// Show this town, at the time of --at or else at the end
    #[arg(long, value_name = "NAME")]
    town: Option<String>,
    /// Say why this side could or could not spawn at the town's camps, or take it
    #[arg(long, requires = "town", value_parser = side)]
    side: Option<Side>,
    /// After the verdict, tell every step with both answers
    #[arg(long, conflicts_with = "format")]
    story: bool,
    /// Also write the matches as one page with a map, which works offline and holds no player's name
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn choice(text: &str) -> Result<Choice, &'static str> {
    match text.parse() {
        _ if text.eq_ignore_ascii_case("last") => Ok(Choice::Last),
        Ok(number @ 1..) => Ok(Choice::Number(number)),
        _ => Err("write last, or a number from 1"),
    }
}

fn side(text: &str) -> Result<Side, &'static str> {
    text.parse().ok().filter(|side| Side::WARRING.contains(side)).ok_or("write west, east or resistance")
}

impl Replay {
    pub fn run(self) -> Done {
        let cast = self.casting.load()?;
        let town = self
            .town
            .as_ref()
            .map(|name| cast.map.as_ref().and_then(|map| map.town(name)).map_or(name, |town| &town.name));
        let inquiry = Inquiry { at: self.at, town: town.cloned(), side: self.side };
        let settings =
            Settings { inquiry: (self.at.is_some() || town.is_some()).then_some(&inquiry), ..cast.settings() };
        let style = match self.format {
            Format::Json => Style::Json,
            Format::Text if self.story => Style::Story,
            Format::Text => Style::Screen,
        };
        let mut report = Report::new(style, self.choice.unwrap_or(Choice::All), cast.names());
        if let Some(page) = &self.html {
            files::reserve(page, files::Output::Report)?;
            report.draw_page();
        }
        let mut matches = 0;
        for path in &self.logs {
            let (label, input) =
                (files::label(path), if self.example { Box::new(EXAMPLE) } else { files::open(path)? });
            report.file = (self.logs.len() > 1).then(|| label.clone());
            let play = |records| Session::play(records, settings, matches, &mut report);
            let log = Progress::during("replaying", || Reader::new(input).and_then(play));
            let log = log.map_err(|error| Failure::in_file(&label, error))?;
            matches += log.matches;
            report.end_log(&log).map_err(|error| Failure::in_file("the temporary folder", error))?;
        }
        let summary = report.summary;
        if self.choice.is_some() && summary.matches == 0 {
            return Err(Failure(format!("--match: there is no such match among {}", counted(matches, "WASP match"))));
        }
        if let Some(town) = town.filter(|_| summary.moments_with_town == 0) {
            return Err(Failure(format!("--town: no match has a town named {town:?}; --at alone lists them")));
        }
        if let Some((path, page)) = self.html.as_ref().zip(report.take_page()) {
            files::write_bytes(path, page.as_bytes())?;
        }
        if self.html.as_ref().is_none_or(|path| path.as_os_str() != "-") {
            print_with(|output| report.write_to(output))?;
        }
        Ok(Exit::of(summary.has_bad_news(), summary.unanswered_calls + summary.open_checks > 0))
    }
}
