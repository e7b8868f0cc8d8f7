//! The files that the user names, and the only code that writes or deletes one. `-` is standard input or output.

mod guard;
mod read;
mod seal;
mod write;

pub use guard::{Output, note_input, reserve};
pub use read::{label, open, read, read_own};
pub use seal::sealed;
pub use write::{
    create_folder, delete_own, edit_mission_file, write_bytes, write_log, write_log_bytes, write_markdown,
    write_new_folder, write_own,
};

const STANDARD_STREAM: &str = "-";
const IS_FOLDER: &str = "this is a folder: name a file in it";
