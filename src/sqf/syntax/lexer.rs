//! Splits preprocessed text into tokens.

use enumset::EnumSet;
use smol_str::SmolStr;

use crate::sqf::signatures::{self, Arity};

/// Bounds the memory of a syntax tree.
pub const TOKENS_MAX: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// With the arities that it has as a command: none for a variable.
    Word(EnumSet<Arity>),
    /// A command that is written with signs.
    Operator(EnumSet<Arity>),
    Number(f32),
    Text,
    /// One of `= ; , ( ) [ ] { } #`.
    Mark(u8),
    /// The parser reports it if it gets this far, so the first fault in the file is the one shown.
    Bad(BadToken),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum BadToken {
    #[strum(to_string = "a second byte order mark is an error")]
    ByteOrderMark,
    #[strum(to_string = "this character is no part of SQF")]
    Character,
    #[strum(to_string = "this string never ends")]
    EndlessString,
    #[strum(to_string = "a hexadecimal number needs digits")]
    Hexadecimal,
    #[strum(to_string = "this is no number")]
    Number,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

/// The last token is [`TokenKind::End`]. The error is the offset at which there are too many.
pub fn tokens(text: &str) -> Result<Vec<Token>, u32> {
    let mut tokens = Vec::new();
    let mut start = 0;
    loop {
        start += text.as_bytes()[start..].iter().take_while(|&&byte| byte <= b' ').count();
        if start == text.len() {
            let end = text.trim_end().len() as u32;
            tokens.push(Token { kind: TokenKind::End, start: end, end });
            return Ok(tokens);
        }
        if tokens.len() == TOKENS_MAX {
            return Err(start as u32);
        }
        let (kind, length) = first_token(&text[start..]);
        tokens.push(Token { kind, start: start as u32, end: (start + length) as u32 });
        start += length;
    }
}

/// A token for a reader that looks at code without parsing it.
#[derive(Debug, PartialEq)]
pub enum Lexeme {
    Text(SmolStr),
    Number(f32),
    /// A bracket, a separator or `=`.
    Mark(char),
}

impl Lexeme {
    pub fn text(&self) -> Option<&str> {
        if let Lexeme::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f32> {
        if let Lexeme::Number(number) = self { Some(*number).filter(|number| number.is_finite()) } else { None }
    }
}

/// Leaves out words, operators and whatever is no token.
pub fn literals_and_marks(text: &str) -> Vec<Lexeme> {
    let lexeme = |token: Token| match token.kind {
        TokenKind::Text => Some(Lexeme::Text(unquote(&text[token.start as usize..token.end as usize]))),
        TokenKind::Number(number) => Some(Lexeme::Number(number)),
        TokenKind::Mark(mark) => Some(Lexeme::Mark(mark.into())),
        _ => None,
    };
    tokens(text).unwrap_or_default().into_iter().filter_map(lexeme).collect()
}

/// The content of a string literal.
pub fn unquote(literal: &str) -> SmolStr {
    let quote = &literal[..1];
    let content = &literal[1..literal.len() - 1];
    if content.contains(quote) { content.replace(&quote.repeat(2), quote).into() } else { content.into() }
}

/// The length of the name or number that starts the text.
pub fn word_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
}

fn first_token(text: &str) -> (TokenKind, usize) {
    match text.as_bytes() {
        [b'_', ..] => (TokenKind::Word(EnumSet::empty()), word_length(text)),
        [b'a'..=b'z' | b'A'..=b'Z', ..] => {
            let word = &text[..word_length(text)];
            (TokenKind::Word(signatures::arities(word)), word.len())
        }
        [quote @ (b'"' | b'\''), ..] => string(text.as_bytes(), *quote),
        [b'0', b'x' | b'X', ..] => hexadecimal(text, 2),
        [b'$', ..] => hexadecimal(text, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => decimal(text),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'>', b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            (TokenKind::Operator(Arity::Binary.into()), 2)
        }
        [b'+' | b'-', ..] => (TokenKind::Operator(Arity::Unary | Arity::Binary), 1),
        [b'!', ..] => (TokenKind::Operator(Arity::Unary.into()), 1),
        [b'*' | b'/' | b'%' | b'^' | b'<' | b'>' | b':', ..] => (TokenKind::Operator(Arity::Binary.into()), 1),
        [mark @ (b'=' | b';' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'#'), ..] => {
            (TokenKind::Mark(*mark), 1)
        }
        _ if text.starts_with('\u{FEFF}') => (TokenKind::Bad(BadToken::ByteOrderMark), 3),
        _ => (TokenKind::Bad(BadToken::Character), text.ceil_char_boundary(1)),
    }
}

/// A quote is doubled to escape it.
fn string(text: &[u8], quote: u8) -> (TokenKind, usize) {
    let mut length = 0;
    while text.get(length) == Some(&quote) {
        match memchr::memchr(quote, &text[length + 1..]) {
            Some(inside) => length += inside + 2,
            None => return (TokenKind::Bad(BadToken::EndlessString), text.len()),
        }
    }
    (TokenKind::Text, length)
}

fn hexadecimal(text: &str, prefix: usize) -> (TokenKind, usize) {
    let mut number = 0.0;
    let mut length = prefix;
    for digit in text[prefix..].chars().map_while(|c| c.to_digit(16)) {
        number = number * 16.0 + f64::from(digit);
        length += 1;
    }
    let kind = if length == prefix { TokenKind::Bad(BadToken::Hexadecimal) } else { TokenKind::Number(number as f32) };
    (kind, length)
}

fn decimal(text: &str) -> (TokenKind, usize) {
    let digits_end = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_end(0);
    if text[end..].starts_with('.') {
        end = digits_end(end + 1);
    }
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let first_digit = end + 1 + usize::from(exponent.starts_with(['+', '-']));
        if digits_end(first_digit) > first_digit {
            end = digits_end(first_digit);
        }
    }
    (text[..end].parse().map_or(TokenKind::Bad(BadToken::Number), TokenKind::Number), end)
}
