//! Rules of the engine that nobody has settled. Each has a default reading, and others by name.

use serde::{Deserialize, Serialize};
use std::fmt;
use strum::VariantArray;

macro_rules! assumptions {
    ($($variant:ident: $rule:literal = $reading:literal, $meaning:literal, $default:literal;)*) => {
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

            /// What this reading says, and what the default says. The manual has who holds each.
            pub fn described(self) -> [&'static str; 2] {
                match self {
                    $(Assumption::$variant => [$meaning, $default]),*
                }
            }
        }
    };
}

assumptions! {
    NilIsError: "nil" = "error",
        "a command given nil raises a type error",
        "it yields nil, and an `if` on nil runs neither branch";
    GroupHonoursDefault: "default" = "honoured",
        "a group honours the default of `getVariable`",
        "it gives nil for an unset variable";
    SwitchYieldsValue: "switch" = "value",
        "a `switch` with no match yields the switched value",
        "it yields true";
    CommaIsError: "comma" = "error",
        "`,;` is a parse error",
        "it is a separator and an empty statement";
    ExitWithYieldsFalse: "exit" = "false",
        "an `exitWith` that is not taken yields false",
        "it yields nil";
    IndexRoundsDown: "edge" = "down",
        "an index ending in .5 rounds down, and `round` goes away from zero",
        "the index rounds to even, and `round` takes halves up";
    NearFindsCorpses: "classes" = "corpses",
        "`nearEntities` returns the dead too",
        "it omits the dead and includes the rim";
    NearOmitsRim: "classes" = "open-rim",
        "`nearEntities` omits what lies exactly on the rim",
        "it omits the dead and includes the rim";
    DeleteNeedsLocality: "remote" = "strict",
        "`deleteVehicle` needs locality too",
        "`deleteGroup` needs locality, `deleteVehicle` works from anywhere";
    DeleteWorksAnywhere: "remote" = "free",
        "neither deletion needs locality",
        "`deleteGroup` needs locality, `deleteVehicle` works from anywhere";
    JoinDeletesGroup: "join" = "deletes",
        "`join` deletes the group that it empties",
        "the emptied group stays";
    ErrorEndsFunction: "error" = "function",
        "a type or index error ends just its function, whose caller gets nil",
        "it ends the whole call";
    ErrorEndsStatement: "error" = "statement",
        "a type or index error ends just its statement",
        "it ends the whole call";
    ParseLosesStatement: "parse" = "statement",
        "a parse error loses only its outermost statement",
        "the whole file does nothing";
    NilUnbinds: "unbind" = "outermost",
        "assigning nil drops a local of a script's outermost scope",
        "the variable stays bound, holding nil";
    NumberIsFalse: "number-if" = "false",
        "`if` takes a number as false",
        "it is a type error";
    NumberIsTrue: "number-if" = "true",
        "`if` takes a number as true",
        "it is a type error";
    DeletionsAtOnce: "timing" = "at-once",
        "a deleted object is null at once",
        "a deleted group is null at once, an object after the next suspension";
    DeletionsWait: "timing" = "deferred",
        "a deleted group is null only after the next suspension too",
        "a deleted group is null at once, an object after the next suspension";
    FewerCommands: "commands" = "fewer",
        "`systemChat`, `ctrlSetTooltip`, `rankId` and `eyeDirection` do not exist",
        "they exist, and `sqf check` warns of them";
    GroupIgnoresDefault: "default" = "ignored",
        "in a whole match too, a group gives nil for an unset variable",
        "a whole match takes `default=honoured`";
}

impl Assumption {
    /// The readings that the two models heed. The rest concern the interpreter alone.
    pub const MODELLED: &[Assumption] = Assumption::VARIANTS.split_at(Assumption::ErrorEndsFunction as usize).0;

    /// The readings that differ from the defaults of a single call.
    pub fn departures() -> impl Iterator<Item = Assumption> {
        Assumption::VARIANTS.iter().copied().filter(|&assumption| assumption != Assumption::GroupIgnoresDefault)
    }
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
        Assumption::departures().filter(is_other)
    }

    /// These, laid over what a real server's log settles: its commanders test `x && {group getVariable [unset, false]}`
    /// for 25 minutes without an error. The models and their stored results keep the other reading.
    pub fn for_whole_match(self) -> Assumptions {
        [Assumption::GroupHonoursDefault].into_iter().chain(self.iter()).collect()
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
    #[inline]
    pub fn index(self, number: f32) -> i64 {
        if let Some(whole) = super::number::whole(number) {
            whole.into()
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
