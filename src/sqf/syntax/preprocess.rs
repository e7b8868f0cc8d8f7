//! Comments, directives and includes. Every line of the output keeps its file and number.

use smol_str::SmolStr;

use super::macros::{Macros, is_in_word};
use super::{Source, SyntaxError};

const INCLUDE_DEPTH_MAX: usize = 32;
const INCLUDES_MAX: usize = 2_000;
const OUTPUT_BYTES_MAX: usize = 32 << 20;
const MACRO_CALL_LINES_MAX: usize = 200;
/// Generated at deployment, and so absent from git.
const GENERATED_FILE: &str = "version.sqf";

/// The files that a script may name. Paths start at the mission's folder and have backslashes.
pub trait Files {
    /// The path as it is really spelt, and the text.
    fn read(&self, path: &str) -> Option<(String, String)>;
}

struct Preprocessor<'a> {
    files: &'a dyn Files,
    macros: Macros,
    output: Source,
    including: Vec<SmolStr>,
    includes: usize,
}

/// One line without its comments.
struct Line {
    text: String,
    /// Bytes at the start that belong to a string from an earlier line.
    quoted: usize,
}

/// An open `#ifdef`.
struct Condition {
    is_taken: bool,
    has_else: bool,
    line: u32,
}

pub fn preprocess(files: &dyn Files, path: &str, text: &str) -> Result<Source, SyntaxError> {
    let (macros, output, including) = Default::default();
    let mut preprocessor = Preprocessor { files, macros, output, including, includes: 0 };
    preprocessor.file(path.into(), text)?;
    Ok(preprocessor.output)
}

/// Only double quotes shield a comment mark. A block comment leaves blanks, which keeps columns true.
fn without_comments(text: &str) -> Vec<Line> {
    let (mut lines, mut in_string, mut in_comment) = (Vec::new(), false, false);
    for mut rest in text.split(if text.contains('\n') { '\n' } else { '\r' }).map(|line| line.trim_end_matches('\r')) {
        let quoted = if in_string { rest.find('"').map_or(rest.len(), |end| end + 1) } else { 0 };
        let mut text = String::with_capacity(rest.len());
        while !rest.is_empty() {
            let length = if in_comment {
                let end = rest.find("*/").map(|end| end + 2);
                in_comment = end.is_none();
                text.extend(std::iter::repeat_n(' ', end.unwrap_or(0)));
                end.unwrap_or(rest.len())
            } else if !in_string && rest.starts_with("//") {
                rest.len()
            } else if !in_string && rest.starts_with("/*") {
                in_comment = true;
                text.push_str("  ");
                2
            } else {
                let length = match rest.as_bytes()[0] {
                    b'"' | b'/' => 1,
                    _ => memchr::memchr2(b'"', b'/', rest.as_bytes()).unwrap_or(rest.len()),
                };
                in_string ^= rest.starts_with('"');
                text.push_str(&rest[..length]);
                length
            };
            rest = &rest[length..];
        }
        lines.push(Line { text, quoted });
    }
    lines
}

/// The path of an include, unless it leaves the mission.
fn resolve(from: &str, include: &str) -> Option<String> {
    if include.starts_with(['\\', '/']) || include.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = from.split(['\\', '/']).collect();
    parts.pop();
    for part in include.split(['\\', '/']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("\\"))
}

