//! What the engine itself logs, other than script errors: scripts that never ran, crashes, and which program it is.

use serde::Serialize;

use super::ScriptError;

pub const WARNING: &str = "Warning Message:";
/// The engine stops after such a line.
pub const FATAL: &str = "ErrorMessage:";
const CRASH: &str = "Exception code:";
const HEADER: &str = "== ";
const HEADLESS_FLAG: &str = "-client";
const GAME_PROGRAMS: [&str; 3] = ["arma2oa.exe", "arma2oa_be.exe", "arma2.exe"];
const SCRIPT_EXTENSIONS: [&str; 3] = [".sqf", ".sqs", ".fsm"];
/// The words before a file's name and after it, and what they mean.
const LOAD_FAILURES: [(&str, &str, &str); 4] = [
    ("Script ", " not found", "Script not found"),
    ("Include file ", " not found", "Include file not found"),
    ("Cannot include file ", "", "Include file not found"),
    ("Preprocessor failed on file ", " - error", "Preprocessor failed"),
];

/// The machine that wrote a log. A later one says more than an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    #[default]
    #[strum(to_string = "server")]
    Server,
    /// A player's, or a headless one whose log does not say so.
    #[strum(to_string = "client")]
    Client,
    #[strum(to_string = "headless client")]
    Headless,
}

#[derive(Debug, PartialEq)]
pub enum EngineMessage<'a> {
    /// A file could not be loaded, so its code never ran.
    LoadFailure(ScriptError),
    /// With the exception's code and address.
    Crash(&'a str),
    /// The engine gave up, for a cause that is no script.
    Stop(&'a str),
    /// The header that follows is not a dedicated server's.
    Program(Host),
}

/// Rules out nearly every other line at the cost of a few bytes.
#[inline]
pub(super) fn may_start_message(line: &[u8]) -> bool {
    matches!(
        line,
        [b'W', b'a', b'r', b'n', b'i', b'n', b'g', b' ', b'M', ..]
            | [b'E', b'r', b'r', b'o', b'r', b'M', ..]
            | [b'E', b'x', b'c', ..]
            | [b'S', b'c', b'r', ..]
            | [b'I', b'n', b'c', ..]
            | [b'P', b'r', b'e', b'p', ..]
            | [b'C', b'a', b'n', b'n', b'o', b't', b' ', b'i', ..]
            | [b'=', b'=', b' ', ..]
    )
}

/// A third of a real log's lines are warnings about addons. This rules out nearly all of them in one scan: those that name
/// no script or config of a mission, and have no further line run into them.
#[inline]
pub(super) fn is_harmless_warning(line: &[u8]) -> bool {
    let Some(text) = line.strip_prefix(WARNING.as_bytes()) else { return false };
    let may_be_known =
        matches!(text, [_, b'S', b'c', ..] | [_, b'I' | b'P' | b'F', ..] | [_, b'C', b'a', b'n', _, _, _, _, b'i', ..]);
    let is_plain_dot = |at: usize| text[at] == b'.' && !has_script_extension(&text[at..]);
    text.first() == Some(&b' ') && !may_be_known && memchr::memchr3_iter(b'.', b'"', b'\r', text).all(is_plain_dot)
}

/// Takes a name from its dot on.
#[inline]
fn has_script_extension(text: &[u8]) -> bool {
    let [b'.', b's' | b'S' | b'f' | b'F', _, _, rest @ ..] = text else { return false };
    let is_script = SCRIPT_EXTENSIONS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(&text[..4]));
    is_script && rest.first().is_none_or(|byte| !byte.is_ascii_alphanumeric())
}

pub(super) fn read(line: &str) -> Option<EngineMessage<'_>> {
    if !may_start_message(line.as_bytes()) {
        return None;
    }
    if let Some(command_line) = line.strip_prefix(HEADER) {
        return program(command_line).map(EngineMessage::Program);
    }
    if let Some(exception) = line.strip_prefix(CRASH) {
        return Some(EngineMessage::Crash(exception.trim()));
    }
    if let Some(text) = line.strip_prefix(FATAL).map(str::trim) {
        let failure = known_failure(text).or_else(|| config_error(text)).or_else(|| about_a_script(text));
        return Some(failure.map_or(EngineMessage::Stop(text), EngineMessage::LoadFailure));
    }
    let failure = if let Some(text) = line.strip_prefix(WARNING).map(str::trim) {
        let syntax_error = || config_error(text).filter(|error| error.message.contains("encountered instead of"));
        known_failure(text).or_else(syntax_error).or_else(|| about_a_script(text))
    } else {
        known_failure(line)
    };
    failure.map(EngineMessage::LoadFailure)
}

/// The line as it is kept. A command line can hold the server's password, so only what it shows is kept.
pub(super) fn kept_text(line: &str) -> Option<String> {
    Some(match read(line)? {
        EngineMessage::Program(Host::Headless) => format!("{HEADER}{HEADLESS_FLAG}"),
        EngineMessage::Program(_) => format!("{HEADER}{}", GAME_PROGRAMS[0]),
        EngineMessage::LoadFailure(_) | EngineMessage::Crash(_) | EngineMessage::Stop(_) => line.into(),
    })
}

fn program(command_line: &str) -> Option<Host> {
    let command_line = command_line.to_lowercase();
    if command_line.split([' ', '"']).any(|word| word == HEADLESS_FLAG) {
        return Some(Host::Headless);
    }
    let is_game = GAME_PROGRAMS.iter().any(|program| command_line.contains(program));
    is_game.then_some(Host::Client)
}

fn failure(file: &str, line: Option<u32>, message: &str) -> ScriptError {
    let file = Some(file.trim().trim_matches('\'').to_owned());
    ScriptError { message: message.into(), file, line, ..ScriptError::default() }
}

fn known_failure(text: &str) -> Option<ScriptError> {
    LOAD_FAILURES.iter().find_map(|(before, after, meaning)| {
        let (file, _) = text.strip_prefix(before)?.rsplit_once(after)?;
        Some(failure(file, None, meaning))
    })
}

/// `File PATH, line N: CAUSE`, of a `description.ext` or a `mission.sqm`.
fn config_error(text: &str) -> Option<ScriptError> {
    let (file, rest) = text.strip_prefix("File ")?.split_once(", line ")?;
    let (line, cause) = rest.split_once(':')?;
    Some(failure(file, line.parse().ok(), cause.trim()))
}

/// A server in another language words its warnings otherwise, but still names the file.
fn about_a_script(text: &str) -> Option<ScriptError> {
    let dot = memchr::memchr_iter(b'.', text.as_bytes()).find(|&dot| has_script_extension(&text.as_bytes()[dot..]))?;
    let file = text[..dot + 4].rsplit([' ', '\'', '"']).next()?;
    Some(failure(file, None, text))
}
