//! What each code of a finding means.

use strum::{EnumMessage, IntoEnumIterator};

use super::RULES;
use crate::sqf::syntax::SyntaxErrorKind;

/// The code of a note that names what was passed over.
pub const NOT_READ: &str = "not-read";
/// What reading a mission's files finds, beside errors of syntax.
const FILE_CODES: [(&str, &str); 3] = [
    ("defined-twice", "A config class has two entries of one name, and the game refuses the mission."),
    ("wrong-item-count", "A list in `mission.sqm` says that it has more or fewer items than it has."),
    (NOT_READ, "A file was not read, such as an SQS script or an include of the game's. It never fails."),
];

/// What running the scripts finds, in the boot and in `soak`, beside the codes that the rules have too.
const RUN_CODES: [(&str, &str); 23] = [
    ("undefined-variable", "A scheduled script read a variable that had no value."),
    ("booleans-compared", "`==` or `!=` was given two Booleans, which only Arma 3 allows."),
    ("zero-divisor", "A script divided by zero."),
    ("index-out-of-range", "A script used an index that lies outside its array."),
    ("syntax-error", "Code that was compiled at run time does not parse."),
    ("missing-script", "A script that was to be run or compiled does not exist."),
    ("endless-wait", "A `waitUntil` still waits, for a variable that no script gives it."),
    ("loop-died", "A loop that should last the whole match has ended."),
    ("remote-object", "A command that needs a local object was given one of another machine."),
    ("unsent-variable", "A variable was read where it is unset, while another machine has set it and not sent it."),
    ("dropped-message", "Every message of one kind was lost or thrown away."),
    ("mission-alarm", "The mission wrote one of its own alarms to the log."),
    ("group-leak", "The groups that one place makes keep growing in number."),
    ("object-leak", "The objects that one place makes keep growing in number."),
    ("script-leak", "The scripts that one place starts keep growing in number."),
    ("handler-leak", "The event handlers that one place adds keep growing in number."),
    ("unreadable-map", "`mission.sqm` cannot be read."),
    ("nothing-to-run", "The mission has no init script or init field."),
    ("not-run", "A part of the mission is not simulated, so what it does is unknown."),
    ("unread-log", "A simulated log could not be put to the checks of `replay`."),
    ("unknown-command", "A command cannot be simulated, so what depends on it is unknown."),
    ("unknown-class", "A class is not known, so what depends on it is unknown. `--config` supplies classes."),
    ("over-budget", "A script passed a limit on work or memory."),
];

#[derive(Clone, serde::Serialize)]
pub struct Explained {
    pub code: &'static str,
    pub summary: &'static str,
    /// Only the rules have one.
    #[serde(flatten)]
    pub rule: Option<Reasoning>,
}

#[derive(Clone, serde::Serialize)]
pub struct Reasoning {
    pub reason: &'static str,
    pub example: &'static str,
    pub better: &'static str,
}

/// The rules, and then what reading and running a mission find.
pub fn explained() -> Vec<Explained> {
    let rules = RULES.iter().map(|rule| Explained {
        code: rule.code,
        summary: rule.summary,
        rule: Some(Reasoning { reason: rule.reason, example: rule.example, better: rule.better }),
    });
    let syntax = SyntaxErrorKind::iter().map(|kind| Explained {
        code: kind.code(),
        summary: kind.get_documentation().unwrap_or_default(),
        rule: None,
    });
    let others = FILE_CODES.into_iter().chain(RUN_CODES).map(|(code, summary)| Explained { code, summary, rule: None });
    rules.chain(syntax).chain(others).collect()
}
