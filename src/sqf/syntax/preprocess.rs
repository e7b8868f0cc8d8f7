//! Directives and includes. Every line of the output keeps its file and number.

use smol_str::SmolStr;

use super::lexer::word_length;
use super::macros::{Macros, Unplaced, line_length};
use super::source::UnreadInclude;
use super::{Place, Source, SyntaxError, SyntaxErrorKind, comments};

const INCLUDE_DEPTH_MAX: usize = 32;
const INCLUDES_MAX: usize = 2_000;
const CONDITION_DEPTH_MAX: usize = 32;
const SCRIPT_BYTES_MAX: usize = 32 << 20;
/// Holds the game's own data, in every installation.
const GAME_FOLDER: &str = "ca";

/// The files that a script may name. Paths start at the mission's folder and have backslashes.
pub trait Files {
    /// The path as it is really spelt, and the text.
    fn read(&self, path: &str) -> Option<(String, String)>;
}

pub fn preprocess(files: &dyn Files, path: &str, text: &str) -> Result<Source, SyntaxError> {
    preprocess_up_to(files, path, text, SCRIPT_BYTES_MAX)
}

/// `bytes_max` limits the text with all that it includes.
pub fn preprocess_up_to(files: &dyn Files, path: &str, text: &str, bytes_max: usize) -> Result<Source, SyntaxError> {
    let mut preprocessor = Preprocessor {
        files,
        macros: Macros::default(),
        output: Source::default(),
        open_files: Vec::new(),
        includes: 0,
        bytes: 0,
        bytes_max,
    };
    preprocessor.file(path, text)?;
    Ok(preprocessor.output)
}

/// The paths from the mission's folder of all that a file's `#include` lines name, in whatever branch they stand.
pub fn included_paths(path: &str, text: &str) -> Vec<String> {
    let included = |line: &str| {
        let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        resolve(path, quoted_path(operand.trim_start())?)
    };
    comments::strip(text).lines().filter_map(included).collect()
}

struct Preprocessor<'a> {
    files: &'a dyn Files,
    macros: Macros,
    output: Source,
    /// The file that is being read, after those that led to it.
    open_files: Vec<SmolStr>,
    includes: usize,
    bytes: usize,
    bytes_max: usize,
}

/// An open `#ifdef` or `#ifndef`.
struct Condition {
    is_taken: bool,
    has_else: bool,
    line: u32,
}

#[derive(Default)]
struct Conditions(Vec<Condition>);

impl Conditions {
    fn are_taken(&self) -> bool {
        self.0.iter().all(|condition| condition.is_taken)
    }

    fn open(&mut self, is_taken: bool, line: u32) -> Result<(), Unplaced> {
        if self.0.len() == CONDITION_DEPTH_MAX {
            let message = format!("#ifdef nests deeper than {CONDITION_DEPTH_MAX}");
            return Err(Unplaced::new(SyntaxErrorKind::Limit, message));
        }
        self.0.push(Condition { is_taken, has_else: false, line });
        Ok(())
    }

    fn turn(&mut self) -> Result<(), Unplaced> {
        let open = self.0.last_mut().filter(|open| !open.has_else);
        let open = open.ok_or_else(|| bad_directive("this #else has no #ifdef"))?;
        open.is_taken = !open.is_taken;
        open.has_else = true;
        Ok(())
    }

    fn close(&mut self) -> Result<(), Unplaced> {
        self.0.pop().map(drop).ok_or_else(|| bad_directive("this #endif has no #ifdef"))
    }
}

/// A line of a file, to which an error can be tied.
struct Line<'a> {
    path: &'a str,
    number: u32,
    /// The file from the start of this line.
    rest: &'a str,
}

impl Line<'_> {
    fn place(&self) -> Place {
        let text = self.rest.lines().next().unwrap_or_default();
        Source::embedded(self.path, &[self.number], text.trim()).place(0)
    }

    fn error(&self, error: Unplaced) -> SyntaxError {
        SyntaxError { kind: error.kind, place: self.place(), message: error.message }
    }
}

