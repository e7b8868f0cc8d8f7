//! Reads back the text that [`crate::report::Story`] wrote.

use foldhash::HashMap;

use crate::report::story::{HEADING, LABEL_WIDTH, ROW_INDENT};

/// A step of a story, or the verdict before it.
pub struct Step<'a> {
    /// Empty for a verdict.
    pub time: &'a str,
    pub head: &'a str,
    /// With the head's own line.
    pub lines: Vec<&'a str>,
    /// The same in two tellings of one log, however the answers differ.
    pub key: Key<'a>,
}

/// The match, the time, the head, and how many alike came before.
pub type Key<'a> = (usize, &'a str, &'a str, usize);

pub fn steps(text: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step<'_>>::new();
    let mut seen = HashMap::<_, usize>::default();
    let mut verdicts = 0;
    let mut is_in_story = false;
    for line in text.lines() {
        let starts_verdict = steps.is_empty() || line.starts_with("=====");
        is_in_story &= !starts_verdict;
        if starts_verdict || (is_in_story && !line.is_empty() && !line.starts_with(ROW_INDENT)) {
            verdicts += usize::from(starts_verdict);
            let (time, head) =
                if starts_verdict { ("", "") } else { line.trim_start().split_once("  ").unwrap_or(("", line)) };
            let alike = seen.entry((verdicts, time, head)).and_modify(|count| *count += 1).or_default();
            steps.push(Step { time, head, lines: Vec::new(), key: (verdicts, time, head, *alike) });
        }
        is_in_story |= line == HEADING;
        if !line.is_empty()
            && let Some(step) = steps.last_mut()
        {
            step.lines.push(line);
        }
    }
    steps
}

impl<'a> Step<'a> {
    /// Each row's label and text.
    pub fn rows(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let rows = self.lines.iter().filter_map(|line| line.strip_prefix(ROW_INDENT)?.split_at_checked(LABEL_WIDTH));
        rows.map(|(label, text)| (label.trim(), text.trim()))
    }

    /// What the variant of that name did, or else the reference, whatever that was called.
    pub fn facts(&self, variant: &str, of_variant: bool) -> Vec<&'a str> {
        let is_own = |label: &str| match label {
            "both" => true,
            "cause" | "server" | "not seen" => false,
            _ => (label == variant) == of_variant,
        };
        self.rows().filter(|&(label, text)| is_own(label) && text != "does not").map(|(_, text)| text).collect()
    }
}
