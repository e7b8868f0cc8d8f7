//! The verdict on one match, worst news first.

pub mod health;
pub mod recording;

use super::Page;
use crate::log::Host;
use crate::replay::words::{counted, joined};
use crate::replay::{
    Cause, Damaged, ErrorCode, ErrorSite, Finding, GroupTrend, LogVerdict, MatchVerdict, Moment, Origin, Parting,
};
use crate::wasp::model::{Quirks, REVISION};
use crate::wasp::world::{GROUP_CAP, Owner, Side};

/// Items of a list on the screen. The JSON report has them all.
const ITEMS_MAX: usize = 8;
const SUBJECTS_MAX: usize = 3;
/// The trend is the change over this many of the last passes.
const TREND_PASSES: usize = 10;

pub struct Screen<'a> {
    pub page: &'a mut Page,
    /// The reference's name and the variant's.
    pub names: [&'a str; 2],
}

impl Screen<'_> {
    pub fn show(&mut self, verdict: &MatchVerdict, file: Option<&str>) {
        self.page.line(title(verdict));
        self.page.line(particulars(verdict, file));
        for line in joined_logs(verdict) {
            self.page.line(line);
        }
        if let Some(moment) = &verdict.moment {
            self.moment(moment);
        }
        if let Some(sentence) = all_clear(verdict) {
            self.page.heading(sentence);
        }
        self.script_errors(verdict.script_error_count, &verdict.script_errors, !verdict.joined.is_empty());
        self.findings(verdict);
        self.damaged(&verdict.damaged);
        match verdict.already_known {
            Some(count) => self.show_news(verdict, count),
            None => self.show_all(verdict),
        }
    }

    fn show_all(&mut self, verdict: &MatchVerdict) {
        self.predictions(verdict);
        self.groups(&verdict.groups);
        self.health(&verdict.health);
        self.partings(verdict);
        self.totals(verdict);
        self.unknown(verdict, &verdict.unknown);
    }

    /// The rest of a screen of `--since`.
    fn show_news(&mut self, verdict: &MatchVerdict, known_count: u64) {
        if verdict.misses().next().is_some() || verdict.recording.as_ref().is_some_and(|it| !it.gaps.is_empty()) {
            self.predictions(verdict);
        }
        if !verdict.partings.is_empty() || !verdict.changes.is_empty() {
            self.partings(verdict);
        }
        self.unknown(verdict, &[]);
        if known_count > 0 {
            self.page.heading(left_out(known_count));
        }
    }

    fn findings(&mut self, verdict: &MatchVerdict) {
        match (verdict.findings.is_empty(), verdict.predicted) {
            (true, _) => return,
            (false, false) => self.page.heading("Findings"),
            (false, true) => {
                self.page.heading(format_args!("Findings, in the lines that {} would log", self.called(0)))
            }
        }
        self.list(
            &verdict.findings,
            2 * ITEMS_MAX,
            |Finding { line, log, machine, time_s, message, count, .. }| {
                let of_client = log.as_ref().map(|log| format!(" of {log} ({machine})")).unwrap_or_default();
                format!("line {line}{of_client}, {time_s}: {message}{}", repeats(*count))
            },
        );
    }

    fn unknown(&mut self, verdict: &MatchVerdict, facts: &[String]) {
        if facts.is_empty() && verdict.unanswered.is_empty() {
            return;
        }
        self.page.heading("Unknown");
        self.list(&verdict.unanswered, ITEMS_MAX, |call| {
            format!("line {}: no answer: {}{}", call.line, call.reason, repeats(call.count))
        });
        self.list(facts, usize::MAX, String::clone);
    }

    pub fn show_rest(&mut self, log: &LogVerdict, file: Option<&str>) {
        self.page.line(rest_title(log, file));
        self.script_errors(log.script_error_count, &log.script_errors, log.machine != Host::Server);
        if !log.stops.is_empty() {
            self.page.heading("Stops");
            self.list(&log.stops, ITEMS_MAX, |stop| format!("line {}: {}", stop.line, stop.message));
        }
        self.damaged(&log.damaged);
        match log.already_known {
            Some(count @ 1..) => self.page.heading(left_out(count)),
            _ if log.matches == 0 && log.script_error_count == 0 => self.page.line("It has no script errors."),
            _ => {}
        }
    }

    fn list<T>(&mut self, items: &[T], most: usize, line: impl Fn(&T) -> String) {
        items.iter().take(most).for_each(|item| self.page.line(format_args!("  {}", line(item))));
        if items.len() > most {
            self.page.line(format_args!("  and {} more, which --format json lists", items.len() - most));
        }
    }

    fn script_errors(&mut self, count: u64, sites: &[ErrorSite], names_machine: bool) {
        if count == 0 {
            return;
        }
        self.page.heading(format_args!("Script errors: {count}"));
        for site in sites.iter().take(ITEMS_MAX) {
            let ErrorSite { count, message, first_log_line, .. } = site;
            let place = error_place(site);
            let modelled = if site.modelled { " (modelled)" } else { "" };
            let machine = if names_machine { format!("on the {}, ", site.machine) } else { String::new() };
            let log = site.log.as_ref().map(|log| format!(" of {log}")).unwrap_or_default();
            let after = site.first_time_s.map(|time| format!(", after {time}")).unwrap_or_default();
            self.page.line(format_args!(
                "  {count} x {place}{modelled}: {message} [{machine}first on line {first_log_line}{log}{after}]"
            ));
            for line in quoted_code(site).into_iter().chain(source_lines(site)) {
                self.page.line(format_args!("      {line}"));
            }
        }
        self.list(&sites[sites.len().min(ITEMS_MAX)..], 0, |_| String::new());
    }

    fn damaged(&mut self, damaged: &Damaged) {
        if damaged.count > 0 {
            self.page.heading(format_args!("Damaged telemetry, left out: {}", counted(damaged.count, "line")));
            self.list(&damaged.lines, ITEMS_MAX, |damage| {
                let log = damage.log.as_ref().map(|log| format!(" of {log}")).unwrap_or_default();
                format!("line {}{log}: {}", damage.line, damage.cause)
            });
        }
        if let Some(line) = damaged.unfinished_line {
            self.page.heading(format_args!("The last line, {line}, is cut short and was left out."));
        }
    }

    fn groups(&mut self, trend: &GroupTrend) {
        let (Some(last), Some(peak)) = (trend.last, trend.peak) else {
            if let Some([west, east, resistance]) = trend.peak_between_passes {
                self.page.heading(format_args!(
                    "Most groups, of {GROUP_CAP} a side: west {west}, east {east}, resistance {resistance}"
                ));
            }
            return;
        };
        self.page.heading(format_args!("Groups, of {GROUP_CAP} a side    last  peak  trend"));
        let earlier = trend.samples[trend.samples.len().saturating_sub(TREND_PASSES + 1)..].first().unwrap_or(&last);
        let minutes = last.time_s.0.saturating_sub(earlier.time_s.0) / 60;
        for (slot, side) in Side::WARRING.into_iter().enumerate() {
            let (now, change) = (last.groups[slot], i64::from(last.groups[slot]) - i64::from(earlier.groups[slot]));
            let mut notes = vec![match change {
                _ if minutes == 0 => "unknown".into(),
                0 => "steady".into(),
                _ => format!("{} {} in {minutes} min", if change > 0 { "up" } else { "down" }, change.abs()),
            }];
            let to_cap = ((GROUP_CAP as i64 - i64::from(now)) * i64::from(minutes)).checked_div(change);
            notes.extend(
                to_cap
                    .filter(|to_cap| change > 0 && (1..=60).contains(to_cap))
                    .map(|it| format!("at the cap in {it} min at that rate")),
            );
            let between =
                trend.peak_between_passes.map(|between| between[slot]).filter(|&between| between > peak[slot]);
            notes.extend(between.map(|between| format!("{between} between passes")));
            notes.extend(
                trend.resistance_limit.filter(|_| side == Side::Resistance).map(|limit| format!("own limit {limit}")),
            );
            self.page.line(format_args!("  {side:<22} {now:>4}  {:>4}  {}", peak[slot], notes.join("; ")));
        }
    }

    fn partings(&mut self, verdict: &MatchVerdict) {
        let ([reference, variant], calls) =
            ([0, 1].map(|side| self.called(side)), counted(verdict.calls_compared, "call"));
        let models = match self.names.iter().filter(|name| !name.starts_with("mission")).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [model] => format!(" ({model} is a model of {REVISION})"),
            _ => format!(" (the models are those of {REVISION})"),
        };
        self.page.heading(match (verdict.partings.is_empty(), verdict.calls_compared) {
            (_, 0) => format!("No call could be put to {reference} and {variant}{models}."),
            (true, _) if !verdict.changes.is_empty() => format!("No known quirk of {reference} shows in {calls}."),
            (true, _) => format!("{reference} and {variant} agree on {calls}{models}."),
            (false, _) => format!("Where {reference} and {variant} part, in {calls}{models}"),
        });
        let causes = verdict.partings.iter().map(|parting| parting.cause.0);
        let seen_alone: Quirks = causes.filter(|quirks| quirks.len() == 1).flatten().collect();
        let is_mix = |parting: &&Parting| parting.cause.0.len() > 1 && parting.cause.0.is_subset(seen_alone);
        let (mixes, plain): (Vec<&Parting>, _) = verdict.partings.iter().partition(is_mix);
        plain.into_iter().for_each(|parting| {
            self.parting(
                parting,
                if self.names.iter().all(|name| name.starts_with("mission")) { "differs" } else { "UNEXPLAINED" },
            )
        });
        if !mixes.is_empty() {
            let times = counted(mixes.iter().map(|parting| parting.count).sum::<u64>(), "more time");
            self.page.line(format_args!("  and {times} through several of these at once, which --format json lists"));
        }
        if !verdict.changes.is_empty() {
            self.page.heading(format_args!(
                "Not counted as faults: where {reference} has moved on from the models of {REVISION}"
            ));
            verdict.changes.iter().for_each(|change| self.parting(change, "changed"));
        }
    }

    /// An implementation's name in a sentence.
    fn called(&self, side: usize) -> String {
        if self.names[side] == "mission" { "the mission".into() } else { self.names[side].into() }
    }

    /// `unexplained` stands for the cause where no quirk is one.
    fn parting(&mut self, parting: &Parting, unexplained: &str) {
        let subjects = subjects(&parting.subjects);
        let cause = if parting.cause == Cause::UNEXPLAINED { unexplained.into() } else { parting.cause.to_string() };
        let Parting { function, time_s, line, count, .. } = parting;
        self.page.line(format_args!("  {cause}: {function}{subjects}, line {line}, {time_s}{}", repeats(*count)));
        self.sides(self.names, [&parting.reference, &parting.variant]);
    }

    fn sides(&mut self, names: [&str; 2], facts: [&[String]; 2]) {
        for (name, facts) in names.into_iter().zip(facts) {
            let more = if facts.len() > 1 { format!(" (and {} more)", facts.len() - 1) } else { String::new() };
            self.page.line(format_args!("    {name:<9} {}{more}", facts.first().map_or("does not", String::as_str)));
        }
    }

    fn totals(&mut self, verdict: &MatchVerdict) {
        let collector = &verdict.collector;
        let counts =
            [(verdict.capture_count, "capture"), (verdict.camp_captures, "camp capture"), (verdict.kills, "kill")];
        if counts.iter().all(|&(count, _)| count == 0) && collector.passes == 0 {
            return;
        }
        self.page
            .heading(format_args!("The match: {}", joined(counts.map(|(count, noun)| counted(count, noun)), ", ")));
        for owner in Owner::ALL {
            let towns: Vec<&String> =
                verdict.owners.iter().filter(|&(_, &held_by)| held_by == owner).map(|(town, _)| town).collect();
            if !towns.is_empty() {
                let more = if towns.len() > ITEMS_MAX {
                    format!(" and {} more", towns.len() - ITEMS_MAX)
                } else {
                    String::new()
                };
                self.page.line(format_args!(
                    "  taken and held by {owner}: {}{more}",
                    joined(towns.iter().take(ITEMS_MAX), ", ")
                ));
            }
        }
        if let Some([west, east, resistance]) = verdict.towns_held {
            self.page
                .line(format_args!("  towns at the last count: west {west}, east {east}, resistance {resistance}"));
        }
        if collector.passes > 0 {
            self.page.line(format_args!(
                "  collector: {}, {} counted as reaped, {} adopted, {} re-tasked, {} deleted",
                counted(collector.passes, "pass"),
                counted(collector.reaped, "group"),
                collector.adopted,
                collector.retasked,
                counted(collector.hulls_deleted, "hull"),
            ));
        }
    }

    fn moment(&mut self, moment: &Moment) {
        let groups = moment
            .groups
            .map_or("unknown".into(), |[west, east, guer]| format!("west {west}, east {east}, resistance {guer}"));
        self.page.heading(format_args!("At {}, groups: {groups}", moment.time_s));
        let owner = |owner: Option<Owner>| owner.map_or("unknown".into(), |owner| owner.to_string());
        for town in &moment.towns {
            let basis = town.basis.as_ref().map(|basis| format!(" ({basis})")).unwrap_or_default();
            let camps = town.camps.iter().flatten().map(|camp| {
                let bunker = camp.bunker.map(<&str>::from).filter(|&bunker| bunker != "alive");
                format!(
                    "{} {}{}",
                    camp.name,
                    owner(camp.owner),
                    bunker.map(|it| format!(" (bunker {it})")).unwrap_or_default()
                )
            });
            let camps = match &town.camps {
                None => "unknown".into(),
                Some(known) if known.is_empty() => "none".into(),
                Some(_) => joined(camps, ", "),
            };
            self.page.line(format_args!("  {}: {}{basis}; camps: {camps}", town.name, owner(town.owner)));
        }
        if moment.towns.is_empty() {
            self.page.line("  no such town is known");
        }
        for why in &moment.answers {
            self.page.heading(format_args!("  {} {}:", why.question, why.answer));
            self.page.line(format_args!("    {}", why.reason));
        }
    }
}

