//! The engine's commands, in tables by family. A row is a name, typed operands, and an expression.
//!
//! A command is never given nil: the machine deals with that first. One that is in no table is unknown.

use foldhash::HashMap;
use smol_str::StrExt;
use std::sync::LazyLock;

use super::vm::{Halt, Value, Vm};

macro_rules! commands {
    ($($($name:literal)|+ ($($operands:tt)*) => $body:expr;)*) => {
        pub const TABLE: &[(&[&str], super::Command)] = &[$((&[$($name),+], commands!(@row ($($operands)*) $body))),*];
    };
    (@row ($vm:pat_param) $body:expr) => {
        super::Command::Nular(|$vm| Ok(super::Value::from($body)))
    };
    (@row ($vm:pat_param, $right:tt: $type:ty) $body:expr) => {
        super::Command::Unary(<$type as super::Operand>::SORT, |$vm, right| {
            let $right = <$type as super::Operand>::read(right)?;
            Ok(super::Value::from($body))
        })
    };
    (@row ($vm:pat_param, $left:tt: $left_type:ty, $right:tt: $right_type:ty) $body:expr) => {
        super::Command::Binary([<$left_type as super::Operand>::SORT, <$right_type as super::Operand>::SORT], |$vm, left, right| {
            let ($left, $right) = (<$left_type as super::Operand>::read(left)?, <$right_type as super::Operand>::read(right)?);
            Ok(super::Value::from($body))
        })
    };
}

mod acts;
mod arrays;
mod comparison;
mod config;
mod control;
mod gear;
mod groups;
mod network;
mod numbers;
mod objects;
mod operand;
mod placement;
mod readings;
mod screen;
mod seats;
mod stored;
mod system;
mod text;

pub use arrays::set as set_element;
pub use control::SKIPPED_SCRIPT;
use operand::Operand;
pub use operand::Sort;

pub type Nular = fn(&mut Vm) -> Result<Value, Halt>;
pub type Unary = fn(&mut Vm, Value) -> Result<Value, Halt>;
pub type Binary = fn(&mut Vm, Value, Value) -> Result<Value, Halt>;

#[derive(Clone, Copy)]
pub enum Command {
    Nular(Nular),
    Unary(Option<Sort>, Unary),
    Binary([Option<Sort>; 2], Binary),
}

/// What commands keep for the length of one run, beside the world.
#[derive(Default)]
pub struct Scratch {
    shared: stored::Shared,
    gear: gear::Gear,
    network: network::Network,
    /// Each marker's name and text.
    pub marker_texts: Vec<(String, String)>,
}

const FAMILIES: &[&[(&[&str], Command)]] = &[
    acts::TABLE,
    arrays::TABLE,
    comparison::TABLE,
    config::TABLE,
    control::TABLE,
    gear::TABLE,
    groups::TABLE,
    network::TABLE,
    numbers::TABLE,
    objects::TABLE,
    placement::TABLE,
    readings::TABLE,
    screen::TABLE,
    seats::TABLE,
    stored::TABLE,
    system::TABLE,
    text::TABLE,
];

fn rows() -> impl Iterator<Item = (&'static str, Command)> {
    FAMILIES.iter().copied().flatten().flat_map(|&(names, command)| names.iter().map(move |&name| (name, command)))
}

static BY_NAME: LazyLock<HashMap<String, Vec<Command>>> = LazyLock::new(|| {
    let mut commands = HashMap::<String, Vec<Command>>::default();
    rows().for_each(|(name, command)| commands.entry(name.to_ascii_lowercase()).or_default().push(command));
    commands
});

fn forms(name: &str) -> impl Iterator<Item = Command> {
    BY_NAME.get(name.to_ascii_lowercase_smolstr().as_str()).into_iter().flatten().copied()
}

pub fn nular(name: &str) -> Option<Nular> {
    forms(name).find_map(|form| if let Command::Nular(run) = form { Some(run) } else { None })
}

pub fn unary(name: &str) -> Option<Unary> {
    forms(name).find_map(|form| if let Command::Unary(_, run) = form { Some(run) } else { None })
}

pub fn binary(name: &str) -> Option<Binary> {
    forms(name).find_map(|form| if let Command::Binary(_, run) = form { Some(run) } else { None })
}

/// What the form with that many operands asks of each, left to right.
pub fn operand_sorts(name: &str, operands: usize) -> Option<Vec<Option<Sort>>> {
    let sorts = |form| match form {
        Command::Nular(_) => Vec::new(),
        Command::Unary(sort, _) => vec![sort],
        Command::Binary(sorts, _) => sorts.to_vec(),
    };
    forms(name).map(sorts).find(|sorts| sorts.len() == operands)
}

/// Whether the command passes its left operand on without looking at it.
pub fn takes_nil(name: &str) -> bool {
    ["call", "spawn", "execVM"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn sorted(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut names: Vec<&str> = names.filter(|name| name.starts_with(char::is_alphabetic)).collect();
    names.sort_by_key(|name| name.to_ascii_lowercase());
    names.dedup();
    names
}

/// The named commands that can be run.
pub fn runnable() -> Vec<&'static str> {
    sorted(rows().map(|(name, _)| name))
}

/// Those of them that only act on something the world does not hold, and so are just recorded.
pub fn acts_only() -> Vec<&'static str> {
    sorted(acts::TABLE.iter().flat_map(|(names, _)| names.iter().copied()))
}

impl Vm {
    pub fn marker_texts(&self) -> &[(String, String)] {
        &self.scratch.marker_texts
    }
}

#[cfg(test)]
#[test]
fn every_row_is_a_command_of_the_engine_and_has_one_body() {
    use super::signatures::{self, Arity};
    for (name, command) in rows().filter(|(name, _)| name.starts_with(char::is_alphabetic)) {
        let arity = |command| match command {
            Command::Nular(_) => Arity::Nular,
            Command::Unary(..) => Arity::Unary,
            Command::Binary(..) => Arity::Binary,
        };
        assert!(signatures::arities(name).contains(arity(command)), "{name}");
        assert_eq!(forms(name).filter(|&form| arity(form) == arity(command)).count(), 1, "{name}");
    }
}
