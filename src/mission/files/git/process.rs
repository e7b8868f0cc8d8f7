//! Runs the user's own `git`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// Git sets these for its hooks. They would make it read another repository than the one that was named.
const REDIRECTING_VARIABLES: [&str; 12] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_REPLACE_REF_BASE",
];

/// Returns all that git prints.
pub fn output(repository: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    stream(repository, arguments, input, |output| output.read_to_end(&mut bytes))?;
    Ok(bytes)
}

/// Hands git's output to `read` as it comes. If `read` stops early, git ends on the closed pipe.
pub fn stream<T>(
    repository: &Path,
    arguments: &[&str],
    input: &str,
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
) -> Result<T, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(repository).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for name in REDIRECTING_VARIABLES {
        command.env_remove(name);
    }
    let mut child = command.spawn().map_err(|error| format!("a revision needs git on the PATH: {error}"))?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let stdout = child.stdout.take().expect("it is piped");
    let (value, ended) = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        let waiting = scope.spawn(|| child.wait_with_output());
        let value = read(&mut BufReader::new(stdout));
        (value, waiting.join().expect("waiting does not panic"))
    });
    let ended = ended.map_err(|error| format!("git failed: {error}"))?;
    if !ended.status.success() && !ended.stderr.is_empty() {
        return Err(format!("git says: {}", String::from_utf8_lossy(&ended.stderr).trim()));
    }
    value.map_err(|error| format!("git failed: {error}"))
}
