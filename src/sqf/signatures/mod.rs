//! The commands of Arma 2 OA 1.64: their operands, results and locality.
//!
//! The parser needs this table too, since `if` and `then` are commands like any other.

mod table;
mod types;

pub use types::{Type, Types};

use enumset::{EnumSet, EnumSetType};

/// The wiki and the mission's makers disagree on whether this engine has them.
const DISPUTED: [&str; 4] = ["systemChat", "ctrlSetTooltip", "rankId", "eyeDirection"];

#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType)]
pub enum Arity {
    Nular,
    Unary,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Locality {
    #[strum(to_string = "unspecified", serialize = "-")]
    Unspecified,
    Local,
    Global,
    /// As an effect: the command works only on the server.
    Server,
}

/// One form of a command. A unary command has only a right operand.
#[derive(Debug, PartialEq, Eq)]
pub struct Signature {
    /// In its usual spelling.
    pub name: &'static str,
    pub arity: Arity,
    pub left: Types,
    pub right: Types,
    pub result: Types,
    /// Whether the objects and groups that it is given must be local to the machine.
    pub arguments: Locality,
    /// Whether other machines see its effect.
    pub effect: Locality,
}

/// A command that only later engines have. In this one its name is free for a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaterCommand {
    /// It parses here, as a variable that nothing sets.
    WithoutOperands,
    /// Using it is a syntax error here.
    WithOperands,
}

/// Every form of every command, in order of name.
pub fn all() -> &'static [Signature] {
    &table::SIGNATURES
}

/// The forms of a command with that many operands. The name may be in any case.
pub fn forms(name: &str, arity: Arity) -> &'static [Signature] {
    let Some(command) = table::command(name) else { return &[] };
    let start = command.forms.partition_point(|form| form.arity < arity);
    let end = command.forms.partition_point(|form| form.arity <= arity);
    &command.forms[start..end]
}

/// Empty if the name is no command.
pub fn arities(name: &str) -> EnumSet<Arity> {
    table::command(name).map(|command| command.arities).unwrap_or_default()
}

/// What the name is in later engines, if it is a command only there.
pub fn later_command(name: &str) -> Option<LaterCommand> {
    table::later_command(name)
}

/// Whether sources differ on this engine having the command. The table includes it.
pub fn is_disputed(name: &str) -> bool {
    DISPUTED.iter().any(|disputed| disputed.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(name: &str, left: Type, right: Type) -> bool {
        forms(name, Arity::Binary).iter().any(|form| form.left.contains(left) && form.right.contains(right))
    }

    #[test]
    fn the_table_is_sorted_and_shares_no_name_with_later_engines() {
        assert!(all().is_sorted_by_key(|form| (form.name.to_ascii_lowercase(), form.arity)));
        for form in all() {
            assert!(forms(&form.name.to_ascii_uppercase(), form.arity).contains(form), "{}", form.name);
            assert_eq!(later_command(form.name), None, "{}", form.name);
        }
        assert_eq!(later_command("PUSHBACK"), Some(LaterCommand::WithOperands));
        assert_eq!(later_command("allPlayers"), Some(LaterCommand::WithoutOperands));
    }

    #[test]
    fn forms_that_came_with_arma_3_are_absent() {
        assert!(accepts("select", Type::Array, Type::Bool));
        assert!(!accepts("select", Type::Array, Type::Array));
        assert!(!accepts("==", Type::Bool, Type::Bool));
        assert!(!accepts("==", Type::Number, Type::String));
        assert!(!accepts("in", Type::String, Type::String));
        for (name, operand) in [("local", Type::Group), ("count", Type::String), ("isNull", Type::Script)] {
            assert!(forms(name, Arity::Unary).iter().all(|form| !form.right.contains(operand)), "{name}");
        }
        assert!(forms("breakOut", Arity::Binary).is_empty());
    }
}
