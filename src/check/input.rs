//! From a mission's files to the input of the analysis.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::decode_text;
use crate::mission::{DESCRIPTION_FILE, MissionCode, MissionFiles, Piece, PieceKind, Sqm, Stringtable};
use crate::sqf::Assumptions;
use crate::sqf::analysis::{Input, Machine, Machines, ParsedScript, Start, path_key};
use crate::wasp::conventions;

/// The engine runs these by itself, on every machine.
const EVENT_SCRIPTS: [&str; 2] = ["init.sqf", "initjipcompatible.sqf"];

pub struct Code {
    pub input: Input,
    /// What does not parse, or was not read.
    pub diagnostics: Vec<Diagnostic>,
    pub files: usize,
}

pub fn read(files: &MissionFiles, engine: Assumptions) -> Code {
    let code = MissionCode::read(files, engine);
    let mut input = Input { engine, conventions: conventions(files), ..Input::default() };
    input.files = files.all_paths().map(Into::into).collect();
    input.outside_names = code.sqm.iter().flat_map(Sqm::variable_names).map(Into::into).collect();
    input.text_keys = Stringtable::read(files).iter().flat_map(Stringtable::keys).map(Into::into).collect();
    match &code.description {
        Some(description) => {
            input.functions = description.functions().into_iter().map(|it| (it.name.into(), it.path.into())).collect();
            input.outside_names.extend(description.parameters().iter().map(|parameter| parameter.name.into()));
        }
        // It has an error, so any function may be one that it declares.
        None if files.exists(DESCRIPTION_FILE) => input.unparsed.push("%1_fnc_%2".into()),
        None => {}
    }
    input.unparsed.extend(unread_files(files, &code).map(decode_text));
    for piece in code.pieces {
        if piece.has_error {
            input.unparsed.push(piece.source.text.clone());
        }
        let start = start(&piece);
        input.scripts.push(ParsedScript {
            file: piece.file,
            source: piece.source,
            statements: piece.statements,
            start,
        });
    }
    Code { input, diagnostics: code.diagnostics, files: code.file_count }
}

/// The files that may set names and run scripts, and of which no code was parsed.
fn unread_files<'a>(files: &'a MissionFiles, code: &MissionCode) -> impl Iterator<Item = &'a [u8]> {
    let parsed: BTreeSet<_> = code.pieces.iter().map(|piece| path_key(&piece.file)).collect();
    let faulty = code.diagnostics.iter().filter(|it| matches!(it.severity, Severity::Error | Severity::Unknown));
    let mut paths: BTreeSet<_> = faulty.map(|it| path_key(&it.location.file)).collect();
    let has_config_error = code.description.is_none() && files.exists(DESCRIPTION_FILE);
    let is_unread =
        |path: &str| path.ends_with(".sqs") || has_config_error && (path.ends_with(".hpp") || path.ends_with(".ext"));
    paths.extend(files.paths().map(path_key).filter(|path| is_unread(path)));
    paths.retain(|path| !parsed.contains(path));
    paths.into_iter().filter_map(|path| files.get(&path)).map(|file| file.bytes.as_slice())
}

fn start(piece: &Piece) -> Start {
    match piece.kind {
        PieceKind::Script if EVENT_SCRIPTS.contains(&path_key(&piece.file).as_str()) => Start::Engine(Machines::all()),
        PieceKind::Script => Start::File,
        PieceKind::StateMachine => Start::State,
        PieceKind::InitField | PieceKind::Trigger => Start::Engine(Machines::all()),
        PieceKind::Handler => Start::Engine(Machine::Client.into()),
    }
}
