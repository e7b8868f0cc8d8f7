//! `replay`.

mod follow;
pub mod night;
pub mod selection;

use std::path::PathBuf;

use super::logs::{self, LogFile};
use super::progress::Progress;
use super::{Done, Exit, Failure, example, files, print_with};
use crate::replay::words::counted;
use crate::replay::{Clock, Inquiry, Known, Settings};
use crate::report::{Choice, Report, Style};
use crate::wasp::world::Side;
pub(super) use night::Night;
use selection::{ImplSelection, Implementations};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

/// Say what went wrong in each match of a server's log
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay replay --example
  wasp-replay replay arma2oaserver.RPT --match last --html match.html
  wasp-replay replay logs --since last-week.zip
  wasp-replay replay arma2oaserver.RPT --follow
  wasp-replay replay match.jsonl --at 41:07 --town Vybor --side west")]
pub struct Replay {
    /// A log or a replay, or a folder, wildcard, .gz or .zip of them; - is standard input. Clients' logs are joined to the server's
    #[arg(value_name = "LOG", default_value = "-")]
    logs: Vec<PathBuf>,
    /// Replay the simulated log that is built in
    #[arg(long, conflicts_with = "logs")]
    example: bool,
    /// Show only this match, counted from 1 through all the logs
    #[arg(long = "match", value_name = "last|N", value_parser = choice)]
    choice: Option<Choice>,
    /// Show only the errors and findings that this earlier log lacks. It can be given more than once
    #[arg(long, value_name = "LOG")]
    since: Vec<PathBuf>,
    /// Keep reading as the server writes, and print each new finding
    #[arg(long, conflicts_with_all = ["example", "choice", "at", "town", "story", "html"])]
    follow: bool,
    #[command(flatten)]
    selection: ImplSelection,
    /// Show the world at this match time: 41:07, 1:05:00, 21m, or seconds
    #[arg(long, value_name = "TIME")]
    at: Option<Clock>,
    /// Show this town, at the time of --at or else at the end
    #[arg(long, value_name = "NAME")]
    town: Option<String>,
    /// Say why this side could or could not spawn at the town's camps, or take it
    #[arg(long, requires = "town", value_parser = side)]
    side: Option<Side>,
    /// After the verdict, tell every step with what each implementation does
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
        let implementations = self.selection.load()?;
        let known = self.known(&implementations)?;
        let inquiry = self.inquiry(&implementations);
        let settings = Settings { inquiry: inquiry.as_ref(), known: known.as_ref(), ..implementations.settings() };
        if self.follow {
            return follow::follow(&self.logs, settings, self.format);
        }
        let logs =
            if self.example { vec![LogFile::built_in("example.rpt", example::LOG)] } else { logs::find(&self.logs)? };
        let mut report = Report::new(self.style()?, self.choice.unwrap_or(Choice::All), implementations.names());
        if let Some(page) = &self.html {
            files::reserve(page, files::Output::Report)?;
            report.draw_page();
        }
        let night = Night::of(logs)?;
        let matches = Progress::during("replaying", || night.play(settings, &mut report))?;
        let summary = report.summary;
        if self.choice.is_some() && summary.matches == 0 && !summary.has_bad_news() {
            return Err(Failure(format!("--match: there is no such match among {}", counted(matches, "WASP match"))));
        }
        if let Some(town) = inquiry.as_ref().and_then(|it| it.town.as_ref()).filter(|_| summary.moments_with_town == 0)
        {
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

    fn style(&self) -> Result<Style, Failure> {
        Ok(match self.format {
            Format::Markdown if self.at.is_some() || self.town.is_some() => {
                return Err(Failure("--at and --town are shown as text or JSON, and not as Markdown".into()));
            }
            Format::Markdown => Style::Markdown,
            Format::Json => Style::Json,
            Format::Text if self.story => Style::Story,
            Format::Text => Style::Screen,
        })
    }

    fn known(&self, implementations: &Implementations) -> Result<Option<Known>, Failure> {
        if self.since.is_empty() {
            return Ok(None);
        }
        let night = Night::of(logs::find(&self.since)?)?;
        Progress::during("reading the earlier log", || night.known(implementations.settings())).map(Some)
    }

    fn inquiry(&self, implementations: &Implementations) -> Option<Inquiry> {
        let as_on_map = |name: &String| {
            implementations.map.as_ref().and_then(|map| map.town(name)).map_or(name, |it| &it.name).clone()
        };
        let town = self.town.as_ref().map(as_on_map);
        (self.at.is_some() || town.is_some()).then_some(Inquiry { at: self.at, town, side: self.side })
    }
}