impl Preprocessor<'_> {
    fn file(&mut self, path: SmolStr, text: &str) -> Result<(), SyntaxError> {
        let mut lines = (1_u32..).zip(without_comments(text));
        let mut conditions: Vec<Condition> = Vec::new();
        let error = |line: u32, text: &str, message: String| {
            let mut source = Source::default();
            source.push_line(&path, line, text.trim());
            source.error(0, message)
        };
        while let Some((number, Line { mut text, quoted })) = lines.next() {
            let is_directive = quoted == 0 && text.trim_start().starts_with('#');
            let is_live = conditions.iter().all(|condition| condition.is_taken);
            for _ in 0..if is_directive { usize::MAX } else { MACRO_CALL_LINES_MAX } {
                let goes_on = if is_directive {
                    text.ends_with('\\')
                } else {
                    is_live && self.macros.is_left_open(&text[quoted..])
                };
                let Some((_, next)) = goes_on.then(|| lines.next()).flatten() else { break };
                text.truncate(text.len() - usize::from(is_directive));
                text += &next.text;
            }
            if is_directive {
                let include =
                    self.directive(&text, number, &mut conditions).map_err(|message| error(number, &text, message))?;
                if let Some(name) = include {
                    let (included, content) =
                        self.open(&path, name).map_err(|message| error(number, &text, message))?;
                    self.including.push(path.clone());
                    self.file(included, &content)?;
                    self.including.pop();
                }
            } else if is_live {
                let mut expanded = text[..quoted].to_owned();
                self.macros.expand(&text[quoted..], &mut expanded).map_err(|message| error(number, &text, message))?;
                self.output.push_line(&path, number, &expanded);
                if self.output.text.len() > OUTPUT_BYTES_MAX {
                    return Err(error(number, "", format!("the script is larger than {} MiB", OUTPUT_BYTES_MAX >> 20)));
                }
            }
        }
        conditions.pop().map_or(Ok(()), |open| Err(error(open.line, "#ifdef", "this has no #endif".into())))
    }

    /// Gives the name in an `#include` that is to be read.
    fn directive<'t>(
        &mut self,
        text: &'t str,
        line: u32,
        conditions: &mut Vec<Condition>,
    ) -> Result<Option<&'t str>, String> {
        let text = text.trim()[1..].trim_start();
        let (name, rest) = text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()));
        let (rest, is_live) = (rest.trim(), conditions.iter().all(|condition| condition.is_taken));
        let word = rest.split(|c| !is_in_word(c)).next().unwrap_or_default();
        match name {
            "ifdef" | "ifndef" if conditions.len() == INCLUDE_DEPTH_MAX => {
                return Err(format!("#ifdef nests deeper than {INCLUDE_DEPTH_MAX}"));
            }
            "ifdef" | "ifndef" => conditions.push(Condition {
                is_taken: self.macros.is_defined(word) == (name == "ifdef"),
                has_else: false,
                line,
            }),
            "else" => {
                let open = conditions.last_mut().filter(|open| !open.has_else).ok_or("this #else has no #ifdef")?;
                (open.is_taken, open.has_else) = (!open.is_taken, true);
            }
            "endif" => _ = conditions.pop().ok_or("this #endif has no #ifdef")?,
            _ if !is_live => {}
            "define" => self.macros.define(rest)?,
            "undef" => self.macros.undefine(word),
            "include" => {
                let quoted = rest.strip_prefix(['"', '<', '\'']).and_then(|rest| rest.split_once(['"', '>', '\'']));
                return quoted.map(|(name, _)| Some(name)).ok_or("#include needs a path in quotes".into());
            }
            "if" => return Err("#if is Arma 3 only: use #ifdef".into()),
            _ => return Err(format!("#{name} is no directive")),
        }
        Ok(None)
    }

    fn open(&mut self, from: &SmolStr, name: &str) -> Result<(SmolStr, String), String> {
        let path = resolve(from, name).ok_or_else(|| format!("{name} lies outside the mission"))?;
        let is_generated = path.eq_ignore_ascii_case(GENERATED_FILE);
        let template = || {
            is_generated.then(|| self.files.read(&format!("{path}.template")).unwrap_or((path.clone(), String::new())))
        };
        let (path, text) = self
            .files
            .read(&path)
            .or_else(template)
            .ok_or_else(|| format!("the included file {path} does not exist"))?;
        self.includes += 1;
        if self.including.len() == INCLUDE_DEPTH_MAX || self.includes > INCLUDES_MAX {
            let is_cycle = self.including.iter().any(|open| open.eq_ignore_ascii_case(&path));
            return Err(if is_cycle {
                format!("{path} includes itself")
            } else {
                format!("more than {INCLUDES_MAX} includes, or deeper than {INCLUDE_DEPTH_MAX}")
            });
        }
        Ok((path.into(), text))
    }
}
