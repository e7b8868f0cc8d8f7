//! Splits preprocessed text into tokens.

use smol_str::SmolStr;

use super::macros::is_in_word;

const SYMBOLS: [&str; 27] = [
    "==", "!=", "<=", ">=", ">>", "&&", "||", "+", "-", "*", "/", "%", "^", "<", ">", "!", ":", "=", ";", ",", "(",
    ")", "[", "]", "{", "}", "#",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(SmolStr),
    Number(f32),
    Text(SmolStr),
    Symbol(&'static str),
    /// The parser reports it if it gets this far, so the first fault in the file is the one shown.
    Bad(&'static str),
    End,
}

/// Each token with its offset. The last is [`Token::End`].
pub fn tokens(text: &str) -> Vec<(Token, u32)> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(|c: char| c <= ' ');
        let (token, length) = first_token(rest);
        let at = if token == Token::End { text.trim_end().len() } else { text.len() - rest.len() };
        tokens.push((token, at as u32));
        if length == 0 {
            return tokens;
        }
        rest = &rest[length..];
    }
}

fn first_token(text: &str) -> (Token, usize) {
    let word_length = |text: &str| text.find(|c| !is_in_word(c)).unwrap_or(text.len());
    match text.as_bytes() {
        [] => (Token::End, 0),
        [quote @ (b'"' | b'\''), ..] => string(text, char::from(*quote)),
        [b'0', b'x' | b'X', ..] => hexadecimal(text, 2),
        [b'$', ..] => hexadecimal(text, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => decimal(text),
        _ if text.starts_with(is_in_word) => (Token::Word(text[..word_length(text)].into()), word_length(text)),
        _ => match SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None if text.starts_with('\u{FEFF}') => (Token::Bad("a second byte order mark is an error"), 3),
            None => (Token::Bad("this character is no part of SQF"), text.ceil_char_boundary(1)),
        },
    }
}

fn string(text: &str, quote: char) -> (Token, usize) {
    let (mut content, mut rest) = (String::new(), &text[1..]);
    while let Some((part, after)) = rest.split_once(quote) {
        content.push_str(part);
        let Some(more) = after.strip_prefix(quote) else {
            return (Token::Text(content.into()), text.len() - after.len());
        };
        content.push(quote);
        rest = more;
    }
    (Token::Bad("this string never ends"), text.len())
}

fn hexadecimal(text: &str, prefix: usize) -> (Token, usize) {
    let digits = text[prefix..].chars().map_while(|c| c.to_digit(16));
    match digits.clone().count() {
        0 => (Token::Bad("a hexadecimal number needs digits"), prefix),
        count => {
            (Token::Number(digits.fold(0.0, |number, digit| number * 16.0 + f64::from(digit)) as f32), prefix + count)
        }
    }
}

fn decimal(text: &str) -> (Token, usize) {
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
    (text[..end].parse().map_or(Token::Bad("this is no number"), Token::Number), end)
}
