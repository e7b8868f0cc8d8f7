//! The kinds of machine in a match, and the conditions that tell them apart.

use enumset::{EnumSet, EnumSetType};

#[derive(Debug, EnumSetType)]
pub enum Machine {
    /// A dedicated server.
    Server,
    /// A player's game.
    Client,
    Headless,
}

pub type Machines = EnumSet<Machine>;

/// The machines on which a condition can be true, and those on which it can be false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Truth {
    pub when_true: Machines,
    pub when_false: Machines,
}

impl Truth {
    pub const UNKNOWN: Truth = Truth { when_true: Machines::all(), when_false: Machines::all() };

    pub fn only_on(machines: Machines) -> Truth {
        Truth { when_true: machines, when_false: !machines }
    }

    pub fn of_command(name: &str) -> Option<Truth> {
        match name {
            "isServer" | "isDedicated" => Some(Truth::only_on(Machine::Server.into())),
            "hasInterface" => Some(Truth::only_on(Machine::Client.into())),
            _ => None,
        }
    }

    pub fn negated(self) -> Truth {
        Truth { when_true: self.when_false, when_false: self.when_true }
    }

    pub fn and(self, other: Truth) -> Truth {
        Truth { when_true: self.when_true & other.when_true, when_false: self.when_false | other.when_false }
    }

    pub fn or(self, other: Truth) -> Truth {
        self.negated().and(other.negated()).negated()
    }
}

/// Such as "the server and headless clients".
pub fn describe(machines: Machines) -> String {
    let name = |machine| match machine {
        Machine::Server => "the server",
        Machine::Client => "players' machines",
        Machine::Headless => "headless clients",
    };
    machines.iter().map(name).collect::<Vec<_>>().join(" and ")
}
