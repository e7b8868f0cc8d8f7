//! Why a script did not go on as written.

use smol_str::SmolStr;
use std::fmt;

use super::Value;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::sqf::syntax::{Place, SyntaxError};

const UNSET_HINT: &str = " (the last unset variable read was ";

/// What an error does to its script.
#[derive(Debug, enumset::EnumSetType, strum::Display)]
pub enum ErrorKind {
    /// The script goes on with nil.
    #[strum(to_string = "undefined variable")]
    Undefined,
    /// This one and the next end the call.
    #[strum(to_string = "type error")]
    Type,
    #[strum(to_string = "zero divisor")]
    ZeroDivisor,
    /// The file does nothing.
    #[strum(to_string = "parse error")]
    Parse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FaultKind {
    /// The engine would log it.
    #[strum(to_string = "{0}")]
    Script(ErrorKind),
    /// The engine would go on, and we cannot say how.
    Unknown,
    /// The script ran into one of our limits.
    Budget,
}

/// Tells faults apart. Their messages are for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum FaultCode {
    UndefinedVariable,
    WrongType,
    /// `==` or `!=` on two Booleans, which only Arma 3 allows.
    BooleansCompared,
    CannotSuspend,
    ZeroDivisor,
    IndexOutOfRange,
    SyntaxError,
    MissingScript,
    /// A command that we cannot run, or whose answer we could only guess.
    UnknownCommand,
    UnknownClass,
    /// A call that has not returned long after it should have.
    EndlessWait,
    /// Anything else that we cannot know.
    Unknown,
    OverBudget,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub code: FaultCode,
    /// The variable, script, command or class that it is about.
    pub subject: Option<SmolStr>,
    pub message: String,
    /// Where it happened, then each `call` that led there.
    pub stack: Vec<Place>,
    /// How many operations the VM had run when it logged this.
    pub logged_at: u64,
}

/// One pointer wide, to keep results small.
pub type Halt = Box<Fault>;

impl FaultCode {
    pub fn kind(self) -> FaultKind {
        use FaultCode::*;
        match self {
            UndefinedVariable => FaultKind::Script(ErrorKind::Undefined),
            WrongType | BooleansCompared | CannotSuspend => FaultKind::Script(ErrorKind::Type),
            ZeroDivisor | IndexOutOfRange => FaultKind::Script(ErrorKind::ZeroDivisor),
            SyntaxError | MissingScript => FaultKind::Script(ErrorKind::Parse),
            UnknownCommand | UnknownClass | EndlessWait | Unknown => FaultKind::Unknown,
            OverBudget => FaultKind::Budget,
        }
    }
}

impl Fault {
    #[cold]
    pub fn error(code: FaultCode, message: impl Into<String>) -> Halt {
        Box::new(Fault {
            kind: code.kind(),
            code,
            subject: None,
            message: message.into(),
            stack: Vec::new(),
            logged_at: 0,
        })
    }

    pub fn about(mut self: Box<Fault>, subject: &str) -> Halt {
        self.subject = Some(subject.into());
        self
    }

    /// Adds the last variable that was read without a value, which is the likely cause.
    pub(super) fn blame_unset(&mut self, name: &str) {
        self.message += &format!("{UNSET_HINT}{name})");
    }

    /// The variable that the hint names.
    pub fn blamed_variable(&self) -> Option<&str> {
        self.message.split_once(UNSET_HINT)?.1.strip_suffix(')')
    }

    /// The message without our hint.
    pub fn cause(&self) -> &str {
        self.message.split(UNSET_HINT).next().unwrap_or_default()
    }

    #[cold]
    pub fn of_type(message: impl Into<String>) -> Halt {
        Fault::error(FaultCode::WrongType, message)
    }

    #[cold]
    pub fn mistyped(value: &Value, expected: &str) -> Halt {
        Fault::of_type(format!("got {}, expected {expected}", value.type_name()))
    }

    #[cold]
    pub fn unknown(message: impl Into<String>) -> Halt {
        Fault::error(FaultCode::Unknown, message)
    }

    #[cold]
    pub fn budget(message: impl Into<String>) -> Halt {
        Fault::error(FaultCode::OverBudget, message)
    }
}

impl From<SyntaxError> for Halt {
    fn from(error: SyntaxError) -> Halt {
        let mut fault = Fault::error(FaultCode::SyntaxError, error.message);
        fault.stack.push(error.place);
        fault
    }
}

/// Code that was compiled from a string has no lines to go to, so the place is the first that is in a file.
impl From<&Fault> for Diagnostic {
    fn from(fault: &Fault) -> Diagnostic {
        let severity = if fault.kind == FaultKind::Unknown { Severity::Unknown } else { Severity::Error };
        let own = fault.stack.iter().position(|place| !place.file.starts_with('(')).unwrap_or(0);
        let location = fault.stack.get(own).map(Location::from).unwrap_or_default();
        let code_there = || fault.stack.first().map(|place| place.excerpt.split_whitespace().collect::<String>());
        let subject = fault.subject.as_ref().map(SmolStr::to_string).or_else(code_there).unwrap_or_default();
        let mut diagnostic = Diagnostic::new(severity, fault.code.into(), location, &subject, &fault.message);
        if own > 0 {
            diagnostic =
                diagnostic.with_note(format!("it is in this code, compiled from a string: {}", fault.stack[0].excerpt));
        }
        let callers = fault.stack.iter().skip(own + 1);
        callers.fold(diagnostic, |diagnostic, place| diagnostic.with_related(place.into(), "called from here"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.stack.first() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}
