//! From a file to its syntax tree.

mod ast;
mod comments;
mod error;
mod lexer;
mod lint;
mod macros;
mod parser;
mod preprocess;
mod source;

pub use ast::{Expr, ExprKind, Link, Statement};
pub use error::{SyntaxError, SyntaxErrorKind};
pub use lint::{Lint, Problem, Severity};
pub use parser::parse;
pub use preprocess::{Files, preprocess, preprocess_up_to};
pub use source::{Place, Source};
