//! What a search allows one to say of a function.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Changes, Pair, Site};
use super::run::Tally;
use super::switched_off::DeadCode;
use super::{Version, Witness};
use crate::search::RoutineId;

/// Worst first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Differs,
    #[default]
    Unknown,
    #[strum(to_string = "same so far")]
    Same,
}

impl Status {
    pub(super) fn of(witnesses: &[Witness], is_all_reached: bool) -> Status {
        match witnesses {
            [] if is_all_reached => Status::Same,
            [] => Status::Unknown,
            _ => Status::Differs,
        }
    }
}

/// A line that holds changed code. The old version's count too, as in a textual diff.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ChangedLine {
    pub old: bool,
    pub file: String,
    pub line: u32,
}

#[derive(Default, Serialize)]
pub struct Verdict {
    pub function: String,
    pub status: Status,
    pub file: Option<String>,
    /// The changed functions that it leads to, if it has not changed itself.
    pub via: Vec<String>,
    pub runs: u64,
    pub compared: u64,
    pub changed_lines: usize,
    /// The lines with some changed code that no compared run reached.
    pub unreached: Vec<ChangedLine>,
    /// The changed lines that `--set` keeps from running.
    pub switched_off_lines: usize,
    /// Why it is unknown, or why it differs without having been run.
    pub reason: Option<String>,
    #[serde(skip)]
    pub witnesses: Vec<Witness>,
}

/// What the searches of all functions have shown together.
#[derive(Default)]
pub(super) struct Evidence {
    reached: BTreeSet<Site>,
    /// The changes that ran with no difference, in a search that has no doubt.
    agreed: BTreeSet<Site>,
    /// The best witness that starts in each routine, whichever function was called.
    witnesses: BTreeMap<(Version, RoutineId), Witness>,
    /// The new mission's routines that have a witness or a doubt.
    unsettled: BTreeSet<RoutineId>,
    /// A pin decides a condition for every caller, even one whose own search never came to it.
    dead_code: DeadCode,
}

impl Evidence {
    pub fn gather<'t>(tallies: impl Iterator<Item = (Pair, &'t Tally)>) -> Evidence {
        let mut evidence = Evidence::default();
        for (pair, tally) in tallies {
            evidence.reached.extend(&tally.reached);
            evidence.dead_code.extend(&tally.dead_code);
            if !tally.witnesses.is_empty() || tally.doubt.is_some() {
                evidence.unsettled.insert(pair.new);
            }
            if tally.doubt.is_none() {
                evidence.agreed.extend(&tally.agreed);
            }
            for witness in &tally.witnesses {
                evidence.add_witness(witness);
            }
        }
        evidence
    }

    fn add_witness(&mut self, witness: &Witness) {
        let Some(routine) = witness.routine else { return };
        let best = self.witnesses.entry((witness.version, routine)).or_insert_with(|| witness.clone());
        if witness.implausibility < best.implausibility {
            *best = witness.clone();
        }
    }

    /// A caller may give a function the input that its own search never made.
    fn witness_in(&self, pair: Pair) -> Option<&Witness> {
        let found = Version::BOTH.into_iter().filter_map(|version| self.witnesses.get(&(version, pair[version])));
        found.min_by_key(|witness| witness.implausibility)
    }

    /// A change in a callee counts as reached if any search has reached it, and the callee is the same so far.
    fn vouches_for(&self, site: Site, changes: &Changes<'_>) -> bool {
        let callee = changes.pair_of(site.version, site.routine);
        let is_unsettled = |pair: Pair| self.unsettled.contains(&pair.new) || self.witness_in(pair).is_some();
        self.reached.contains(&site) && !callee.is_some_and(is_unsettled)
    }
}

/// In order, each once.
pub(super) fn lines_of<'s>(sites: impl IntoIterator<Item = &'s Site>, changes: &Changes<'_>) -> Vec<ChangedLine> {
    let line = |&site: &Site| {
        let (file, line) = changes.routine_at(site).source.file_and_line(site.offset);
        ChangedLine { old: site.version == Version::Old, file: file.into(), line }
    };
    sites.into_iter().map(line).collect::<BTreeSet<_>>().into_iter().collect()
}

impl Verdict {
    pub(super) fn unknown(function: &str, reason: impl Into<String>) -> Verdict {
        Verdict { function: function.into(), reason: Some(reason.into()), ..Verdict::default() }
    }

    /// For a file that cannot run in one of the missions.
    pub(super) fn broken(file: &str, reason: &str, witness: Witness) -> Verdict {
        let verdict = Verdict::unknown(file, reason);
        Verdict { status: Status::Differs, file: Some(file.into()), witnesses: vec![witness], ..verdict }
    }

    pub(super) fn of(name: &str, pair: Pair, mut tally: Tally, changes: &Changes<'_>, evidence: &Evidence) -> Verdict {
        if tally.witnesses.is_empty() {
            tally.witnesses.extend(evidence.witness_in(pair).cloned());
        }
        let sites = evidence.dead_code.sort_out(pair, changes);
        let is_reached = |site: Site| {
            let is_in_callee = site.routine != pair[site.version];
            let is_reached_by_another =
                if is_in_callee { evidence.vouches_for(site, changes) } else { evidence.agreed.contains(&site) };
            tally.reached.contains(&site) || is_reached_by_another
        };
        let unreached = lines_of(sites.live.iter().filter(|&&site| !is_reached(site)), changes);
        let status = Status::of(&tally.witnesses, unreached.is_empty() && tally.doubt.is_none());
        let mut via = BTreeSet::new();
        if !changes.is_edited(pair) {
            via.extend(sites.live.iter().map(|&site| changes.routine_at(site).name.to_string()));
        }
        Verdict {
            function: name.into(),
            status,
            file: Some(changes.routines(pair).new.file.to_string()),
            via: via.into_iter().collect(),
            runs: tally.runs,
            compared: tally.compared,
            changed_lines: lines_of(&sites.live, changes).len(),
            switched_off_lines: lines_of(&sites.switched_off, changes).len(),
            reason: (status == Status::Unknown).then(|| why_unknown(&tally, unreached.is_empty())),
            unreached,
            witnesses: tally.witnesses,
        }
    }
}

fn why_unknown(tally: &Tally, is_all_reached: bool) -> String {
    if let Some(doubt) = tally.doubt.as_ref().filter(|_| is_all_reached) {
        return format!("after changed code, some runs stopped at {doubt}");
    }
    if tally.runs == 0 {
        return "the time ran out before its turn".into();
    }
    match tally.obstacles.iter().max_by_key(|&(_, count)| count) {
        Some((obstacle, count)) if count * 4 > tally.runs => {
            format!("changed code was never reached; {count} runs stopped at {obstacle}")
        }
        _ => "changed code was never reached".into(),
    }
}
