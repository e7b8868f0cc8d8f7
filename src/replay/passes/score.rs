//! Sets the lines that were predicted for a pass beside those of the log.

use serde::Serialize;

use super::lines::{Numbered, PassLines, Share, audit_text, delegation_text};
use crate::log::Audit;
use crate::replay::verdict::LIST_MAX;
use crate::replay::{Clock, Miss, Tally};
use crate::wasp::model::Function;

/// How the passes of a stock log fared. Part of the JSON report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LoggedPasses {
    /// The passes that both implementations answered.
    pub replayed: u64,
    /// One for each predicted line, and for each turn of the audit.
    pub predictions: Tally,
    pub misses: Vec<Miss>,
}

/// The score of one pass.
pub struct Score<'a> {
    pub passes: &'a mut LoggedPasses,
    pub time: Clock,
}

impl Score<'_> {
    pub fn agree(&mut self) {
        self.passes.predictions.agreed += 1;
    }

    /// `topic` names the kind of line. A side with no text logged no such line.
    pub fn miss(&mut self, topic: &'static str, line: u64, predicted: Option<String>, observed: Option<String>) {
        self.passes.predictions.missed += 1;
        if self.passes.misses.len() < LIST_MAX {
            self.passes.misses.push(Miss {
                function: Function::GroupsGC,
                topic,
                line,
                time_s: self.time,
                frames: 0,
                call: "the collector makes 1 pass".into(),
                subjects: Vec::new(),
                pos: None,
                predicted: Vec::from_iter(predicted),
                observed: Vec::from_iter(observed),
            });
        }
    }

    /// Scores a line that the log has.
    pub fn line<T: PartialEq>(
        &mut self,
        topic: &'static str,
        predicted: Option<T>,
        observed: Numbered<T>,
        text: impl Fn(&T) -> String,
    ) {
        if predicted.as_ref() == Some(&observed.fields) {
            self.agree();
        } else {
            self.miss(topic, observed.line, predicted.as_ref().map(&text), Some(text(&observed.fields)));
        }
    }

    pub fn share(&mut self, predicted: &PassLines, observed: Numbered<Share>) {
        let mut predicted = predicted.share.map(|line| line.fields);
        if let Some(share) = predicted.as_mut().filter(|_| observed.fields.percent.is_none()) {
            share.percent = None;
        }
        self.line("GUERCAP", predicted, observed, Share::text);
    }

    /// `has_units`: the world holds the units that `DELEGSTAT` counts.
    pub fn audit_sums(&mut self, predicted: &PassLines, observed: &PassLines, has_units: bool) {
        for (predicted, observed) in predicted.audits.iter().zip(&observed.audits) {
            let Some(observed) = *observed else { continue };
            let mut predicted = predicted.map(|line| line.fields);
            if observed.fields.sources_sum.is_none() {
                predicted = predicted.map(|audit| Audit { sources_sum: None, untagged: 0, ..audit });
            }
            self.line("audit-sums", predicted, observed, audit_text);
        }
        if let Some(observed) = observed.delegation.filter(|_| has_units) {
            self.line("DELEGSTAT", predicted.delegation.map(|line| line.fields), observed, delegation_text);
        }
    }
}