pub fn title(verdict: &MatchVerdict) -> String {
    let origin = match verdict.origin {
        Origin::Recorded => "",
        Origin::Written => " (written scenario)",
        Origin::Simulated => " (simulated)",
    };
    let title = verdict.title.as_ref().or(verdict.world.as_ref()).map(|title| format!(": {title}")).unwrap_or_default();
    let machine = if verdict.machine == Host::Server { String::new() } else { format!(", on a {}", verdict.machine) };
    format!("Match {}{origin}{machine}{title}", verdict.number)
}

pub fn rest_title(log: &LogVerdict, file: Option<&str>) -> String {
    let of_file = file.map(|file| format!(" of {file}")).unwrap_or_default();
    if log.matches > 0 {
        return format!("Outside the matches{of_file}");
    }
    let starts = counted(log.server_starts, "server start");
    format!("No WASP match in the log{of_file}: it is another mission's, or WASP never started ({starts}).")
}

pub fn joined_logs(verdict: &MatchVerdict) -> impl Iterator<Item = String> {
    verdict
        .joined
        .iter()
        .map(|it| format!("with {} ({}), lines {}-{}", it.log, it.machine, it.first_line, it.last_line))
}

pub fn all_clear(verdict: &MatchVerdict) -> Option<&'static str> {
    let sentence = if verdict.already_known.is_some() { "Nothing new was found." } else { "Nothing wrong was found." };
    (!verdict.has_bad_news() && !verdict.has_open_questions()).then_some(sentence)
}

