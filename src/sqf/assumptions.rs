//! Rules of the engine that nobody has settled. Each has a default reading, and others by name.

use serde::{Deserialize, Serialize};
use std::fmt;
use strum::VariantArray;

macro_rules! assumptions {
    ($($variant:ident: $rule:literal = $reading:literal, $meaning:literal, $default:literal, $source:literal;)*) => {
        /// One departure from the default readings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
        pub enum Assumption {
            $($variant),*
        }

        impl Assumption {
            /// The disputed rule. Its readings exclude each other.
            pub fn rule(self) -> &'static str {
                match self {
                    $(Assumption::$variant => $rule),*
                }
            }

            pub fn reading(self) -> &'static str {
                match self {
                    $(Assumption::$variant => $reading),*
                }
            }

            /// What this reading says, what the default says, and who holds each.
            pub fn described(self) -> [&'static str; 3] {
                match self {
                    $(Assumption::$variant => [$meaning, $default, $source]),*
                }
            }
        }
    };
}

assumptions! {
    NilIsError: "nil" = "error",
        "a command given nil raises a type error",
        "it yields nil, and an `if` on nil runs neither branch",
        "default: the engine's 2001 ancestor; other: comments in Common_GroupGetBool.sqf";
    GroupHonoursDefault: "default" = "honoured",
        "a group honours the default of `getVariable`",
        "it gives nil for an unset variable",
        "default: Common_GroupGetBool.sqf; other: the community wiki";
    SwitchYieldsValue: "switch" = "value",
        "a `switch` with no match yields the switched value",
        "it yields true",
        "default: the community wiki; the one reported case is `switch (true)`, where both agree";
    CommaIsError: "comma" = "error",
        "`,;` is a parse error, so GetRespawnCamps does nothing at `f8a76de3`",
        "it is a separator and an empty statement",
        "default: the community wiki; other: a later comment in Common_GetRespawnCamps.sqf";
    ExitWithYieldsFalse: "exit" = "false",
        "an `exitWith` that is not taken yields false",
        "it yields nil",
        "default: what Client_FindVariableInNestedArray.sqf relies on; no source settles it";
    IndexRoundsDown: "edge" = "down",
        "an index ending in .5 rounds down, and `round` goes away from zero",
        "the index rounds to even, and `round` takes halves up",
        "default: the engine's ancestor and the VBS manual; other: the community wiki";
    NearFindsCorpses: "classes" = "corpses",
        "`nearEntities` returns the dead too",
        "it omits the dead and includes the rim",
        "default: the community wiki; other: a comment in server_town_camp.sqf";
    NearOmitsRim: "classes" = "open-rim",
        "`nearEntities` omits what lies exactly on the rim",
        "it omits the dead and includes the rim",
        "no source settles the rim";
    DeleteNeedsLocality: "remote" = "strict",
        "`deleteVehicle` needs locality too",
        "`deleteGroup` needs locality, `deleteVehicle` works from anywhere",
        "default: the community wiki; other: comments in server_groupsGC.sqf";
    DeleteWorksAnywhere: "remote" = "free",
        "neither deletion needs locality",
        "`deleteGroup` needs locality, `deleteVehicle` works from anywhere",
        "default: the community wiki, and the counters of a real server's log";
    JoinDeletesGroup: "join" = "deletes",
        "`join` deletes the group that it empties",
        "the emptied group stays",
        "default: the community wiki; other: a comment in Common_ChangeUnitGroup.sqf";
    ErrorEndsFunction: "error" = "function",
        "a type or index error ends just its function, whose caller gets nil",
        "it ends the whole call",
        "the mission's journal and server_town.sqf report each of the three";
    ErrorEndsStatement: "error" = "statement",
        "a type or index error ends just its statement",
        "it ends the whole call",
        "the mission's journal and server_town.sqf report each of the three";
    ParseLosesStatement: "parse" = "statement",
        "a parse error loses only its outermost statement",
        "the whole file does nothing",
        "default: the mission's linter; other: its notes on a failed start";
    NilUnbinds: "unbind" = "outermost",
        "assigning nil drops a local of a script's outermost scope",
        "the variable stays bound, holding nil",
        "default: the community wiki, and a real log's counters; other: the engine's ancestor and server_town.sqf";
    NumberIsFalse: "number-if" = "false",
        "`if` takes a number as false",
        "it is a type error",
        "default: the community wiki; other: the mission's notes";
    NumberIsTrue: "number-if" = "true",
        "`if` takes a number as true",
        "it is a type error",
        "default: the community wiki; other: the mission's notes";
    DeletionsAtOnce: "timing" = "at-once",
        "a deleted object is null at once",
        "a deleted group is null at once, an object after the next suspension",
        "default: the community wiki";
    DeletionsWait: "timing" = "deferred",
        "a deleted group is null only after the next suspension too",
        "a deleted group is null at once, an object after the next suspension",
        "default: the community wiki";
    FewerCommands: "commands" = "fewer",
        "`systemChat`, `ctrlSetTooltip`, `rankId` and `eyeDirection` do not exist",
        "they exist, and `sqf check` warns of them",
        "the community wiki has the first three, the mission's linter rejects them, and the mission uses the last";
}

