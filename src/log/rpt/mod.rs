//! The server's RPT file.

mod embedded;
mod error_block;
mod reader;
mod repair;
mod stamp;
mod writer;

pub use reader::Reader;
pub use writer::{Writer, server_lines};

/// Starts the one line of a server's header that a crash report does not repeat.
const SERVER_START: &str = "Current time:";
