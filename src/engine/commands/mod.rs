//! The commands, in tables by family. Each has one row: its signature, which gives types and locality, is joined here
//! to its fidelity and to what it does.

/// A row is a fidelity, the names, typed operands, and an expression.
///
/// A row that runs often, and takes several types, is quicker with each operand as `&Value` than as `Value`.
macro_rules! commands {
    ($($fidelity:ident $($name:literal)|+ ($($operands:tt)*) => $body:expr;)*) => {
        pub(super) const TABLE: &[(&[&str], super::Row)] =
            &[$((&[$($name),+], commands!(@row super::Fidelity::$fidelity, ($($operands)*) $body))),*];
    };
    (@row $fidelity:expr, ($engine:pat_param) $body:expr) => {
        super::Row::new($fidelity, [None, None], super::Body::Nular(|engine| {
            super::calling::nular(engine, |$engine| Ok(crate::sqf::Value::from($body)))
        }))
    };
    (@row $fidelity:expr, ($engine:pat_param, $right:tt: &Value) $body:expr) => {
        super::Row::new($fidelity, [None, None], super::Body::Unary(|engine, input| {
            super::calling::unary_on_any(engine, input, |$engine, $right| Ok(crate::sqf::Value::from($body)))
        }))
    };
    (@row $fidelity:expr, ($engine:pat_param, $left:tt: &Value, $right:tt: &Value) $body:expr) => {
        super::Row::new($fidelity, [None, None], super::Body::Binary(|engine, inputs| {
            super::calling::binary_on_any(engine, inputs, |$engine, $left, $right| Ok($body))
        }))
    };
    (@row $fidelity:expr, ($engine:pat_param, $right:tt: $type:ty) $body:expr) => {
        super::Row::new($fidelity, [None, <$type as super::Operand>::USUAL], super::Body::Unary(|engine, input| {
            super::calling::unary(engine, input, |$engine, $right: $type| Ok(crate::sqf::Value::from($body)))
        }))
    };
    (@row $fidelity:expr, ($engine:pat_param, $left:tt: $left_type:ty, $right:tt: $right_type:ty) $body:expr) => {
        super::Row::new(
            $fidelity,
            [<$left_type as super::Operand>::USUAL, <$right_type as super::Operand>::USUAL],
            super::Body::Binary(|engine, inputs| {
                super::calling::binary(engine, inputs, |$engine, $left: $left_type, $right: $right_type| {
                    Ok(crate::sqf::Value::from($body))
                })
            }),
        )
    };
}

mod arrays;
mod calling;
mod comparison;
mod config;
mod control;
mod controls;
mod dispatch;
mod displays;
mod environment;
mod gear;
mod groups;
mod markers;
mod network;
mod numbers;
mod objects;
mod operand;
mod orders;
mod placement;
mod plain;
mod properties;
mod scans;
mod scripts;
mod seats;
mod system;
mod text;
mod variables;
mod view;
mod waypoints;

use operand::Operand;
pub use operand::Usual;

use std::sync::LazyLock;

use super::{Engine, EventKind};
use crate::sqf::bytecode::CommandId;
use crate::sqf::signatures::{self, Arity, Locality, Signature, Type};
use crate::sqf::{Halt, Input, Reply};

/// How near a command comes to the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, serde::Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Fidelity {
    /// As documented.
    Exact,
    /// Right for our simpler world.
    Approximate,
    /// Its answer is a guess.
    Stub,
    /// It has no row of ours.
    Missing,
}

/// A quicker way to run a binary command that has a literal list on its right: without making the array.
#[derive(Clone, Copy)]
struct OnList {
    lengths: &'static [usize],
    run: fn(&mut Engine, &[Input]) -> Result<Reply, Halt>,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub fidelity: Fidelity,
    /// What its left and right operands usually are.
    usual: [Option<Usual>; 2],
    body: Body,
    on_list: Option<&'static OnList>,
    /// Nothing is noted or guessed before its body runs.
    is_direct: bool,
}

#[derive(Clone, Copy)]
enum Body {
    Nular(fn(&mut Engine) -> Result<Reply, Halt>),
    Unary(fn(&mut Engine, &Input) -> Result<Reply, Halt>),
    Binary(fn(&mut Engine, &[Input; 2]) -> Result<Reply, Halt>),
    /// Stores its right operand in this property of its left one.
    Setter(&'static str),
    /// Serves all forms of a command of controls. One that changes the control is recorded too.
    OnControl(controls::OnControl, Option<EventKind>),
    /// Acts on something that our world does not hold, and is only recorded.
    Recorded(EventKind),
    /// Gives the empty value of its result's type.
    Blank,
}

impl Row {
    const fn new(fidelity: Fidelity, usual: [Option<Usual>; 2], body: Body) -> Row {
        Row {
            fidelity,
            usual,
            body,
            on_list: None,
            is_direct: matches!(fidelity, Fidelity::Exact | Fidelity::Approximate),
        }
    }

    /// Whether nothing can read back what it does.
    pub fn is_only_recorded(&self) -> bool {
        matches!(self.body, Body::Recorded(_))
    }

