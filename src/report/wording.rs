//! Words that release `e1a1412` spelt otherwise. JSON reports and cases keep its spelling, since programs read them.

use super::story::{LABEL_WIDTH, ROW_INDENT};

/// The start of a fact in JSON, and on a screen.
const FACT_STARTS: [(&str, &str); 2] = [("answers ", "returns "), ("never answers", "never returns")];
/// The start of a line of a verdict, some words of it in an older snapshot, and those words today.
const VERDICT_WORDS: [(&str, &str, &str); 4] = [
    ("Where ", " part, in ", " differ, in "),
    ("  collector: ", " hull deleted", " vehicle deleted"),
    ("  collector: ", " hulls deleted", " vehicles deleted"),
    ("  line ", ": no answer: ", ": could not be run: "),
];
/// Of the two rows under a difference in a verdict.
const SIDE_INDENT: &str = "    ";

/// A fact, such as "answers 2", as people are shown it.
pub fn fact(text: &str) -> String {
    for (in_json, shown) in FACT_STARTS {
        if let Some(rest) = text.strip_prefix(in_json) {
            return format!("{shown}{rest}");
        }
    }
    text.to_owned()
}

/// A stored story in today's words, so that a change of wording alone fails no snapshot.
pub fn story(stored: &str) -> String {
    stored.split_inclusive('\n').map(line).collect()
}

fn line(stored: &str) -> String {
    for (start, old, new) in VERDICT_WORDS {
        if stored.starts_with(start) && stored.contains(old) {
            return stored.replacen(old, new, 1);
        }
    }
    let indent = [ROW_INDENT, SIDE_INDENT].into_iter().find(|indent| stored.starts_with(indent));
    match indent.and_then(|indent| stored.split_at_checked(indent.len() + LABEL_WIDTH + 1)) {
        Some((label, text)) if is_label(label) => format!("{label}{}", fact(text)),
        _ => stored.to_owned(),
    }
}

/// A step's line is indented too, and starts with its time.
fn is_label(text: &str) -> bool {
    text.trim_start().starts_with(char::is_alphabetic)
}
