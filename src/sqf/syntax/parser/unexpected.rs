//! Finds the likely cause when a token is out of place. Users' baselines hold the wording of these messages.

use super::Parser;
use crate::sqf::signatures::{self, Arity, LaterCommand};
use crate::sqf::syntax::lexer::{BadToken, Token, TokenKind};
use crate::sqf::syntax::{SyntaxError, SyntaxErrorKind};

/// The game's file that missions include most. It defines only numbers, so code parses the same without it.
const KEY_CODES_FILE: &str = "dikcodes.h";

impl Parser<'_> {
    #[cold]
    pub(super) fn unexpected(&self, expected: &str) -> Box<SyntaxError> {
        let next = self.peek();
        let previous = self.token(self.next.saturating_sub(1));
        if let TokenKind::Bad(cause) = next.kind {
            let is_unclosed = cause == BadToken::EndlessString;
            let kind = if is_unclosed { SyntaxErrorKind::Unclosed } else { SyntaxErrorKind::BadToken };
            return self.error(kind, next.start, cause.to_string());
        }
        // A later engine's command reads as a variable, so either it or the token after it is out of place.
        if let Some(command) = [next, previous].into_iter().find(|&token| self.is_later_command(token)) {
            let message = format!("{} is no command in Arma 2 OA 1.64: it came with a later game", self.text(command));
            return self.error(SyntaxErrorKind::LaterSyntax, command.start, message);
        }
        if let Some(message) = self.later_syntax() {
            return self.error(SyntaxErrorKind::LaterSyntax, next.start, message);
        }
        if let Some(error) = [previous, next].into_iter().find_map(|token| self.unknown_macro(token)) {
            return error;
        }
        if next.kind == TokenKind::End {
            return self.error(
                SyntaxErrorKind::Unclosed,
                next.start,
                format!("expected {expected}, but the script ends"),
            );
        }
        let hint = self.common_slip(expected, previous, next).or_else(|| self.misplaced_word(previous, next));
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        self.error(SyntaxErrorKind::Unexpected, next.start, format!("expected {expected}{hint}"))
    }

    fn is_later_command(&self, token: Token) -> bool {
        self.global_name(token).is_some_and(|name| {
            signatures::is_disputed(name) || signatures::later_command(name) == Some(LaterCommand::WithOperands)
        })
    }

    fn later_syntax(&self) -> Option<&'static str> {
        let is_after_private = self.text(self.token(self.next.saturating_sub(2))).eq_ignore_ascii_case("private");
        match self.peek().kind {
            TokenKind::Mark(b'#') => Some("# is Arma 3 only: use select"),
            TokenKind::Mark(b'=') if is_after_private => {
                Some("private with an assignment is Arma 3 only: write private \"_name\"; first")
            }
            _ => None,
        }
    }

    fn unknown_macro(&self, token: Token) -> Option<Box<SyntaxError>> {
        let name = self.global_name(token).filter(|name| !name.contains(char::is_lowercase))?;
        let mut includes = self.source.unread_includes().iter();
        let include = includes.find(|include| !include.path.to_ascii_lowercase().ends_with(KEY_CODES_FILE))?;
        let message = format!("{name} may be a macro of {}, which is not part of the mission", include.path);
        Some(self.error(SyntaxErrorKind::UnknownMacro, token.start, message))
    }

    fn common_slip(&self, expected: &str, previous: Token, next: Token) -> Option<String> {
        let source = &self.source.text;
        let is_comment =
            |token: Token| ["//", "/*"].iter().any(|mark| source[token.start as usize..].starts_with(mark));
        let starts_line = source.get(previous.end as usize..next.start as usize).is_some_and(|gap| gap.contains('\n'));
        let starts_statement = self.text(next).starts_with('_') || self.text(next).eq_ignore_ascii_case("if");
        let slip = if is_comment(previous) || is_comment(next) {
            "this comment was not taken out, as it stands in a string or after a lone double quote such as '\"'"
        } else if self.text(previous) == "," && self.text(next) == "]" {
            "an array cannot end in a comma"
        } else if expected == ";" && starts_line && starts_statement {
            "the statement before this one has no semicolon"
        } else {
            return None;
        };
        Some(slip.into())
    }

    fn misplaced_word(&self, previous: Token, next: Token) -> Option<String> {
        if let Some(name) = self.global_name(next) {
            return Some(format!("{name} is no command"));
        }
        if matches!(next.kind, TokenKind::Word(arities) if arities.contains(Arity::Unary)) {
            return Some(format!("{} takes nothing on its left", self.text(next)));
        }
        let TokenKind::Word(arities) = previous.kind else { return None };
        let word = self.text(previous);
        let starts_nothing = !word.starts_with('_') && arities.is_disjoint(Arity::Nular | Arity::Unary);
        starts_nothing.then(|| format!("{word} is no command that can stand here"))
    }

    /// The token's text, if it is a word that is neither a command nor a local variable.
    fn global_name(&self, token: Token) -> Option<&str> {
        let is_variable = matches!(token.kind, TokenKind::Word(arities) if arities.is_empty());
        Some(self.text(token)).filter(|name| is_variable && !name.starts_with('_'))
    }
}
