//! Markdown in which a user's own text cannot act.

use super::SIGNATURE;

/// For a file: with a closing comment, which no viewer shows.
pub fn signed(text: &str) -> String {
    format!("{text}\n<!-- {SIGNATURE} -->\n")
}

pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>|&#~!@".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// The fence is longer than any run of backticks in the lines.
pub fn fenced(lines: &str) -> String {
    let fence = "`".repeat(lines.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{lines}{fence}\n")
}
