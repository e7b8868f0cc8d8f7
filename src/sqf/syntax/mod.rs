//! From a file to its syntax tree.

mod ast;
mod lexer;
mod lint;
mod macros;
mod parser;
mod preprocess;
mod source;

pub use ast::{Expr, ExprKind, Link, Statement};
pub use lint::{Lint, Problem, Severity};
pub use parser::parse;
pub use preprocess::{Files, preprocess};
pub use source::{Place, Source, SyntaxError};
