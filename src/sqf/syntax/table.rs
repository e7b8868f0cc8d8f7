//! Which words are commands. `if` and `then` are commands like any other, so the parser needs this.

use enumset::{EnumSet, EnumSetType};
use foldhash::HashMap;
use std::sync::LazyLock;

use crate::sqf::{Assumption, Assumptions};

/// The wiki and the mission's makers disagree on whether this engine has them.
pub const DISPUTED: [&str; 4] = ["systemchat", "ctrlsettooltip", "rankid", "eyedirection"];

#[derive(Debug, EnumSetType, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Arity {
    Nular,
    Unary,
    Binary,
    /// A command of a later engine. Here the name is free for a variable.
    LaterNular,
    Later,
}

static TABLE: LazyLock<HashMap<&str, EnumSet<Arity>>> = LazyLock::new(|| {
    let (mut table, mut section) = (HashMap::<&str, EnumSet<Arity>>::default(), EnumSet::empty());
    for word in
        include_str!("commands.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
    {
        match word.strip_prefix('[') {
            Some(heading) => section = heading.trim_end_matches(']').parse::<Arity>().into_iter().collect(),
            None => *table.entry(word).or_default() |= section,
        }
    }
    table
});

/// The name must be in lower case.
pub fn arities(name: &str, engine: Assumptions) -> EnumSet<Arity> {
    if engine.has(Assumption::FewerCommands) && DISPUTED.contains(&name) {
        return Arity::Later.into();
    }
    TABLE.get(name).copied().unwrap_or_default()
}

#[cfg(test)]
pub fn has_command(name: &str, arity: Arity) -> bool {
    arities(&name.to_ascii_lowercase(), Assumptions::default()).contains(arity)
}