impl Assumption {
    /// The readings that the two models heed. The rest concern the interpreter alone.
    pub const MODELLED: &[Assumption] = Assumption::VARIANTS.split_at(Assumption::ErrorEndsFunction as usize).0;
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.rule(), self.reading())
    }
}

impl std::str::FromStr for Assumption {
    type Err = String;

    fn from_str(text: &str) -> Result<Assumption, String> {
        let known = || Assumption::VARIANTS.iter().copied();
        known().find(|assumption| assumption.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = known().map(|assumption| assumption.to_string()).collect();
            format!("{text:?} is no engine assumption; there are: {}", names.join(", "))
        })
    }
}

/// The readings in force; empty means every default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Assumptions(u32);

impl Assumptions {
    pub fn has(self, assumption: Assumption) -> bool {
        self.0 & (1 << assumption as u32) != 0
    }

    pub fn is_default(&self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Assumption> {
        Assumption::VARIANTS.iter().copied().filter(move |&assumption| self.has(assumption))
    }

    /// Adds a reading, in place of any other reading of the same rule.
    pub fn with(self, added: Assumption) -> Assumptions {
        let rivals = self.iter().filter(|held| held.rule() == added.rule());
        Assumptions(rivals.fold(self, Assumptions::without).0 | 1 << added as u32)
    }

    pub fn without(self, dropped: Assumption) -> Assumptions {
        Assumptions(self.0 & !(1 << dropped as u32))
    }

    /// Only the readings that change how a file parses.
    pub fn of_syntax(self) -> Assumptions {
        self.iter()
            .filter(|it| {
                matches!(it, Assumption::CommaIsError | Assumption::ParseLosesStatement | Assumption::FewerCommands)
            })
            .collect()
    }

    /// The readings that are not in force, and that change how code runs and not how it parses.
    pub fn alternatives(self) -> impl Iterator<Item = Assumption> {
        let is_other = move |&it: &Assumption| !self.has(it) && self.with(it).of_syntax() == self.of_syntax();
        Assumption::VARIANTS.iter().copied().filter(is_other)
    }

    /// `round`.
    pub fn round(self, number: f32) -> f32 {
        if self.has(Assumption::IndexRoundsDown) {
            libm::roundf(number)
        } else {
            libm::floor(f64::from(number) + 0.5) as f32
        }
    }

    /// The element that `select` and `set` mean by a number.
    pub fn index(self, number: f32) -> i64 {
        if number as i32 as f32 == number {
            number as i64
        } else if self.has(Assumption::IndexRoundsDown) {
            libm::ceil(f64::from(number) - 0.5) as i64
        } else {
            libm::rintf(number) as i64
        }
    }
}

impl FromIterator<Assumption> for Assumptions {
    fn from_iter<I: IntoIterator<Item = Assumption>>(readings: I) -> Assumptions {
        readings.into_iter().fold(Assumptions::default(), Assumptions::with)
    }
}

impl TryFrom<Vec<String>> for Assumptions {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Assumptions, String> {
        names.iter().map(|name| name.parse::<Assumption>()).collect()
    }
}

impl From<Assumptions> for Vec<String> {
    fn from(assumptions: Assumptions) -> Vec<String> {
        assumptions.iter().map(|assumption| assumption.to_string()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_assumption() {
        let manual = include_str!("../../docs/assumptions.md");
        let row = |assumption: &Assumption| format!("| `{assumption}` | {} |", assumption.described().join(" | "));
        let missing: Vec<String> = Assumption::VARIANTS.iter().map(row).filter(|row| !manual.contains(row)).collect();
        assert!(missing.is_empty(), "docs/assumptions.md lacks:\n{}", missing.join("\n"));
    }
}
