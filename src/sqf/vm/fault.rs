//! Why a script did not go on.

use std::fmt;

use crate::sqf::syntax::{Place, SyntaxError};
use crate::wasp::model::ErrorKind;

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

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// Where it happened, then each `call` that led there.
    pub stack: Vec<Place>,
}

/// One pointer wide, to keep results small.
pub type Halt = Box<Fault>;

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Halt {
        Box::new(Fault { kind, message: message.into(), stack: Vec::new() })
    }

    #[cold]
    pub fn of_type(message: impl Into<String>) -> Halt {
        Fault::new(FaultKind::Script(ErrorKind::Type), message)
    }

    #[cold]
    pub fn unknown(message: impl Into<String>) -> Halt {
        Fault::new(FaultKind::Unknown, message)
    }

    #[cold]
    pub fn budget(message: impl Into<String>) -> Halt {
        Fault::new(FaultKind::Budget, message)
    }
}

impl From<SyntaxError> for Fault {
    fn from(SyntaxError { place, message, .. }: SyntaxError) -> Fault {
        Fault { kind: FaultKind::Script(ErrorKind::Parse), message, stack: vec![place] }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stack.first().map_or(Ok(()), |place| write!(f, "{place}: "))?;
        f.write_str(&self.message)
    }
}