impl Preprocessor<'_> {
    fn file(&mut self, path: &str, text: &str) -> Result<(), SyntaxError> {
        self.bytes += text.len();
        if self.bytes > self.bytes_max {
            let message = format!("the script is larger than {} MiB", self.bytes_max >> 20);
            return Err(SyntaxError::in_file(SyntaxErrorKind::Limit, path, message));
        }
        self.open_files.push(path.into());
        let file = self.output.add_file(path);
        let text = comments::strip(text);
        let mut conditions = Conditions::default();
        let mut expanded = String::new();
        let mut line = Line { path, number: 1, rest: &text };
        loop {
            let length = if line.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n').starts_with('#') {
                self.directive(&line, &mut conditions)?
            } else if conditions.are_taken() {
                expanded.clear();
                let result = self.macros.expand_line(line.rest, path, line.number, &mut expanded);
                let length = result.map_err(|error| line.error(error))?;
                self.output.push_lines(file, line.number, &expanded);
                length
            } else {
                line_length(line.rest)
            };
            let Some(rest) = line.rest.get(length + 1..) else { break };
            line.number += line.rest[..=length].matches('\n').count() as u32;
            line.rest = rest;
        }
        if let Some(open) = conditions.0.pop() {
            return Err(Line { path, number: open.line, rest: "#ifdef" }.error(bad_directive("this has no #endif")));
        }
        self.open_files.pop();
        Ok(())
    }

    /// Carries out the directive, and returns its length.
    fn directive(&mut self, line: &Line<'_>, conditions: &mut Conditions) -> Result<usize, SyntaxError> {
        let mut line_ends = line.rest.match_indices('\n').map(|(end, _)| end);
        let length = line_ends.find(|&end| !line.rest[..end].ends_with('\\')).unwrap_or(line.rest.len());
        let text = line.rest[..length].replace("\\\n", "");
        let text = text.trim()[1..].trim_start();
        let (name, operand) = text.split_at(word_length(text));
        let operand = operand.trim_start();
        let word = &operand[..word_length(operand)];
        let result = match name {
            "ifdef" => conditions.open(self.macros.is_defined(word), line.number),
            "ifndef" => conditions.open(!self.macros.is_defined(word), line.number),
            "else" => conditions.turn(),
            "endif" => conditions.close(),
            _ if !conditions.are_taken() => Ok(()),
            "define" => self.macros.define(operand),
            "undef" => {
                self.macros.undefine(word);
                Ok(())
            }
            "include" => return self.include(line, operand).map(|()| length),
            "if" => Err(Unplaced::new(SyntaxErrorKind::LaterSyntax, "#if is Arma 3 only: use #ifdef")),
            // It only renumbers the engine's messages. Ours keep the true lines.
            "line" => Ok(()),
            _ => Err(bad_directive(format!("#{name} is no directive"))),
        };
        result.map(|()| length).map_err(|error| line.error(error))
    }

    fn include(&mut self, line: &Line<'_>, operand: &str) -> Result<(), SyntaxError> {
        let name = quoted_path(operand).ok_or_else(|| line.error(bad_directive("#include needs a path in quotes")))?;
        self.includes += 1;
        if self.includes > INCLUDES_MAX || self.open_files.len() > INCLUDE_DEPTH_MAX {
            return Err(line.error(self.too_many_includes()));
        }
        if self.is_in_addon(name) {
            self.output.push_unread_include(UnreadInclude { path: name.into(), place: line.place() });
            return Ok(());
        }
        let missing = |message| line.error(Unplaced::new(SyntaxErrorKind::MissingInclude, message));
        let path = resolve(line.path, name).ok_or_else(|| missing(format!("{name} lies outside the mission")))?;
        let found = self.files.read(&path);
        let (path, text) = found.ok_or_else(|| missing(format!("the included file {path} does not exist")))?;
        self.file(&path, &text)
    }

    /// A leading backslash starts at the game's addons. Before the path of a mission's own file it is a slip.
    fn is_in_addon(&self, name: &str) -> bool {
        let Some(path) = name.strip_prefix('\\') else { return false };
        let is_game_data = path.split('\\').next().is_some_and(|folder| folder.eq_ignore_ascii_case(GAME_FOLDER));
        is_game_data || self.files.read(path).is_none()
    }

    /// A file may include itself behind an `#ifndef`, so a cycle shows only when a limit is reached.
    fn too_many_includes(&self) -> Unplaced {
        match self.open_files.split_last() {
            Some((path, earlier)) if earlier.contains(path) => {
                Unplaced::new(SyntaxErrorKind::IncludeCycle, format!("{path} includes itself"))
            }
            _ => {
                let message = format!("more than {INCLUDES_MAX} includes, or deeper than {INCLUDE_DEPTH_MAX}");
                Unplaced::new(SyntaxErrorKind::Limit, message)
            }
        }
    }
}

fn quoted_path(operand: &str) -> Option<&str> {
    let (path, _) = operand.strip_prefix(['"', '<', '\''])?.split_once(['"', '>', '\''])?;
    Some(path)
}

fn bad_directive(message: impl Into<String>) -> Unplaced {
    Unplaced::new(SyntaxErrorKind::BadDirective, message)
}

/// The path of an include from the mission's folder, unless it leaves the mission.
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
