//! What a search allows one to say of a function.

use serde::Serialize;
use std::collections::BTreeSet;

use super::Witness;
use super::changes::{Changes, Pair, Site};
use super::contest::Tally;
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
    /// Why it is unknown.
    pub reason: Option<String>,
    #[serde(skip)]
    pub witnesses: Vec<Witness>,
}

pub(super) fn lines_of<'s>(sites: impl IntoIterator<Item = &'s Site>, changes: &Changes<'_>) -> BTreeSet<ChangedLine> {
    let line = |&(side, id, offset): &Site| {
        let (file, line) = changes.surveys[side][id].source.file_and_line(offset);
        ChangedLine { old: side == 0, file: file.into(), line }
    };
    sites.into_iter().map(line).collect()
}

impl Verdict {
    pub(super) fn unknown(function: &str, reason: String) -> Verdict {
        Verdict { function: function.into(), reason: Some(reason), ..Verdict::default() }
    }

    /// A change in a callee that is itself the same so far counts as reached if any search has reached it.
    pub(super) fn of(
        name: &str,
        pair: Pair,
        tally: Tally,
        changes: &Changes<'_>,
        reached_by_any: &BTreeSet<Site>,
        differing: &BTreeSet<RoutineId>,
    ) -> Verdict {
        let is_reached = |site @ &(side, id, _): &Site| {
            let differs = changes.pair_of(side, id).is_some_and(|pair| differing.contains(&pair[1]));
            tally.reached.contains(site) || (id != pair[side] && !differs && reached_by_any.contains(site))
        };
        let unreached = lines_of(tally.needed.iter().filter(|site| !is_reached(site)), changes);
        let status = match (tally.witnesses.is_empty(), unreached.is_empty()) {
            (false, _) => Status::Differs,
            (true, false) => Status::Unknown,
            (true, true) => Status::Same,
        };
        let obstacle =
            tally.obstacles.iter().max_by_key(|&(_, count)| count).filter(|&(_, &count)| count * 4 > tally.runs);
        let reason = match obstacle {
            _ if tally.runs == 0 => "the time ran out before its turn".into(),
            Some((obstacle, count)) => format!("changed code was never reached; {count} runs stopped at {obstacle}"),
            None => "changed code was never reached".into(),
        };
        let callees = tally.needed.iter().map(|&(side, id, _)| changes.surveys[side][id].name.to_string());
        Verdict {
            function: name.into(),
            status,
            file: Some(changes.surveys[1][pair[1]].file.to_string()),
            via: callees.filter(|_| !changes.is_edited(pair)).collect::<BTreeSet<_>>().into_iter().collect(),
            runs: tally.runs,
            compared: tally.compared,
            changed_lines: lines_of(&tally.needed, changes).len(),
            unreached: unreached.into_iter().collect(),
            switched_off_lines: lines_of(&tally.switched_off, changes).len(),
            reason: (status == Status::Unknown).then_some(reason),
            witnesses: tally.witnesses,
        }
    }
}
