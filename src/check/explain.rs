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

#[derive(Clone, serde::Serialize)]
pub struct Explained {
    pub code: &'static str,
    pub summary: &'static str,
    /// The errors of syntax have none.
    #[serde(flatten)]
    pub rule: Option<Reasoning>,
}

#[derive(Clone, serde::Serialize)]
pub struct Reasoning {
    pub reason: &'static str,
    pub example: &'static str,
    pub better: &'static str,
}

/// The rules, and then the errors of syntax.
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
    let files = FILE_CODES.map(|(code, summary)| Explained { code, summary, rule: None });
    rules.chain(syntax).chain(files).collect()
}
