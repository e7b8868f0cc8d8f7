//! Whole statements of arithmetic and array work, run without the value stack.
//!
//! A shortcut gives up, having changed nothing, at whatever is not plain: a nil, a wrong type, an error, low fuel. The
//! statement's operations then run as usual. So a shortcut decides nothing, and a traced run takes none.

mod compile;
mod run;
#[cfg(test)]
mod tests;

use super::Value;
use super::code::Arithmetic;
use super::variables::Symbol;

pub struct Shortcut {
    work: Work,
    /// The index after the last operation that it stands for.
    end: usize,
}

enum Work {
    Assign(Variable, Term),
    /// The array, the index and the value.
    Set(Variable, Term, Term),
    /// The condition of the [`Op::Branch`] at that index.
    Branch(Term, usize),
}

#[derive(Clone, Copy)]
enum Variable {
    Local(Symbol),
    Global(Symbol),
}

enum Term {
    Number(f32),
    Variable(Variable),
    /// Applied from left to right.
    Chain(Box<Term>, Vec<(Arithmetic, Term)>),
    Not(Box<Term>),
    Count(Variable),
    Element(Variable, Box<Term>),
    Among(Box<Term>, Variable),
}

/// A value that owns nothing, and so stays in a register.
#[derive(Clone, Copy)]
pub enum Plain {
    Number(f32),
    Bool(bool),
}

impl From<Plain> for Value {
    fn from(plain: Plain) -> Value {
        match plain {
            Plain::Number(number) => Value::Number(number),
            Plain::Bool(flag) => Value::Bool(flag),
        }
    }
}

pub enum Went {
    Nowhere,
    To(usize),
    /// It has started a block, which the usual loop must finish.
    Inside,
}
