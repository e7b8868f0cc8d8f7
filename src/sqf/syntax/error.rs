//! Why a script or a config file cannot be read.

use super::Place;
use crate::diagnostic::{Diagnostic, Location, Severity};

/// The name in kebab case is the code of the diagnostic, and the comment is its explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum SyntaxErrorKind {
    /// Something stands where the language does not allow it. Most often a semicolon or a comma is missing before it.
    #[strum(serialize = "unexpected-token")]
    Unexpected,
    /// A string, a bracket or a class is opened and never closed.
    Unclosed,
    /// A character or a number is no part of the language.
    BadToken,
    /// The syntax or the command came with a later game than Arma 2 OA 1.64.
    LaterSyntax,
    /// A variable has the name of a command.
    ReservedName,
    /// A comma is followed by a semicolon, which is an error under `--assume comma=error`.
    CommaBeforeSemicolon,
    /// A line that starts with `#` is no directive, or an `#ifdef` and its `#endif` do not match.
    BadDirective,
    /// A macro is defined or used with the wrong brackets or number of arguments.
    BadMacro,
    /// The code parses only if a name is a macro, and it includes a file of the game, which cannot be read here.
    UnknownMacro,
    /// An included file does not exist in the mission. The game stops the server at that.
    MissingInclude,
    /// A file includes itself, directly or through others.
    IncludeCycle,
    /// A class's parent is not defined before it, or the class inherits from itself.
    #[strum(serialize = "bad-parent-class")]
    Inheritance,
    /// A config file lacks an entry that the game needs, or has one of the wrong form.
    BadEntry,
    /// `stringtable.xml` is not well-formed XML. How much of it the game still reads is not known.
    BadXml,
    /// A config file is in the game's binary form, which cannot be read here.
    Binarized,
    /// The file is saved as UTF-16, which the game cannot read.
    #[strum(serialize = "utf-16")]
    Utf16,
    /// The file is larger, or nests deeper, than wasp-replay reads.
    #[strum(serialize = "over-limit")]
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub place: Place,
    pub message: String,
}

impl SyntaxErrorKind {
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Where the game may well read what we cannot, the error is no finding.
    pub fn severity(self) -> Severity {
        match self {
            SyntaxErrorKind::UnknownMacro | SyntaxErrorKind::Binarized => Severity::Unknown,
            SyntaxErrorKind::BadXml => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

impl SyntaxError {
    /// An error of a whole file.
    pub fn in_file(kind: SyntaxErrorKind, file: &str, message: impl Into<String>) -> SyntaxError {
        SyntaxError { kind, place: Place { file: file.into(), ..Place::default() }, message: message.into() }
    }
}

impl From<&SyntaxError> for Diagnostic {
    fn from(error: &SyntaxError) -> Diagnostic {
        let location = Location::from(&error.place);
        let subject = location.excerpt.as_ref().map(|excerpt| excerpt.marked.clone()).unwrap_or_default();
        let diagnostic = Diagnostic::new(error.kind.severity(), error.kind.code(), location, &subject, &error.message);
        if error.place.excerpt.starts_with("<<<<<<<") {
            return diagnostic.with_remedy("This is the mark of a merge conflict: finish the merge.");
        }
        // A no-break space or a curly quote, pasted from a web page, looks like the right character.
        match error.place.excerpt.chars().nth(error.place.caret) {
            Some(found) if !found.is_ascii() => {
                diagnostic.with_note(format!("the character is U+{:04X}", u32::from(found)))
            }
            _ => diagnostic,
        }
    }
}
