//! Finds logs as admins keep them: in folders, by wildcards and in zip files. `log::Reader` unpacks gzip itself.

mod paths;

pub use paths::Paths;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use zip::ZipArchive;

use super::{Failure, files, say};
use crate::log::{LogError, Reader, Reading, Records, read_ahead};
use crate::replay::words::joined;
use paths::{is_log_name, natural_key};

const ZIP_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const ZIP_LOGS_MAX: usize = 2_000;
const NAMES_SHOWN_MAX: usize = 10;

pub struct LogFile {
    /// Its path as the user would write it. A zip file counts as a folder.
    pub name: String,
    /// The place among the arguments of the one that led to it.
    pub argument: usize,
    /// The user named this very file, so it must be a log.
    pub is_named: bool,
    store: Rc<Store>,
    zip_entry: Option<usize>,
}

enum Store {
    File(PathBuf),
    /// The copy of a pipe that must be read twice, or from its end.
    Copy(File),
    /// A pipe, which can be read once.
    Pipe(Cell<Option<Box<dyn Read>>>),
}

/// At least one log. The files that are passed over are named on standard error.
pub fn find(arguments: &[PathBuf]) -> Result<Vec<LogFile>, Failure> {
    let mut search = Search { is_alone: arguments.len() == 1, ..Search::default() };
    for argument in arguments {
        let count_before = search.logs.len() + search.repeats;
        search.add_argument(argument)?;
        search.argument += 1;
        if search.logs.len() + search.repeats == count_before {
            say_passed_over(&search.passed_over);
            return Err(Failure::in_file(files::label(argument), why_empty(argument)));
        }
    }
    say_passed_over(&search.passed_over);
    Ok(search.logs)
}

/// For a command that reads one log.
pub fn find_one(argument: &Path) -> Result<LogFile, Failure> {
    let mut logs = find(&[argument.into()])?;
    if logs.len() > 1 {
        let names: Vec<String> = logs.into_iter().map(|log| log.name).collect();
        let cause = format!("this holds {} logs, and one is wanted: {}", names.len(), some_of(&names));
        return Err(Failure::in_file(files::label(argument), cause));
    }
    Ok(logs.remove(0))
}

/// The logs in a zip file, named from within it. There may be none.
pub fn find_in_zip(path: &Path) -> Result<Vec<LogFile>, Failure> {
    let mut search = Search::default();
    files::note_input(path);
    search.add_zip(Store::File(path.into()), &files::label(path), "")?;
    say_passed_over(&search.passed_over);
    Ok(search.logs)
}

fn why_empty(argument: &Path) -> &'static str {
    if argument.is_dir() {
        "this folder holds no .rpt, .log, .txt, .jsonl, .wrb, .gz or .zip file with a log"
    } else if argument.exists() || argument == "-" {
        "this compressed archive holds no .rpt, .log, .txt, .jsonl or .wrb file"
    } else {
        "no file with a log matches this"
    }
}