    fn arity(&self) -> Option<Arity> {
        match self.body {
            Body::Nular(_) => Some(Arity::Nular),
            Body::Unary(_) => Some(Arity::Unary),
            Body::Binary(_) | Body::Setter(_) => Some(Arity::Binary),
            Body::OnControl(..) | Body::Recorded(_) | Body::Blank => None,
        }
    }
}

const FAMILIES: &[&[(&[&str], Row)]] = &[
    arrays::TABLE,
    comparison::TABLE,
    config::TABLE,
    control::TABLE,
    displays::TABLE,
    environment::TABLE,
    gear::TABLE,
    groups::TABLE,
    markers::TABLE,
    network::TABLE,
    numbers::TABLE,
    objects::TABLE,
    orders::TABLE,
    placement::TABLE,
    properties::TABLE,
    scans::TABLE,
    scripts::TABLE,
    seats::TABLE,
    system::TABLE,
    text::TABLE,
    variables::TABLE,
    view::TABLE,
    waypoints::TABLE,
];

const ON_LIST: [(&str, &OnList); 3] = [
    ("set", &OnList { lengths: &[2], run: arrays::set_on_list }),
    ("getVariable", &OnList { lengths: &[2], run: variables::get_on_list }),
    ("setVariable", &OnList { lengths: &[2, 3], run: variables::set_on_list }),
];

fn written_rows() -> impl Iterator<Item = (&'static str, Row)> {
    let typed = FAMILIES.iter().copied().flatten().flat_map(|&(names, row)| names.iter().map(move |&name| (name, row)));
    typed.chain(controls::rows()).chain(plain::rows())
}

/// The forms of the command that the row serves. One without an arity serves all.
fn ids(name: &str, row: &Row) -> impl Iterator<Item = CommandId> {
    let arities = row.arity().map_or(signatures::arities(name), Into::into);
    arities.iter().filter_map(move |arity| CommandId::of(name, arity))
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows = vec![Row::new(Fidelity::Missing, [None, None], Body::Blank); signatures::all().len()];
    for (name, row) in written_rows().chain(plain::interface_rows()) {
        for id in ids(name, &row) {
            if rows[id.index()].fidelity == Fidelity::Missing {
                rows[id.index()] = row;
            }
        }
    }
    for (name, on_list) in ON_LIST {
        if let Some(id) = CommandId::of(name, Arity::Binary) {
            rows[id.index()].on_list = Some(on_list);
        }
    }
    rows
});

/// By the index of a command's id.
pub(super) fn rows() -> &'static [Row] {
    &ROWS
}

/// The same, but the commands that need a local object tell the watch of each use.
pub(super) fn rows_with_locality() -> &'static [Row] {
    static WATCHED: LazyLock<Vec<Row>> = LazyLock::new(|| {
        let watched = |(row, form): (&Row, &Signature)| Row {
            is_direct: row.is_direct && !dispatch::acts_only_locally(form),
            ..*row
        };
        ROWS.iter().zip(signatures::all()).map(watched).collect()
    });
    &WATCHED
}

pub fn row(command: CommandId) -> &'static Row {
    &ROWS[command.index()]
}

/// Every command with a name, for each number of operands that it takes, in order of name.
pub fn all() -> impl Iterator<Item = CommandId> {
    let named = signatures::all().iter().enumerate().filter(|(_, form)| form.name.starts_with(char::is_alphabetic));
    named.filter_map(|(index, form)| CommandId::of(form.name, form.arity).filter(|id| id.index() == index))
}

/// Whether a single call can run it without a guess.
pub fn can_run(command: CommandId) -> bool {
    row(command).fidelity < Fidelity::Stub
}

/// Whether the command does more than give a value, set a variable or steer its own script.
pub fn has_side_effect(name: &str) -> bool {
    let is_named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_in = |table: &[(&[&str], Row)]| table.iter().any(|(names, _)| is_named(names));
    let forms = signatures::arities(name).iter().flat_map(|arity| signatures::forms(name, arity));
    let acts = forms.into_iter().any(|form| form.result == Type::Nothing || form.effect != Locality::Unspecified);
    is_named(&["spawn", "execVM"])
        || (acts && ![control::TABLE, arrays::TABLE, variables::TABLE].into_iter().any(is_in))
}

/// What the command's operands usually are, left and right.
pub fn usual_operands(command: CommandId) -> [Option<Usual>; 2] {
    let [left, right] = row(command).usual;
    let forms = command.forms();
    let left_types = forms.iter().map(|form| form.left).collect();
    let right_types = forms.iter().map(|form| form.right).collect();
    [left.or(Usual::of_types(left_types)), right.or(Usual::of_types(right_types))]
}

#[expect(missing_docs, reason = "a test's name says what it checks")]
pub mod self_tests {
    use super::*;

    pub fn every_row_is_of_a_command_of_the_game() {
        let strays: Vec<&str> =
            written_rows().filter(|(name, row)| ids(name, row).next().is_none()).map(|(name, _)| name).collect();
        assert_eq!(strays, [""; 0]);
    }

    pub fn no_command_has_two_rows() {
        let mut seen = std::collections::BTreeSet::new();
        let keys = written_rows().map(|(name, row)| (name.to_ascii_lowercase(), row.arity()));
        assert_eq!(keys.filter(|key| !seen.insert(key.clone())).collect::<Vec<_>>(), []);
    }
}
