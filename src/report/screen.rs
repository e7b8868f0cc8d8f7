//! The verdict on one match, worst news first.

use super::Page;
use crate::model::{Quirks, REVISION};
use crate::replay::words::{counted, joined};
use crate::replay::{Cause, Damaged, ErrorSite, GroupTrend, LogVerdict, MatchVerdict, Moment, Origin, Parting};
use crate::world::{GROUP_CAP, Owner, Side};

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
        self.title(verdict, file);
        if let Some(moment) = &verdict.moment {
            self.moment(moment);
        }
        if !verdict.has_bad_news() && verdict.unanswered.is_empty() {
            self.page.heading("Nothing wrong was found.");
        }
        self.script_errors(verdict.script_error_count, &verdict.script_errors);
        if !verdict.findings.is_empty() {
            let by = if !verdict.predicted {
                String::new()
            } else {
                format!(", in the lines that {} would log", self.names[0])
            };
            self.page.heading(format_args!("Findings{by}"));
            self.list(&verdict.findings, 2 * ITEMS_MAX, |finding| {
                format!("line {}, {}: {}{}", finding.line, finding.time_s, finding.message, repeats(finding.count))
            });
        }
        self.damaged(&verdict.damaged);
        self.groups(&verdict.groups);
        self.partings(verdict);
        self.totals(verdict);
        if !verdict.unknown.is_empty() || !verdict.unanswered.is_empty() {
            self.page.heading("Unknown");
            self.list(&verdict.unanswered, ITEMS_MAX, |call| {
                format!("line {}: no answer: {}{}", call.line, call.reason, repeats(call.count))
            });
            self.list(&verdict.unknown, usize::MAX, String::clone);
        }
    }

    pub fn show_rest(&mut self, log: &LogVerdict, file: Option<&str>) {
        let of_file = file.map(|file| format!(" of {file}")).unwrap_or_default();
        if log.matches == 0 {
            let starts = counted(log.server_starts, "server start");
            self.page.line(format_args!(
                "No WASP match in the log{of_file}: it is another mission's, or WASP never started ({starts})."
            ));
        } else {
            self.page.line(format_args!("Outside the matches{of_file}"));
        }
        self.script_errors(log.script_error_count, &log.script_errors);
        self.damaged(&log.damaged);
        if log.matches == 0 && log.script_error_count == 0 {
            self.page.line("It has no script errors.");
        }
    }

    fn list<T>(&mut self, items: &[T], most: usize, line: impl Fn(&T) -> String) {
        items.iter().take(most).for_each(|item| self.page.line(format_args!("  {}", line(item))));
        if items.len() > most {
            self.page.line(format_args!("  and {} more, which --format json lists", items.len() - most));
        }
    }

    fn title(&mut self, verdict: &MatchVerdict, file: Option<&str>) {
        let origin = match verdict.origin {
            Origin::Recorded => "",
            Origin::Written => " (written scenario)",
            Origin::Simulated => " (simulated)",
        };
        let title =
            verdict.title.as_ref().or(verdict.world.as_ref()).map(|title| format!(": {title}")).unwrap_or_default();
        self.page.line(format_args!("Match {}{origin}{title}", verdict.number));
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
        self.page.line(joined(parts.into_iter().flatten(), ", "));
    }

    fn script_errors(&mut self, count: u64, sites: &[ErrorSite]) {
        if count == 0 {
            return;
        }
        self.page.heading(format_args!("Script errors: {count}"));
        self.list(sites, ITEMS_MAX, |site| {
            let place = match (&site.file, site.line) {
                (Some(file), Some(line)) => format!("{file}:{line}"),
                (file, _) => file.as_deref().unwrap_or("(no file named)").into(),
            };
            let modelled = if site.modelled { " (modelled)" } else { "" };
            let after = site.first_time_s.map(|time| format!(", after {time}")).unwrap_or_default();
            format!(
                "{} x {place}{modelled}: {} [first on line {}{after}]",
                site.count, site.message, site.first_log_line
            )
        });
    }

    fn damaged(&mut self, damaged: &Damaged) {
        if damaged.count > 0 {
            self.page.heading(format_args!("Damaged telemetry, left out: {}", counted(damaged.count, "line")));
            self.list(&damaged.lines, ITEMS_MAX, |damage| format!("line {}: {}", damage.line, damage.cause));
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
        let ([reference, variant], calls) = (self.names, counted(verdict.calls_compared, "call"));
        let models = format!("the models are those of {REVISION}");
        self.page.heading(match (verdict.partings.is_empty(), verdict.calls_compared) {
            (_, 0) => format!("No call could be put to {reference} and {variant} ({models})."),
            (true, _) => format!("{reference} and {variant} agree on {calls} ({models})."),
            (false, _) => format!("Where {reference} and {variant} part, in {calls} ({models})"),
        });
        let causes = verdict.partings.iter().map(|parting| parting.cause.0);
        let seen_alone: Quirks = causes.filter(|quirks| quirks.len() == 1).flatten().collect();
        let is_mix = |parting: &&Parting| parting.cause.0.len() > 1 && parting.cause.0.is_subset(seen_alone);
        let (mixes, plain): (Vec<&Parting>, _) = verdict.partings.iter().partition(is_mix);
        plain.into_iter().for_each(|parting| self.parting(parting));
        if !mixes.is_empty() {
            let times = counted(mixes.iter().map(|parting| parting.count).sum::<u64>(), "more time");
            self.page.line(format_args!("  and {times} through several of these at once, which --format json lists"));
        }
    }

    fn parting(&mut self, parting: &Parting) {
        let mut subjects = joined(parting.subjects.iter().take(SUBJECTS_MAX), ", ");
        if parting.subjects.len() > SUBJECTS_MAX {
            subjects += &format!(" and {} more", parting.subjects.len() - SUBJECTS_MAX);
        }
        let subjects = if subjects.is_empty() { subjects } else { format!(" ({subjects})") };
        let cause = if parting.cause == Cause::UNEXPLAINED { "UNEXPLAINED".into() } else { parting.cause.to_string() };
        let Parting { function, time_s, line, count, .. } = parting;
        self.page.line(format_args!("  {cause}: {function}{subjects}, line {line}, {time_s}{}", repeats(*count)));
        for (name, facts) in self.names.into_iter().zip([&parting.reference, &parting.variant]) {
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

fn repeats(count: u64) -> String {
    if count > 1 { format!(" [first of {count}]") } else { String::new() }
}
