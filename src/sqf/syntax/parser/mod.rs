//! Builds the syntax tree. Unary commands bind tightest, and every level goes from left to right.

mod unexpected;

use enumset::EnumSet;
use smol_str::SmolStr;

use super::ast::{Expr, ExprKind, Link, Statement};
use super::lexer::{self, TOKENS_MAX, Token, TokenKind, unquote};
use super::{Source, SyntaxError, SyntaxErrorKind};
use crate::sqf::signatures::{self, Arity};
use crate::sqf::{Assumption, Assumptions};

/// Counts brackets, unary commands and right-hand sides. The real mission stays under 100.
const DEPTH_MAX: usize = 256;

/// The error is boxed to keep the result small, since every level of the descent passes one up.
type Parsed<T> = Result<T, Box<SyntaxError>>;

/// The statements that would run, and the first error. By default a file with an error has none.
pub fn parse(source: &Source, engine: Assumptions) -> (Vec<Statement>, Option<SyntaxError>) {
    let mut parser = match Parser::new(source, engine) {
        Ok(parser) => parser,
        Err(error) => return (Vec::new(), Some(*error)),
    };
    let mut statements = Vec::new();
    let mut first_error = None;
    while parser.peek().kind != TokenKind::End {
        let start = parser.next;
        match parser.statement(TokenKind::End) {
            Ok(statement) => statements.extend(statement),
            Err(error) if engine.has(Assumption::ParseLosesStatement) => {
                first_error.get_or_insert(*error);
                parser.skip_statement(start);
            }
            Err(error) => return (Vec::new(), Some(*error)),
        }
    }
    (statements, first_error)
}

/// A higher level binds tighter.
fn precedence(command: &str) -> u8 {
    let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(command));
    match command {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" | ">>" => 3,
        "+" | "-" => 6,
        "*" | "/" | "%" => 7,
        "^" => 8,
        _ if is_one_of(&["or"]) => 1,
        _ if is_one_of(&["and"]) => 2,
        _ if is_one_of(&["else"]) => 5,
        _ if is_one_of(&["min", "max"]) => 6,
        _ if is_one_of(&["mod", "atan2"]) => 7,
        _ => 4,
    }
}

