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
pub use lexer::{Lexeme, literals_and_marks};
pub use lint::{Script, lint};
pub use parser::parse;
pub use preprocess::{Files, included_paths, preprocess, preprocess_up_to};
pub use source::{Place, Source};
