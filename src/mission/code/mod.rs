//! Every piece of code in a mission, parsed, and what keeps any of it from being read.

mod configs;
mod references;

use foldhash::HashSet;
use rayon::prelude::*;
use smol_str::SmolStr;
use std::sync::Arc;

use super::files::{File, FileType, path_key};
use super::{DESCRIPTION_FILE, Description, MAP_FILE, MissionFiles, Sqm, Stringtable};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::encoding::{decode_text, utf16_of};
use crate::sqf::config::Config;
use crate::sqf::syntax::{self, Script, Source, Statement, SyntaxError, SyntaxErrorKind};
use crate::sqf::{Assumptions, Files};

#[derive(Default)]
pub struct MissionCode {
    /// In the order of their files' names, and then of their lines.
    pub pieces: Vec<Piece>,
    /// Errors of syntax and of config files, and notes of what was not read. They are not yet numbered.
    pub diagnostics: Vec<Diagnostic>,
    /// How many scripts and state machines were read, included ones too.
    pub file_count: usize,
    /// `None` if the file is absent or has an error.
    pub description: Option<Description>,
    /// `None` if the file is absent or has an error.
    pub sqm: Option<Sqm>,
    /// The scripts that are only ever included, by [`path_key`].
    fragments: HashSet<String>,
}

/// Code that is compiled as a whole. Its source knows the true file and line of each part.
pub struct Piece {
    pub kind: PieceKind,
    /// The script, state machine or config file that it belongs to, as it is spelt in the mission.
    pub file: SmolStr,
    pub source: Arc<Source>,
    pub statements: Vec<Statement>,
    /// If so, the statements are only those that would still run: by default none.
    pub has_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// A file, with all that it includes.
    Script,
    /// Part of a state or a link. The pieces of one file share their local variables.
    StateMachine,
    /// An object's init field or presence condition, in which `this` is set.
    InitField,
    /// A field of a trigger or a waypoint, in which `this` and `thisList` are set.
    Trigger,
    /// A control's action or event handler, which runs on a player's machine.
    Handler,
}

impl MissionCode {
    /// A script that is only ever included is judged where it is included, since it need not parse alone.
    pub fn read(files: &MissionFiles, engine: Assumptions) -> MissionCode {
        let included = references::included_files(files);
        let is_entry = |file: &&File| is_entry(&file.path) && !included.contains(&path_key(&file.path));
        let mut pending: Vec<&File> = files.code_files().filter(is_entry).collect();
        pending.extend(references::event_scripts(files));
        let mut code = MissionCode::default();
        let mut read = HashSet::default();
        while !pending.is_empty() {
            pending.retain(|file| read.insert(path_key(&file.path)));
            let parts: Vec<_> =
                pending.par_iter().map(|file| MissionCode::read_with_references(files, file, engine)).collect();
            pending.clear();
            for (part, referenced) in parts {
                code.append(part);
                pending.extend(referenced);
            }
        }
        code.file_count = read.iter().filter(|path| FileType::of(path) != FileType::Config).count();
        for path in included.iter().filter(|path| !read.contains(*path)) {
            code.add_included(files, path, engine);
        }
        code.note_unread_files(files);
        code.diagnostics.extend(Stringtable::read(files).as_ref().err().map(Diagnostic::from));
        code.pieces.sort_by_cached_key(|piece| path_key(&piece.file));
        code.diagnostics.sort_by(|a, b| (&a.location, &a.id, &a.message).cmp(&(&b.location, &b.id, &b.message)));
        code.diagnostics.dedup();
        code
    }

    /// One file, which is taken for a script unless its name says otherwise. `files` serves its includes.
    pub fn read_file(files: &dyn Files, path: &str, bytes: &[u8], engine: Assumptions) -> MissionCode {
        let mut code = MissionCode::default();
        code.check_encoding(path, bytes);
        let result = if FileType::of(path) == FileType::StateMachine {
            code.add_state_machine(files, path, bytes, engine)
        } else if has_name(path, DESCRIPTION_FILE) {
            code.add_description(files, path, bytes, engine)
        } else if has_name(path, MAP_FILE) {
            code.add_sqm(files, path, bytes, engine)
        } else {
            syntax::preprocess(files, path, &decode_text(bytes))
                .map(|source| code.add(PieceKind::Script, path, source, engine))
        };
        code.diagnostics.extend(result.as_ref().err().map(Diagnostic::from));
        code
    }

