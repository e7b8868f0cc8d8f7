//! Gives back the engine's own lines where another program has dressed them up: with a prefix from `grep`, syslog or a
//! chat, with other quotes from a word processor or a spreadsheet, or run together on one line.
//!
//! A player's name can hold anything, so what stands inside another logged string is never taken for a line.

use super::error_block::{EXPRESSION, POSITION};
use super::{SERVER_START, embedded};
use crate::encoding::decode_line;
use crate::log::{engine, recording, telemetry};

const DOUBLE_QUOTES: [&str; 8] = ["\"", "“", "”", "„", "«", "»", "&quot;", "&#34;"];
const SINGLE_QUOTES: [&str; 4] = ["'", "‘", "’", "`"];
/// How the mission's lines without a tag start, up to their first colon.
const PROSE_STARTS: [&str; 4] = ["## Island Name:", "## Mission Name:", "## Build:", "MISSINIT:"];
const ENGINE_STARTS: [&str; 4] = [engine::WARNING, engine::FATAL, SERVER_START, EXPRESSION];
/// What stands before a string in a script, which is no log.
const SCRIPT_WORDS: [&str; 6] = ["diag_log ", "(", "+ ", "= ", "ormat [", "ormat["];
/// Only so much of a line is searched for the start of a comment.
const COMMENT_START_MAX: usize = 500;
const PROSE_PREFIX_BYTES_MAX: usize = 60;

/// Where the text of a line starts within a longer one.
#[derive(Clone, Copy)]
struct Start {
    at: usize,
    /// The mission logged it, and not the engine.
    is_logged: bool,
}

/// The lines that `payload` holds, or `None` if it is to be read as it stands.
#[inline]
pub fn lines_in(payload: &[u8]) -> Option<Vec<String>> {
    if let [b'"', inner @ ..] = payload
        && memchr::memchr(b'"', inner).is_some_and(|at| at + 1 == inner.len())
        && !inner[0].is_ascii_digit()
    {
        return None;
    }
    let is_in_quotes = matches!(payload, [b'"', .., b'"']);
    candidates(payload).find(|start| start.at != usize::from(is_in_quotes))?;
    repaired(&decode_line(payload))
}

/// A log that was copied from a web page has no-break spaces. `None` if the line has none.
#[inline]
pub fn with_plain_spaces(line: &[u8]) -> Option<String> {
    memchr::memchr(0xA0, line)?;
    let text = decode_line(line);
    text.contains('\u{A0}').then(|| text.replace('\u{A0}', " "))
}

/// A later line of a script error whose first line had a prefix.
pub fn error_line(payload: &[u8]) -> Option<String> {
    let text = decode_line(payload);
    let at = [POSITION, "Error ", "File "].iter().find_map(|start| text.find(start))?;
    Some(without_closing_quotes(&text[at..]).into())
}

fn repaired(text: &str) -> Option<Vec<String>> {
    let starts = starts(text);
    if let [only] = starts[..] {
        let is_in_quotes = only.is_logged && &text[..only.at] == "\"" && text.ends_with('"');
        if only.at == 0 || is_in_quotes {
            return None;
        }
    }
    let ends = starts.iter().skip(1).map(|next| next.at).chain([text.len()]);
    let line = |(start, end): (&Start, usize)| match start.is_logged {
        true => logged_line(&text[..start.at], &text[start.at..end], starts.len() > 1),
        false => without_closing_quotes(&text[start.at..end]).to_owned(),
    };
    let lines: Vec<String> = starts.iter().zip(ends).map(line).collect();
    (!lines.is_empty()).then_some(lines)
}

/// Every start that we know has a bar, a colon or an angle bracket, so one scan finds them all.
fn candidates(text: &[u8]) -> impl Iterator<Item = Start> {
    memchr::memchr3_iter(b'|', b':', b'<', text).filter_map(|mark| {
        if text[mark] == b'|' {
            let is_versioned = matches!(text[mark + 1..], [b'v', b'0'..=b'9', ..]);
            let tag = text[..mark].iter().rev().take_while(|&&byte| is_versioned && telemetry::is_in_tag(byte));
            let length = tag.count();
            return (length > 0).then(|| Start { at: mark - length, is_logged: true });
        }
        let head = &text[..=mark];
        // The last letters of the starts. Most lines with a colon are ruled out here.
        if !matches!(head, [.., b'e' | b'd' | b'T' | b'f', b':'] | [.., b' ', b'<']) {
            return None;
        }
        let ending = |starts: &[&str]| {
            starts.iter().find(|start| head.ends_with(start.as_bytes())).map(|start| head.len() - start.len())
        };
        let logged = ending(&PROSE_STARTS).or_else(|| commander_log_start(head));
        let logged = logged.map(|at| Start { at, is_logged: true });
        logged.or_else(|| ending(&ENGINE_STARTS).map(|at| Start { at, is_logged: false }))
    })
}

