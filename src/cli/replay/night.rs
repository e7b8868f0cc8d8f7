//! Plays the logs of a night: the server's in their order, with the clients' joined to them.

use crate::cli::logs::LogFile;
use crate::cli::{Failure, say};
use crate::log::{Host, LogError, Reading};
use crate::replay::night::{ClientLog, Outline, Pairing, seconds_of};
use crate::replay::{Known, LogSurvey, LogVerdict, MatchVerdict, Observer, Session, Settings};
use crate::report::Report;

pub struct Night {
    logs: Vec<NightLog>,
}

struct NightLog {
    file: LogFile,
    host: Host,
    started_s: Option<i64>,
}

impl NightLog {
    fn play(&self, settings: Settings<'_>, before: u64, observer: &mut dyn Observer) -> Result<LogVerdict, Failure> {
        let settings = Settings { host: self.host, ..settings };
        self.file
            .read(Reading::ForVerdict, |records| Session::play(records, settings, before, observer))
            .map_err(|error| self.file.failure(error))
    }

    fn folder(&self) -> &str {
        self.file.folder_and_file().0
    }
}

impl Night {
    /// The logs of one folder, wildcard or zip file are put in the order of their headers' times.
    pub fn of(files: Vec<LogFile>) -> Result<Night, Failure> {
        if files.len() == 1 {
            let alone = |file| NightLog { file, host: Host::Server, started_s: None };
            return Ok(Night { logs: files.into_iter().map(alone).collect() });
        }
        let mut logs = Vec::new();
        for file in files {
            match file.read(Reading::ForVerdict, |records| LogSurvey::of(records, file.folder_and_file().1)) {
                Ok(LogSurvey { host, started }) => {
                    logs.push(NightLog { file, host, started_s: started.as_deref().and_then(seconds_of) });
                }
                Err(LogError::NoLog(cause)) if !file.is_named => {
                    say(format_args!("note: {}: not read: {cause}", file.name))
                }
                Err(error) => return Err(file.failure(error)),
            }
        }
        if logs.is_empty() {
            return Err(Failure("none of these files is a log".into()));
        }
        logs.sort_by_key(|log| (log.file.argument, log.started_s));
        Ok(Night { logs })
    }

    /// All that its logs show.
    pub fn known(&self, settings: Settings<'_>) -> Result<Known, Failure> {
        let mut known = Known::default();
        for log in &self.logs {
            let rest = log.play(settings, 0, &mut known)?;
            known.add_log(&rest);
        }
        Ok(known)
    }

    /// Gives the number of matches.
    pub fn play(&self, settings: Settings<'_>, report: &mut Report<'_>) -> Result<u64, Failure> {
        let (servers, clients): (Vec<&NightLog>, Vec<_>) = self.logs.iter().partition(|log| log.host == Host::Server);
        let outlines = if clients.is_empty() { Vec::new() } else { outlines_of(&servers, settings)? };
        if outlines.is_empty() {
            let all: Vec<&NightLog> = servers.into_iter().chain(clients).collect();
            return self.play_in_turn(&all, &mut Pairing::default(), settings, report);
        }
        let mut client_logs = Vec::new();
        let mut rests = Vec::new();
        for log in clients {
            let (matches, rest) = matches_of_client(log, settings)?;
            client_logs.push(ClientLog { name: log.file.name.clone(), folder: log.folder().into(), matches });
            rests.push((log, rest));
        }
        let mut pairing = Pairing::of(&outlines, client_logs);
        let mut count = self.play_in_turn(&servers, &mut pairing, settings, report)?;
        for (name, verdict) in pairing.unpaired {
            count += 1;
            if report.wants_last_only() {
                say(format_args!("note: {name}: match {count} is none of the server's, and is not shown"));
            } else {
                report.file = Some(name);
                report.verdict(MatchVerdict { number: count, ..verdict });
            }
        }
        for (log, rest) in rests {
            report.file = Some(log.file.name.clone());
            end_log(report, &rest)?;
        }
        Ok(count)
    }

    fn play_in_turn(
        &self,
        logs: &[&NightLog],
        pairing: &mut Pairing,
        settings: Settings<'_>,
        report: &mut Report<'_>,
    ) -> Result<u64, Failure> {
        let mut count = 0;
        for log in logs {
            report.file = (self.logs.len() > 1).then(|| log.file.name.clone());
            report.log_name.clone_from(&log.file.name);
            let rest = if pairing.is_empty() {
                log.play(settings, count, report)?
            } else {
                log.play(settings, count, &mut pairing.joining(report))?
            };
            count += rest.matches;
            end_log(report, &rest)?;
        }
        Ok(count)
    }
}

fn end_log(report: &mut Report<'_>, rest: &LogVerdict) -> Result<(), Failure> {
    report.end_log(rest).map_err(|error| Failure::in_file("the temporary folder", error))
}

/// Pairing starts from the last match, so the server's logs are read once beforehand.
fn outlines_of(servers: &[&NightLog], settings: Settings<'_>) -> Result<Vec<Outline>, Failure> {
    let settings = Settings { replays_passes: false, inquiry: None, source: None, ..settings };
    let mut outlines = Vec::new();
    let mut count = 0;
    for log in servers {
        let mut note = |verdict: MatchVerdict| outlines.extend(Outline::of(&verdict, log.folder()));
        count += log.play(settings, count, &mut note)?.matches;
    }
    Ok(outlines)
}

fn matches_of_client(log: &NightLog, settings: Settings<'_>) -> Result<(Vec<MatchVerdict>, LogVerdict), Failure> {
    let mut matches = Vec::new();
    let mut rest = log.play(Settings { inquiry: None, ..settings }, 0, &mut |verdict| matches.push(verdict))?;
    // A piece cut from a headless client's log has no banner, and is still of a match.
    if log.host == Host::Headless && matches.is_empty() && rest.server_starts == 0 && rest.script_error_count > 0 {
        matches.push(rest.take_errors_as_match());
    }
    Ok((matches, rest))
}
