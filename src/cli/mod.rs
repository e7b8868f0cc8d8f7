//! The command line: arguments, files and exit codes.

mod audit;
mod baseline;
mod check;
mod convert;
mod diff;
mod eval;
mod example;
mod files;
mod help;
mod hunt;
mod interrupt;
mod logs;
mod lookup;
mod night;
mod options;
mod progress;
mod recorder;
mod replay;
mod review;
mod snapshot;
mod soak;
mod sqf;
mod sqf_check;
mod test;

pub use snapshot::self_tests;

use clap::{CommandFactory, FromArgMatches, Parser};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::report::plain;
use crate::report::runner::{Defusing, defused};

const AFTER_HELP: &str = "Examples:
  wasp-replay example                  # writes a small mission to try things on
  wasp-replay check outposts/mission
  wasp-replay help check               # a command's flags

Exit codes: 0 nothing wrong, 1 a finding, 2 bad usage or input, 3 could not decide.";

#[derive(Parser)]
#[command(name = "wasp-replay", bin_name = "wasp-replay", version, about, after_help = AFTER_HELP)]
enum Command {
    Example(example::Example),
    Check(check::Check),
    Replay(replay::Replay),
    Soak(soak::Soak),
    Test(test::Test),
    Night(night::Night),
    Map(lookup::Map),
    Convert(convert::Convert),
    Simulate(convert::Simulate),
    Eval(eval::Eval),
    Quirks(lookup::Quirks),
    Explain(lookup::Explain),
    Diff(diff::Diff),
    Audit(audit::Audit),
    Hunt(hunt::Hunt),
    Shrink(hunt::Shrink),
    Merge(hunt::Merge),
    #[command(subcommand)]
    Sqf(sqf::Sqf),
    #[command(subcommand)]
    Recorder(recorder::Recorder),
    #[command(subcommand)]
    Snapshot(snapshot::Snapshot),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  wasp-replay completions powershell >> $PROFILE")]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Finding = 1,
    BadInput = 2,
    Undecided = 3,
}

impl Exit {
    /// Bad news outranks what could not be decided.
    fn of(has_bad_news: bool, has_unknown: bool) -> Exit {
        match (has_bad_news, has_unknown) {
            (true, _) => Exit::Finding,
            (false, true) => Exit::Undecided,
            (false, false) => Exit::Clean,
        }
    }
}

/// Bad usage or input, in words that name the file, the place and the cause.
struct Failure(String);

impl Failure {
    fn in_file(file: impl Display, cause: impl Display) -> Failure {
        Failure(format!("{file}: {cause}"))
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.to_string())
    }
}

type Done = Result<Exit, Failure>;

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(crate::sqf::STACK_BYTES).spawn(run);
    thread.map_or_else(|_| run(), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn run() -> ExitCode {
    let done = match parse() {
        Command::Example(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Soak(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Night(command) => command.run(),
        Command::Map(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Simulate(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Quirks(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Hunt(command) => command.run(),
        Command::Shrink(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Sqf(command) => command.run(),
        Command::Recorder(command) => command.run(),
        Command::Snapshot(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "wasp-replay", &mut script);
            print_with(|output| output.write_all(&script)).map(|()| Exit::Clean)
        }
    };
    let exit = done.unwrap_or_else(|Failure(message)| {
        say(format_args!("error: {message}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

/// A usage error quotes the user's arguments, so it is defused like any other message.
fn parse() -> Command {
    let matches = help::with_grouped_commands(Command::command()).try_get_matches();
    matches.and_then(|matches| Command::from_arg_matches(&matches)).unwrap_or_else(|error| {
        let message = error.to_string();
        if defused(&message) == message {
            error.exit()
        }
        message.lines().for_each(say);
        std::process::exit(error.exit_code())
    })
}

/// A line on standard error. If that is closed, there is nobody to tell.
fn say(message: impl Display) {
    writeln!(io::stderr(), "{}", defused(&plain(message))).ok();
}

/// Text with colour codes on standard error. They are dropped unless that is a terminal that wants them.
fn say_styled(text: &str) {
    anstream::stderr().write_all(defused(text).as_bytes()).ok();
}

/// Writes text to standard output, none of which a CI runner will obey.
fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    print_raw(|output| {
        let mut screen = Defusing::new(output);
        write(&mut screen).and_then(|()| screen.flush())
    })
}

/// Writes to standard output as it is. A reader that stops early, as `head` does, is no failure.
fn print_raw(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if !is_closed_pipe(&error) => Err(Failure::in_file("standard output", error)),
        _ => Ok(()),
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    // Windows has a third code for it, which the standard library does not sort under `BrokenPipe`.
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == ErrorKind::BrokenPipe || (cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED))
}

fn print(text: &str) -> Result<(), Failure> {
    print_with(|output| output.write_all(text.as_bytes()))
}

/// Prints text that holds colour codes. They are dropped unless the output is a terminal that wants them.
fn print_styled(text: &str) -> Result<(), Failure> {
    match anstream::stdout().write_all(defused(text).as_bytes()) {
        Err(error) if !is_closed_pipe(&error) => Err(Failure::in_file("standard output", error)),
        _ => Ok(()),
    }
}
