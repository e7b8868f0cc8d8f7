//! Reads the two data files, each on first use.

use enumset::EnumSet;
use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};
use std::sync::LazyLock;

use super::{Arity, LaterCommand, Signature, Type, Types};

pub struct Command {
    /// In order of arity.
    pub forms: &'static [Signature],
    pub arities: EnumSet<Arity>,
}

pub static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    let rows = data_lines(include_str!("commands.txt"));
    rows.map(|row| parse_row(row).unwrap_or_else(|| panic!("commands.txt has a bad row: {row}"))).collect()
});

static COMMANDS: LazyLock<HashMap<SmolStr, Command>> = LazyLock::new(|| {
    let mut commands = HashMap::default();
    commands.reserve(SIGNATURES.len());
    for forms in SIGNATURES.chunk_by(|a, b| a.name == b.name) {
        let arities = forms.iter().map(|form| form.arity).collect();
        commands.insert(forms[0].name.to_ascii_lowercase_smolstr(), Command { forms, arities });
    }
    commands
});

static LATER_COMMANDS: LazyLock<HashMap<SmolStr, LaterCommand>> = LazyLock::new(|| {
    let mut commands = HashMap::default();
    let mut section = LaterCommand::WithoutOperands;
    for word in data_lines(include_str!("later.txt")).flat_map(str::split_ascii_whitespace) {
        match word {
            "[without-operands]" => section = LaterCommand::WithoutOperands,
            "[with-operands]" => section = LaterCommand::WithOperands,
            name => _ = commands.entry(name.to_ascii_lowercase_smolstr()).or_insert(section),
        }
    }
    commands
});

pub fn command(name: &str) -> Option<&'static Command> {
    COMMANDS.get(&name.to_ascii_lowercase_smolstr())
}

pub fn later_command(name: &str) -> Option<LaterCommand> {
    LATER_COMMANDS.get(&name.to_ascii_lowercase_smolstr()).copied()
}

fn data_lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn parse_row(row: &'static str) -> Option<Signature> {
    let mut columns = row.split_ascii_whitespace();
    let name = columns.next()?;
    let left = parse_types(columns.next()?)?;
    let right = parse_types(columns.next()?)?;
    let result = parse_types(columns.next()?)?;
    let arguments = columns.next()?.parse().ok()?;
    let effect = columns.next()?.parse().ok()?;
    let arity = match (left.is_empty(), right.is_empty()) {
        (true, true) => Arity::Nular,
        (true, false) => Arity::Unary,
        (false, _) => Arity::Binary,
    };
    Some(Signature { name, arity, left, right, result, arguments, effect })
}

fn parse_types(column: &str) -> Option<Types> {
    match column {
        "-" => Some(Types::empty()),
        "Any" => Some(Types::all()),
        _ => column.split('|').map(|name| name.parse::<Type>().ok()).collect(),
    }
}
