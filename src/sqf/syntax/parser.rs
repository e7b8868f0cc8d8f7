//! Builds the syntax tree. Unary commands bind tightest, and every level goes from left to right.

use enumset::EnumSet;
use smol_str::{SmolStr, StrExt};

use super::ast::{Expr, ExprKind, Link, Statement};
use super::lexer::{Token, tokens};
use super::{Source, SyntaxError};
use crate::sqf::signatures::{self, Arity, LaterCommand};
use crate::sqf::{Assumption, Assumptions};

/// Counts brackets, unary commands and right-hand sides. The real mission stays under 100.
const DEPTH_MAX: usize = 256;

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'a> {
    source: &'a Source,
    engine: Assumptions,
    tokens: Vec<(Token, u32)>,
    next: usize,
    depth: usize,
}

/// The statements that would run, and the first error. By default a file with an error has none.
pub fn parse(source: &Source, engine: Assumptions) -> (Vec<Statement>, Option<SyntaxError>) {
    let mut parser = Parser { source, engine, tokens: tokens(&source.text), next: 0, depth: 0 };
    let (mut statements, mut first_error) = (Vec::new(), None);
    while *parser.peek() != Token::End {
        let start = parser.next;
        match parser.statement(&Token::End) {
            Ok(statement) => statements.extend(statement),
            Err(error) if engine.has(Assumption::ParseLosesStatement) => {
                first_error.get_or_insert(error);
                parser.skip_statement(start);
            }
            Err(error) => return (Vec::new(), Some(error)),
        }
    }
    (statements, first_error)
}

fn precedence(command: &str) -> u8 {
    match command {
        "||" | "or" => 1,
        "&&" | "and" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" | ">>" => 3,
        "else" => 5,
        "+" | "-" | "min" | "max" => 6,
        "*" | "/" | "%" | "mod" | "atan2" => 7,
        "^" => 8,
        _ => 4,
    }
}