fn commander_log_start(head: &[u8]) -> Option<usize> {
    let from = head.strip_suffix(b".sqf:")?.len().saturating_sub(PROSE_PREFIX_BYTES_MAX);
    let at = from + memchr::memmem::rfind(&head[from..], telemetry::COMMANDER_LOG.as_bytes())?;
    telemetry::is_kept(&head[at..]).then_some(at)
}

fn starts(text: &str) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    let mut counted_to = 0;
    let mut quotes = 0;
    for start in candidates(text.as_bytes()) {
        quotes += text[counted_to..start.at.max(counted_to)].matches('"').count();
        counted_to = start.at.max(counted_to);
        let is_in_order = starts.last().is_none_or(|last| last.at < start.at);
        if !is_in_order || !is_true_start(text, start, quotes, starts.is_empty()) {
            continue;
        }
        starts.push(start);
        // These two quote other text.
        if [EXPRESSION, embedded::TAG].iter().any(|opening| text[start.at..].starts_with(opening)) {
            break;
        }
    }
    starts
}

/// `quotes` counts the straight double quotes before it.
fn is_true_start(text: &str, start: Start, quotes: usize, is_first: bool) -> bool {
    let (before, rest) = text.split_at(start.at);
    // A script's comments name the lines that it logs.
    if is_first && text[..text.floor_char_boundary(start.at.min(COMMENT_START_MAX))].contains("//") {
        return false;
    }
    let is_outside_strings = quotes.is_multiple_of(2);
    if !start.is_logged {
        let is_dated = |time: &str| time.trim_start().starts_with(|c: char| c.is_ascii_digit());
        return is_outside_strings && rest.strip_prefix(SERVER_START).is_none_or(is_dated);
    }
    match opening_quote(before) {
        Some(quote) => {
            let lead = &before[..before.len() - quote.len()];
            let is_escaped = is_first && quote == "\"" && lead.ends_with(['"', '\\']);
            let opens = if quote == "\"" { !is_outside_strings } else { is_outside_strings };
            (opens || is_escaped) && !SCRIPT_WORDS.iter().any(|word| lead.ends_with(word))
        }
        // An addon prints a line of its own with this word in it.
        None if rest.starts_with("MISSINIT") => before.is_empty(),
        None if before.ends_with('\r') => true,
        None if before.is_empty() => true,
        // With no quotes to show that it is a line, it must at least read as one.
        None => is_first && (quotes == 0 || !before.contains(char::is_alphabetic)) && reads_whole(rest),
    }
}

fn reads_whole(text: &str) -> bool {
    let first_line = text.split('\r').next().unwrap_or(text);
    text.starts_with(recording::TAG) || matches!(telemetry::parse(without_closing_quotes(first_line)), Ok(Some(_)))
}

fn opening_quote(before: &str) -> Option<&'static str> {
    DOUBLE_QUOTES.into_iter().chain(SINGLE_QUOTES).find(|quote| before.ends_with(quote))
}

/// In the engine's quotes. One that has lost its closing quote stays open, and so counts as cut.
fn logged_line(before: &str, text: &str, is_one_of_many: bool) -> String {
    let Some(opening) = opening_quote(before) else {
        return without_closing_quotes(text.split('\r').next().unwrap_or(text)).to_owned();
    };
    let quotes: &[&str] = if SINGLE_QUOTES.contains(&opening) { &SINGLE_QUOTES } else { &DOUBLE_QUOTES };
    let closings = quotes.iter().flat_map(|quote| text.match_indices(quote));
    let closings = closings.map(|(at, quote)| (at, &text[at + quote.len()..]));
    let end = if is_one_of_many {
        let ends_string = |after: &str| after.chars().next().is_none_or(|next| next.is_whitespace() || next == '"');
        closings.filter(|(_, after)| ends_string(after)).map(|(at, _)| at).min()
    } else {
        closings.max().filter(|(_, after)| !after.contains('=')).map(|(at, _)| at)
    };
    match end {
        Some(end) => format!("\"{}\"", text[..end].trim_end_matches(['"', '\\'])),
        None => format!("\"{text}"),
    }
}

fn without_closing_quotes(text: &str) -> &str {
    text.trim_end_matches(['"', '”', ' ', '\t', '\r'])
}