    /// What only works in a later game, as far as the text alone shows it.
    pub fn lint(&self) -> Vec<Diagnostic> {
        let scripts: Vec<Script<'_>> =
            self.pieces.iter().map(|piece| Script { source: &piece.source, statements: &piece.statements }).collect();
        let parameters = self.description.iter().flat_map(Description::parameters).map(|parameter| parameter.name);
        let names: Vec<&str> = self.sqm.iter().flat_map(Sqm::variable_names).chain(parameters).collect();
        syntax::lint(&scripts, |name| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn is_fragment(&self, path: &str) -> bool {
        self.fragments.contains(&path_key(path))
    }

    /// With the files that it runs by name.
    fn read_with_references<'a>(
        files: &'a MissionFiles,
        file: &File,
        engine: Assumptions,
    ) -> (MissionCode, Vec<&'a File>) {
        let code = MissionCode::read_file(files, &file.path, &file.bytes, engine);
        let referenced = references::scripts_run_by(&code, files);
        (code, referenced)
    }

    pub fn append(&mut self, other: MissionCode) {
        self.pieces.extend(other.pieces);
        self.diagnostics.extend(other.diagnostics);
        self.file_count += other.file_count;
        self.description = self.description.take().or(other.description);
        self.sqm = self.sqm.take().or(other.sqm);
    }

    fn add(&mut self, kind: PieceKind, file: &str, source: Source, engine: Assumptions) {
        let (statements, error) = syntax::parse(&source, engine);
        self.diagnostics.extend(error.as_ref().map(Diagnostic::from));
        for include in source.unread_includes() {
            let message = format!("{} belongs to the game or an addon, so its macros are unknown", include.path);
            self.note(Location::from(&include.place), &include.path, message);
        }
        let has_error = error.is_some();
        self.pieces.push(Piece { kind, file: file.into(), source: Arc::new(source), statements, has_error });
    }

    fn add_included(&mut self, files: &MissionFiles, path: &str, engine: Assumptions) {
        let Some(file) = files.get(path) else { return };
        self.check_encoding(&file.path, &file.bytes);
        if FileType::of(path) != FileType::Script {
            return;
        }
        self.file_count += 1;
        self.fragments.insert(path.into());
        let is_in_description = self.description.as_ref().is_some_and(|it| it.config.includes(&file.path));
        if is_in_description || self.pieces.iter().any(|piece| piece.source.includes(&file.path)) {
            return;
        }
        // No script got as far as including it. Alone it may lack macros or brackets, so only a cycle is sure.
        for diagnostic in MissionCode::read_file(files, &file.path, &file.bytes, engine).diagnostics {
            if diagnostic.code == SyntaxErrorKind::IncludeCycle.code() {
                self.diagnostics.push(diagnostic);
            } else if diagnostic.severity == Severity::Error {
                let message = "no #include of this file is reached, and it does not parse alone";
                self.note(Location::in_mission(&file.path, 0), "", message);
            }
        }
    }

    fn check_encoding(&mut self, path: &str, bytes: &[u8]) {
        if utf16_of(bytes).is_some() && !Config::is_binarized(bytes) {
            let message = "the file is saved as UTF-16, which the game cannot read";
            let error = SyntaxError::in_file(SyntaxErrorKind::Utf16, path, message);
            self.diagnostics.push(Diagnostic::from(&error).with_remedy("Save it as UTF-8."));
        }
    }

    fn note_unread_files(&mut self, files: &MissionFiles) {
        for path in files.all_paths() {
            let message = match FileType::of(path) {
                FileType::Sqs => "scripts in SQS are not checked",
                FileType::Archive => "a PBO inside a folder is not opened: name it to have it checked",
                _ => continue,
            };
            self.note(Location::in_mission(path, 0), "", message);
        }
    }

    fn note(&mut self, location: Location, subject: &str, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(Severity::Note, "not-read", location, subject, message));
    }
}

/// Whether a file is read for its own sake, if nothing includes it.
fn is_entry(path: &str) -> bool {
    matches!(FileType::of(path), FileType::Script | FileType::StateMachine)
        || has_name(path, DESCRIPTION_FILE)
        || has_name(path, MAP_FILE)
}

fn has_name(path: &str, name: &str) -> bool {
    path.rsplit('\\').next().is_some_and(|last| last.eq_ignore_ascii_case(name))
}