fn some_of(names: &[String]) -> String {
    let shown = joined(names.iter().take(NAMES_SHOWN_MAX), ", ");
    match names.len().saturating_sub(NAMES_SHOWN_MAX) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn say_passed_over(names: &[String]) {
    if !names.is_empty() {
        say(format_args!("note: not named like a log, so not read: {}", some_of(names)));
    }
}

#[derive(Default)]
struct Search {
    logs: Vec<LogFile>,
    passed_over: Vec<String>,
    /// A file that two folders or wildcards lead to is read once.
    seen: BTreeSet<PathBuf>,
    repeats: usize,
    argument: usize,
    is_alone: bool,
}

impl Search {
    fn add_argument(&mut self, argument: &Path) -> Result<(), Failure> {
        let paths = Paths::of(argument)?;
        self.passed_over.extend(paths.others.iter().map(|path| files::label(path)));
        for path in &paths.logs {
            let is_new = self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()));
            if is_new || paths.is_named {
                self.add_file(path, paths.is_named)?;
            } else {
                self.repeats += 1;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, is_named: bool) -> Result<(), Failure> {
        let name = files::label(path);
        let failed = |error: io::Error| Failure::in_file(&name, error);
        let mut input = files::open(path)?;
        let mut head = Vec::new();
        input.by_ref().take(4).read_to_end(&mut head).map_err(failed)?;
        let is_zip = ZIP_STARTS.contains(&&head[..]);
        let mut input = io::Cursor::new(head).chain(input);
        let store = if path != "-" && path.is_file() {
            Store::File(path.into())
        } else if is_zip || !self.is_alone {
            let mut copy = tempfile::tempfile().map_err(failed)?;
            io::copy(&mut input, &mut copy).map_err(failed)?;
            Store::Copy(copy)
        } else {
            Store::Pipe(Cell::new(Some(Box::new(input))))
        };
        if is_zip {
            return self.add_zip(store, &name, &format!("{name}/"));
        }
        self.logs.push(LogFile { name, argument: self.argument, is_named, store: Rc::new(store), zip_entry: None });
        Ok(())
    }

    fn add_zip(&mut self, store: Store, zip_name: &str, prefix: &str) -> Result<(), Failure> {
        let failed = |error| Failure::in_file(zip_name, error);
        let archive = store.file().and_then(zip).map_err(failed)?;
        let mut entries = Vec::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name.map_err(|error| failed(zip_error(error)))?.replace('\\', "/");
            let file_name = name.rsplit('/').next().unwrap_or_default();
            if file_name.is_empty() || file_name.starts_with('.') {
                continue;
            }
            if is_log_name(file_name) {
                entries.push((name, index))
            } else {
                self.passed_over.push(format!("{prefix}{name}"))
            }
        }
        if entries.len() > ZIP_LOGS_MAX {
            return Err(Failure::in_file(zip_name, format_args!("this holds more than {ZIP_LOGS_MAX} logs")));
        }
        entries.sort_by_cached_key(|(name, _)| natural_key(name));
        let store = Rc::new(store);
        self.logs.extend(entries.into_iter().map(|(name, index)| LogFile {
            name: format!("{prefix}{name}"),
            argument: self.argument,
            is_named: false,
            store: store.clone(),
            zip_entry: Some(index),
        }));
        Ok(())
    }
}

fn zip(file: File) -> io::Result<ZipArchive<io::BufReader<File>>> {
    ZipArchive::new(io::BufReader::new(file)).map_err(zip_error)
}

fn zip_error(error: zip::result::ZipError) -> io::Error {
    io::Error::other(format!("this compressed archive cannot be read: {error}"))
}

impl Store {
    fn file(&self) -> io::Result<File> {
        match self {
            Store::File(path) => File::open(path),
            Store::Copy(copy) => {
                let mut file = copy.try_clone()?;
                file.rewind().map(|()| file)
            }
            Store::Pipe(_) => Err(io::Error::other("a pipe cannot be read twice")),
        }
    }
}

impl LogFile {
    pub fn built_in(name: &str, bytes: &'static [u8]) -> LogFile {
        let store = Rc::new(Store::Pipe(Cell::new(Some(Box::new(bytes)))));
        LogFile { name: name.into(), argument: 0, is_named: true, store, zip_entry: None }
    }

    /// The folder that it is in, and its name there.
    pub fn folder_and_file(&self) -> (&str, &str) {
        self.name.rsplit_once(['/', '\\']).unwrap_or(("", &self.name))
    }

    /// Hands its records to `work`, as a stream.
    pub fn read<T>(
        &self,
        reading: Reading,
        work: impl FnOnce(Records<'_>) -> Result<T, LogError>,
    ) -> Result<T, LogError> {
        if let Store::Pipe(pipe) = &*self.store
            && let Some(input) = pipe.take()
        {
            return work(&mut Reader::with(input, reading)?);
        }
        let file = self.store.file()?;
        let zip_entry = self.zip_entry;
        read_ahead(
            move |sink| {
                match zip_entry {
                    Some(index) => {
                        sink.send_all(Reader::with(zip(file)?.by_index(index).map_err(zip_error)?, reading)?)
                    }
                    None => sink.send_all(Reader::with(file, reading)?),
                }
                Ok(())
            },
            work,
        )
    }

    pub fn failure(&self, error: LogError) -> Failure {
        Failure::in_file(&self.name, error)
    }
}