impl Parser<'_> {
    fn token(&self, index: usize) -> &(Token, u32) {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token {
        &self.token(self.next).0
    }

    fn at(&self) -> u32 {
        self.token(self.next).1
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let is_next = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(is_next);
        is_next
    }

    fn arities(&self, word: &str) -> EnumSet<Arity> {
        if word.starts_with('_') || self.is_rejected(word) { EnumSet::empty() } else { signatures::arities(word) }
    }

    fn is_rejected(&self, word: &str) -> bool {
        self.engine.has(Assumption::FewerCommands) && signatures::is_disputed(word)
    }

    /// A word that is no command reads as a variable, so a later engine's command shows up as the
    /// token after it, or as itself, being out of place.
    fn unexpected(&self, expected: &str) -> SyntaxError {
        let (previous, next) = (self.token(self.next.saturating_sub(1)), self.token(self.next));
        let later = [previous, next].into_iter().rev().find_map(|(token, at)| match token {
            Token::Word(word)
                if self.is_rejected(word) || signatures::later_command(word) == Some(LaterCommand::WithOperands) =>
            {
                Some((word, *at))
            }
            _ => None,
        });
        let message = match (&previous.0, &next.0, later) {
            (_, Token::Bad(cause), _) => (*cause).into(),
            (.., Some((word, at))) => {
                return self
                    .source
                    .error(at, format!("{word} is no command in Arma 2 OA 1.64: it came with a later game"));
            }
            (_, Token::Symbol("#"), _) => "# is Arma 3 only: use select".into(),
            (_, Token::Symbol("="), _) if matches!(&self.token(self.next.saturating_sub(2)).0, Token::Word(word) if word.eq_ignore_ascii_case("private")) => {
                "private with an assignment is Arma 3 only: write private \"_name\"; first".into()
            }
            (_, Token::End, _) => format!("expected {expected}, but the script ends"),
            (_, Token::Word(word), _) if self.arities(word).is_empty() && !word.starts_with('_') => {
                format!("expected {expected}; {word} is no command")
            }
            (_, Token::Word(word), _) if self.arities(word).contains(Arity::Unary) => {
                format!("expected {expected}; {word} takes nothing on its left")
            }
            (Token::Word(word), ..)
                if !word.starts_with('_') && self.arities(word).is_disjoint(Arity::Nular | Arity::Unary) =>
            {
                format!("expected {expected}; {word} is no command that can stand here")
            }
            _ => format!("expected {expected}"),
        };
        self.source.error(next.1, message)
    }

    /// Reads up to and including a separator. `None` is an empty statement.
    fn statement(&mut self, end: &Token) -> Parsed<Option<Statement>> {
        if self.eat(";") || self.eat(",") {
            return Ok(None);
        }
        let at = self.at();
        let target = match (self.peek(), &self.token(self.next + 1).0) {
            (Token::Word(name), Token::Symbol("=")) => Some(name.clone()),
            _ => None,
        };
        if let Some(name) = &target {
            if !self.arities(name).is_disjoint(Arity::Nular | Arity::Unary) {
                return Err(self.source.error(at, format!("{name} is a command, and cannot be assigned to")));
            }
            self.next += 2;
        }
        let value = self.binary(0)?;
        if self.eat(",") {
            if self.engine.has(Assumption::CommaIsError) && *self.peek() == Token::Symbol(";") {
                return Err(self.source.error(self.at(), "a comma is followed by a semicolon"));
            }
        } else if !self.eat(";") && self.peek() != end {
            return Err(self.unexpected(if *self.peek() == Token::End { "}" } else { ";" }));
        }
        Ok(Some(Statement { target, value, at }))
    }

    fn skip_statement(&mut self, start: usize) {
        let mut open = 0_usize;
        let length = self.tokens[start..].iter().position(|(token, _)| {
            match token {
                Token::Symbol("(" | "[" | "{") => open += 1,
                Token::Symbol(")" | "]" | "}") => open = open.saturating_sub(1),
                _ => {}
            }
            open == 0 && *token == Token::Symbol(";")
        });
        (self.next, self.depth) = (length.map_or(self.tokens.len(), |length| (start + length + 1).max(self.next)), 0);
    }

    fn binary_command(&self) -> Option<(SmolStr, u8)> {
        match self.peek() {
            Token::Symbol("!" | "=" | ";" | "," | "(" | ")" | "[" | "]" | "{" | "}" | "#") => None,
            Token::Symbol(symbol) => Some((SmolStr::new_static(symbol), precedence(symbol))),
            Token::Word(word) if self.arities(word).contains(Arity::Binary) => {
                Some((word.clone(), precedence(&word.to_ascii_lowercase_smolstr())))
            }
            _ => None,
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEPTH_MAX {
            return Err(self.source.error(self.at(), format!("the script nests deeper than {DEPTH_MAX}")));
        }
        self.depth += 1;
        let read = read(self)?;
        self.depth -= 1;
        Ok(read)
    }

    fn binary(&mut self, least: u8) -> Parsed<Expr> {
        let (first, mut links) = (self.nested(Self::operand)?, Vec::new());
        while let Some((command, level)) = self.binary_command().filter(|&(_, level)| level >= least) {
            let at = self.at();
            self.next += 1;
            links.push(Link { command, at, right: self.nested(|parser| parser.binary(level + 1))? });
        }
        Ok(if links.is_empty() { first } else { Expr { at: first.at, kind: ExprKind::Chain(Box::new(first), links) } })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let (token, at) = self.token(self.next).clone();
        self.next += 1;
        let kind = match token {
            Token::Number(number) => ExprKind::Number(number),
            Token::Text(text) => ExprKind::Text(text),
            Token::Symbol(sign @ ("-" | "+" | "!")) => {
                ExprKind::Unary(SmolStr::new_static(sign), Box::new(self.nested(Self::operand)?))
            }
            Token::Symbol("(") => {
                let inner = self.binary(0)?;
                return if self.eat(")") { Ok(inner) } else { Err(self.unexpected(")")) };
            }
            Token::Symbol("[") => ExprKind::Array(self.items()?),
            Token::Symbol("{") => self.code(at)?,
            Token::Word(word) => self.word(word)?,
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a value"));
            }
        };
        Ok(Expr { kind, at })
    }

    fn word(&mut self, word: SmolStr) -> Parsed<ExprKind> {
        let arities = self.arities(&word);
        let has_operand = || {
            self.binary_command().is_none()
                && !matches!(self.peek(), Token::End | Token::Symbol(";" | "," | ")" | "]" | "}"))
        };
        Ok(if arities.contains(Arity::Unary) && (!arities.contains(Arity::Nular) || has_operand()) {
            ExprKind::Unary(word, Box::new(self.nested(Self::operand)?))
        } else if arities.contains(Arity::Nular) {
            ExprKind::Nular(word)
        } else {
            ExprKind::Variable(word)
        })
    }

    fn items(&mut self) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat("]") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.unexpected(", or ]"));
            }
            items.push(self.binary(0)?);
        }
        Ok(items)
    }

    fn code(&mut self, opening: u32) -> Parsed<ExprKind> {
        let (mut statements, end) = (Vec::new(), Token::Symbol("}"));
        while *self.peek() != end {
            if *self.peek() == Token::End {
                return Err(self.source.error(opening, "this { is never closed"));
            }
            statements.extend(self.statement(&end)?);
        }
        let closing = self.at();
        self.next += 1;
        Ok(ExprKind::Code(statements, closing))
    }
}
