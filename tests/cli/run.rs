//! Running the binary, and files for it to read.

use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// The binary, not yet started, for a test that handles the process itself.
pub fn program(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wasp-replay"));
    command.args(args).current_dir(ROOT);
    command
}

pub fn wasp(args: &[&str]) -> Run {
    wasp_fed(args, b"")
}

pub fn wasp_fed(args: &[&str], input: &[u8]) -> Run {
    let mut child = program(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may refuse the input before it has read it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The JSON report on a log.
pub fn verdict(log: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    wasp_fed(&[&["replay", "--format", "json"], flags].concat(), log.as_ref()).json()
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn is_refusal(&self, cause: &str) {
        assert!(self.code == 2 && self.out.is_empty() && self.err.contains(cause), "expected {cause:?}: {self:?}");
    }

    #[track_caller]
    pub fn says(&self, code: i32, text: &str) {
        assert!(self.code == code && self.out.contains(text), "expected exit {code} and {text:?}: {self:?}");
    }
}

/// A temporary folder, with a name as awkward as the mission's own.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::Builder::new().prefix("[55] wasp ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Commits all that the folder holds, making it a repository first.
    pub fn commit(&self) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
        for args in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "test"]] {
            assert!(Command::new("git").args(identity).args(args).current_dir(&self.0).status().unwrap().success());
        }
    }
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// Every file below a folder, in order, as a path from the project's root.
pub fn files_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let expand = |path: PathBuf| {
        let name = format!("{folder}/{}", path.file_name().unwrap().to_str().unwrap());
        if path.is_dir() { files_in(&name) } else { vec![name] }
    };
    paths.into_iter().flat_map(expand).collect()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}