struct Parser<'a> {
    source: &'a Source,
    engine: Assumptions,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    /// What the open arrays and blocks hold so far. Each is moved out at its exact size, which keeps the tree small.
    items: Vec<Expr>,
    statements: Vec<Statement>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, engine: Assumptions) -> Parsed<Parser<'a>> {
        let mut tokens = lexer::tokens(&source.text).map_err(|at| {
            source.error(SyntaxErrorKind::Limit, at, format!("the script has more than {TOKENS_MAX} tokens"))
        })?;
        if engine.has(Assumption::FewerCommands) {
            for token in &mut tokens {
                if signatures::is_disputed(&source.text[token.start as usize..token.end as usize]) {
                    token.kind = TokenKind::Word(EnumSet::empty());
                }
            }
        }
        Ok(Parser { source, engine, tokens, next: 0, depth: 0, items: Vec::new(), statements: Vec::new() })
    }

    /// Reads up to and including a separator. `None` is an empty statement.
    fn statement(&mut self, end: TokenKind) -> Parsed<Option<Statement>> {
        if self.eat(b';') || self.eat(b',') {
            return Ok(None);
        }
        let at = self.peek().start;
        let is_private = self.is_at_declaration("local");
        if is_private {
            self.next += 1;
        }
        let target = self.target()?;
        let value = self.binary(0)?;
        if self.eat(b',') {
            if self.engine.has(Assumption::CommaIsError) && self.is_at(b';') {
                let message = "a comma is followed by a semicolon";
                return Err(self.error(SyntaxErrorKind::CommaBeforeSemicolon, self.peek().start, message));
            }
        } else if !self.eat(b';') && self.peek().kind != end {
            return Err(self.unexpected(if self.peek().kind == TokenKind::End { "}" } else { ";" }));
        }
        Ok(Some(Statement { target, is_private, value, at }))
    }

    /// Whether `keyword _name =` comes next.
    fn is_at_declaration(&self, keyword: &str) -> bool {
        self.token(self.next + 2).kind == TokenKind::Mark(b'=')
            && self.text(self.peek()).eq_ignore_ascii_case(keyword)
            && self.text(self.token(self.next + 1)).starts_with('_')
    }

    /// Reads `name =`, if that comes next.
    fn target(&mut self) -> Parsed<Option<SmolStr>> {
        let token = self.peek();
        if self.token(self.next + 1).kind != TokenKind::Mark(b'=') {
            return Ok(None);
        }
        let name = self.text(token);
        let arities = match token.kind {
            TokenKind::Word(arities) => arities,
            // Digits make a name too. `0 = [] execVM "a.sqf"` is the usual way to drop a value in an init field.
            TokenKind::Number(_) if name.bytes().all(|byte| byte.is_ascii_digit()) => EnumSet::empty(),
            _ => return Ok(None),
        };
        if !arities.is_disjoint(Arity::Nular | Arity::Unary) {
            let message = format!("{name} is a command, and cannot be assigned to");
            return Err(self.error(SyntaxErrorKind::ReservedName, token.start, message));
        }
        self.next += 2;
        Ok(Some(name.into()))
    }

    /// Moves past the semicolon that ends the statement which starts at that token.
    fn skip_statement(&mut self, start: usize) {
        self.depth = 0;
        let mut open = 0_usize;
        for (index, token) in self.tokens.iter().enumerate().skip(start) {
            match token.kind {
                TokenKind::Mark(b'(' | b'[' | b'{') => open += 1,
                TokenKind::Mark(b')' | b']' | b'}') => open = open.saturating_sub(1),
                TokenKind::Mark(b';') if open == 0 => {
                    self.next = self.next.max(index + 1);
                    return;
                }
                _ => {}
            }
        }
        self.next = self.tokens.len();
    }

    /// Reads an operand and the binary commands of at least that precedence that follow it.
    fn binary(&mut self, least: u8) -> Parsed<Expr> {
        let first = self.nested(Self::operand)?;
        let mut links = Vec::new();
        while self.is_at_binary_command() {
            let token = self.peek();
            let command = self.text(token);
            let level = precedence(command);
            if level < least {
                break;
            }
            self.next += 1;
            let right = self.nested(|parser| parser.binary(level + 1))?;
            if links.is_empty() {
                // Most chains have one link, and a first push would make room for four.
                links.reserve_exact(1);
            }
            links.push(Link { command: command.into(), at: token.start, right });
        }
        links.shrink_to_fit();
        Ok(if links.is_empty() { first } else { Expr { at: first.at, kind: ExprKind::Chain(Box::new(first), links) } })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        self.next += 1;
        let kind = match token.kind {
            TokenKind::Number(number) => ExprKind::Number(number),
            TokenKind::Text => ExprKind::Text(unquote(self.text(token))),
            TokenKind::Word(arities) => self.word(token, arities)?,
            TokenKind::Operator(arities) if arities.contains(Arity::Unary) => self.unary(token)?,
            TokenKind::Mark(b'(') => {
                let inner = self.binary(0)?;
                return if self.eat(b')') { Ok(inner) } else { Err(self.unexpected(")")) };
            }
            TokenKind::Mark(b'[') => self.array()?,
            TokenKind::Mark(b'{') => self.code(token)?,
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a value"));
            }
        };
        Ok(Expr { kind, at: token.start })
    }

    fn word(&mut self, token: Token, arities: EnumSet<Arity>) -> Parsed<ExprKind> {
        let is_nular = arities.contains(Arity::Nular);
        if arities.contains(Arity::Unary) && (!is_nular || self.is_at_operand()) {
            return self.unary(token);
        }
        let name = self.text(token).into();
        Ok(if is_nular { ExprKind::Nular(name) } else { ExprKind::Variable(name) })
    }

    fn unary(&mut self, command: Token) -> Parsed<ExprKind> {
        let operand = self.nested(Self::operand)?;
        Ok(ExprKind::Unary(self.text(command).into(), Box::new(operand)))
    }

    fn array(&mut self) -> Parsed<ExprKind> {
        let start = self.items.len();
        while !self.eat(b']') {
            if self.items.len() > start && !self.eat(b',') {
                return Err(self.unexpected(", or ]"));
            }
            let item = self.binary(0)?;
            self.items.push(item);
        }
        Ok(ExprKind::Array(self.items.drain(start..).collect()))
    }

    fn code(&mut self, opening: Token) -> Parsed<ExprKind> {
        let start = self.statements.len();
        while !self.is_at(b'}') {
            if self.peek().kind == TokenKind::End {
                return Err(self.error(SyntaxErrorKind::Unclosed, opening.start, "this { is never closed"));
            }
            let statement = self.statement(TokenKind::Mark(b'}'))?;
            self.statements.extend(statement);
        }
        let closing = self.peek().start;
        self.next += 1;
        Ok(ExprKind::Code(self.statements.drain(start..).collect(), closing))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEPTH_MAX {
            let message = format!("the script nests deeper than {DEPTH_MAX}");
            return Err(self.error(SyntaxErrorKind::Limit, self.peek().start, message));
        }
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    /// Past the end, this is the last token again.
    fn token(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> Token {
        self.token(self.next)
    }

    fn text(&self, token: Token) -> &'a str {
        &self.source.text[token.start as usize..token.end as usize]
    }

    fn is_at(&self, mark: u8) -> bool {
        self.peek().kind == TokenKind::Mark(mark)
    }

    fn is_at_binary_command(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Word(arities) | TokenKind::Operator(arities) if arities.contains(Arity::Binary))
    }

    fn is_at_operand(&self) -> bool {
        let has_ended = matches!(self.peek().kind, TokenKind::End | TokenKind::Mark(b';' | b',' | b')' | b']' | b'}'));
        !has_ended && !self.is_at_binary_command()
    }

    fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.is_at(mark);
        if is_next {
            self.next += 1;
        }
        is_next
    }

    fn error(&self, kind: SyntaxErrorKind, at: u32, message: impl Into<String>) -> Box<SyntaxError> {
        Box::new(self.source.error(kind, at, message))
    }
}
