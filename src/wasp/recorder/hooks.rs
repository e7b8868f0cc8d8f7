//! The three statements that the recorder adds to a mission's own scripts.
//!
//! Each goes into an existing line as ASCII bytes between two marks. So encoding, line ends and line numbers stay as
//! they are, and cutting from mark to mark gives the file back.

use memchr::memmem;
use std::ops::Range;

use super::{Installation, RECORDER_FILE};

pub const INIT_FILE: &str = "Common\\Init\\Init_Common.sqf";
pub const COLLECTOR_FILE: &str = "Server\\FSM\\server_groupsGC.sqf";
const OPENING: &str = "/*<wasprec>*/";
const CLOSING: &str = "/*</wasprec>*/";

/// The script with the hooks of that installation, and no others.
pub fn rewritten(path: &str, script: &[u8], wanted: Installation) -> Result<Vec<u8>, String> {
    let mut script = without_hooks(script)?;
    if wanted == Installation::Nothing {
        return Ok(script);
    }
    if script.contains(&0) {
        return Err("the file is UTF-16 or no text, which the game cannot read".into());
    }
    let tokens = Tokens::of(&script);
    let mut hooks = if path == INIT_FILE {
        let place = tokens.only("`commonInitComplete = true`", &["commonInitComplete", "=", "true"], |_| true)?;
        let probe = if wanted == Installation::RecorderAndProbe { "WASPREC_PROBE = true; " } else { "" };
        vec![(place.start, format!("{probe}call compile preprocessFileLineNumbers \"{RECORDER_FILE}\";"))]
    } else {
        let sleep = tokens.only("`sleep 60;`", &["sleep", "60", ";"], |_| true)?;
        let logs_counters =
            |statement: &[u8]| statement.ends_with(b";") && memmem::find(statement, b"GCSTAT|").is_some();
        let counters = tokens.only("`diag_log` of GCSTAT", &["diag_log"], logs_counters)?;
        if counters.end < sleep.end {
            return Err("GCSTAT is logged before `sleep 60`, so the pass does not lie between them".into());
        }
        let call = |hook: &str| format!("if (!isNil {{{hook}}}) then {{call {hook}}};");
        vec![(sleep.end, call("WASPREC_before")), (counters.end, call("WASPREC_after"))]
    };
    while let Some((at, code)) = hooks.pop() {
        script.splice(at..at, format!("{OPENING} {code} {CLOSING}").into_bytes());
    }
    Ok(script)
}

fn without_hooks(script: &[u8]) -> Result<Vec<u8>, String> {
    let (mut kept, mut rest) = (Vec::new(), script);
    while let Some(start) = memmem::find(rest, OPENING.as_bytes()) {
        kept.extend(&rest[..start]);
        let length =
            memmem::find(&rest[start..], CLOSING.as_bytes()).filter(|&it| !rest[start..][..it].contains(&b'\n'));
        let line = 1 + memchr::memchr_iter(b'\n', &kept).count();
        let length =
            length.ok_or_else(|| format!("line {line} has {OPENING} without {CLOSING}: take that hook out by hand"))?;
        rest = &rest[start + length + CLOSING.len()..];
    }
    Ok([&kept, rest].concat())
}

/// Words, strings and single marks, as ranges of the script's bytes. Comments are left out.
struct Tokens<'a> {
    script: &'a [u8],
    ranges: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    fn of(script: &'a [u8]) -> Tokens<'a> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (mut ranges, mut at) = (Vec::new(), if script.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 });
        while at < script.len() {
            let rest = &script[at..];
            let through = |skip: usize, end: &[u8]| {
                memmem::find(&rest[skip..], end).map_or(rest.len(), |it| skip + it + end.len())
            };
            let (length, is_code) = match rest {
                [b'/', b'/', ..] => (through(2, b"\n"), false),
                [b'/', b'*', ..] => (through(2, b"*/"), false),
                [quote @ (b'"' | b'\''), ..] => (through(1, &[*quote]), true),
                _ => (rest.iter().take_while(|byte| is_in_word(byte)).count().max(1), rest[0] > b' '),
            };
            ranges.extend(is_code.then_some(at..at + length));
            at += length;
        }
        Tokens { script, ranges }
    }

    fn text(&self, index: usize) -> &[u8] {
        self.ranges.get(index).map_or(&[], |range| &self.script[range.clone()])
    }

    /// The statement that starts at this token, with its `;` if it has one.
    fn statement(&self, first: usize) -> Range<usize> {
        let mut depth = 0;
        let last = (first..self.ranges.len()).find(|&index| {
            depth += i32::from(self.text(index) == b"{") - i32::from(self.text(index) == b"}");
            depth < 0 || (depth == 0 && self.text(index) == b";")
        });
        self.ranges[first].start..last.map_or(self.script.len(), |last| self.ranges[last].end)
    }

    /// The one statement that starts with these tokens and passes the test.
    fn only(&self, what: &str, start: &[&str], test: impl Fn(&[u8]) -> bool) -> Result<Range<usize>, String> {
        let is_start = |&first: &usize| {
            (first == 0 || matches!(self.text(first - 1), b";" | b"{" | b","))
                && (first..).zip(start).all(|(index, word)| self.text(index).eq_ignore_ascii_case(word.as_bytes()))
        };
        let statements = (0..self.ranges.len()).filter(is_start).map(|first| self.statement(first));
        let mut found = statements.filter(|statement| test(&self.script[statement.clone()]));
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(format!("the place of a hook is missing: there is no {what}")),
            _ => Err(format!("the place of a hook is unclear: {what} stands there more than once")),
        }
    }
}