pub fn left_out(known_count: u64) -> String {
    format!("Left out: {known_count} that the log of --since shows too.")
}

pub fn particulars(verdict: &MatchVerdict, file: Option<&str>) -> String {
    let end = match &verdict.end {
        Some(end) => Some(match (&end.winner, &end.named_side) {
            (Some(winner), _) => format!("won by {winner}"),
            (None, side) => format!(
                "ROUNDEND names {} (the winner, or at {REVISION} perhaps the loser)",
                side.as_deref().unwrap_or("nobody")
            ),
        }),
        None => (!verdict.predicted).then(|| "no end in the log".into()),
    };
    let assumptions = joined(verdict.assumptions.iter(), ", ");
    let parts = [
        file.map(str::to_owned),
        Some(format!("lines {}-{}", verdict.first_line, verdict.last_line)),
        Some(format!("to {}", verdict.duration_s)),
        end,
        verdict.build.clone(),
        (!assumptions.is_empty()).then(|| format!("assuming {assumptions}")),
    ];
    joined(parts.into_iter().flatten(), ", ")
}

pub fn error_place(site: &ErrorSite) -> String {
    match (&site.file, site.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (file, _) => file.as_deref().unwrap_or("(no file named)").into(),
    }
}

/// What stands in for a place, where the engine gives none.
fn quoted_code(site: &ErrorSite) -> Vec<String> {
    if site.code == ErrorCode::LoadFailure {
        return vec!["the engine could not load this, so it never ran".into()];
    }
    let parts = [("at", &site.position), ("in", &site.expression)];
    let shown = parts.into_iter().filter(|(_, code)| site.file.is_none() && !code.is_empty());
    shown.map(|(word, code)| format!("{word}: {code}")).collect()
}

/// The error's line in the user's mission, and any doubt about it.
pub fn source_lines(site: &ErrorSite) -> Vec<String> {
    let Some((source, number)) = site.source.as_ref().zip(site.line) else { return Vec::new() };
    let Some(text) = &source.text else {
        return vec!["--mission has no such line: did another build write the log?".into()];
    };
    let doubt = "that is not the code which the error quotes: did another build write the log?";
    [format!("{number} | {text}")].into_iter().chain((!source.is_quoted).then(|| doubt.into())).collect()
}

/// In brackets after a space, or nothing.
pub fn subjects(all: &[String]) -> String {
    let more = if all.len() > SUBJECTS_MAX { format!(" and {} more", all.len() - SUBJECTS_MAX) } else { String::new() };
    if all.is_empty() { more } else { format!(" ({}{more})", joined(all.iter().take(SUBJECTS_MAX), ", ")) }
}

fn repeats(count: u64) -> String {
    if count > 1 { format!(" [first of {count}]") } else { String::new() }
}
