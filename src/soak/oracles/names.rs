//! What the text of the mission's scripts says about each global.

use smol_str::{SmolStr, StrExt};
use std::collections::BTreeSet;

use crate::engine::commands;
use crate::soak::Mission;
use crate::sqf::bytecode::BlockId;
use crate::sqf::{Role, Token};

/// A shorter one, such as a mission's tag, begins too many names.
const STEM_BYTES_MIN: usize = 6;

/// In lower case. Any word in a string may be a name that the string sets.
#[derive(Default)]
pub struct NameUses {
    /// Those that some script may set to more than false or nil.
    pub settable: BTreeSet<SmolStr>,
    pub read: BTreeSet<SmolStr>,
    /// How the names begin that `format` composes.
    stems: BTreeSet<SmolStr>,
    /// How the names start and end that scripts build with `format`.
    patterns: BTreeSet<(SmolStr, SmolStr)>,
}

impl NameUses {
    pub fn of(mission: &Mission) -> NameUses {
        let mut uses = NameUses::default();
        for compiled in mission.scripts().chain(mission.launch.init_fields().cloned()) {
            let tokens = compiled.tokens(BlockId::WHOLE_SCRIPT, &[], commands::can_run);
            (0..tokens.len()).for_each(|index| uses.add(&tokens, index));
        }
        uses
    }

    pub fn may_set(&self, name: &str) -> bool {
        let fits = |(start, end): &(SmolStr, SmolStr)| name.starts_with(start.as_str()) && name.ends_with(end.as_str());
        self.settable.contains(name) || self.patterns.iter().any(fits)
    }

    pub fn may_be_read(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        self.read.contains(name.as_str()) || self.stems.iter().any(|stem| name.starts_with(stem.as_str()))
    }

    /// Tokens are in the order of their running, so a value comes before its assignment or its command.
    fn add(&mut self, tokens: &[Token], index: usize) {
        let token = &tokens[index];
        if token.role == Role::Text
            && let Some((stem, _)) = token.text.split_once('%')
            && stem.len() >= STEM_BYTES_MIN
        {
            self.stems.insert(stem.to_ascii_lowercase_smolstr());
        }
        if token.name().is_none_or(|name| name.starts_with('_')) {
            return;
        }
        let previous = index.checked_sub(1).map_or("", |index| tokens[index].text.as_str());
        let is_next = |count: usize, commands: &[&str]| {
            tokens[index + 1..].iter().take(count).any(|it| commands.contains(&it.text.as_str()))
        };
        let is_read =
            token.role == Role::Variable || (token.role == Role::Text && is_next(2, &["isnil", "getvariable"]));
        let may_set = match token.role {
            Role::Assigned => !["false", "nil"].contains(&previous),
            Role::Text if is_next(1, &["false", "nil"]) && is_next(4, &["setvariable"]) => false,
            Role::Text => !is_next(1, &["isnil", "publicvariable"]) && !is_next(2, &["getvariable"]),
            // An array can be changed in place.
            _ => is_next(8, &["set", "resize"]),
        };
        if is_read {
            self.read.insert(token.text.to_ascii_lowercase_smolstr());
        }
        if may_set {
            self.patterns.extend(pattern_of(&token.text.to_ascii_lowercase()));
            let words = token.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            self.settable.extend(words.map(|word| word.to_ascii_lowercase_smolstr()));
        }
    }
}

/// The fixed start and end of a text such as `tag_%1_ready`. One with hardly any would fit every name.
fn pattern_of(text: &str) -> Option<(SmolStr, SmolStr)> {
    const FIXED_BYTES_MIN: usize = 6;
    let start = text.split_once('%')?.0;
    let end = text.rsplit_once('%')?.1.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "_%".contains(c));
    (is_name && start.len() + end.len() >= FIXED_BYTES_MIN).then(|| (start.into(), end.into()))
}
