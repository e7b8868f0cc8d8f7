//! `#define` and the expansion of macros: whole words, anywhere outside double quotes.
//!
//! Unlike C's preprocessor, the engine's expands each word once, from left to right. `##` only parts two words, `#`
//! quotes whatever the next word expands to, and what has been expanded is never read again.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::SyntaxErrorKind;
use super::lexer::word_length;

const DEPTH_MAX: usize = 64;
/// What the macros of one file may add up to, uses within uses included.
const EXPANDED_BYTES_MAX: usize = 8 << 20;
const PARAMETERS_MAX: usize = 256;

/// An error that the caller gives a place.
pub struct Unplaced {
    pub kind: SyntaxErrorKind,
    pub message: String,
}

impl Unplaced {
    pub fn new(kind: SyntaxErrorKind, message: impl Into<String>) -> Unplaced {
        Unplaced { kind, message: message.into() }
    }
}

struct Macro {
    /// `None` is a macro that takes no brackets.
    parameters: Option<Vec<SmolStr>>,
    body: String,
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<SmolStr, Macro>,
    expanded_bytes: usize,
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, text: &str) -> Result<(), Unplaced> {
        let (name, mut body) = text.split_at(word_length(text));
        if name.is_empty() {
            return Err(Unplaced::new(SyntaxErrorKind::BadMacro, "#define needs a name"));
        }
        let mut parameters = None;
        if body.starts_with('(') {
            let Some((names, after)) = split_arguments(body) else {
                let message = format!("the parameters of {name} have no closing bracket");
                return Err(Unplaced::new(SyntaxErrorKind::BadMacro, message));
            };
            if names.len() > PARAMETERS_MAX {
                let message = format!("the macro {name} has more than {PARAMETERS_MAX} parameters");
                return Err(Unplaced::new(SyntaxErrorKind::Limit, message));
            }
            parameters = Some(names.iter().map(|name| name.trim().into()).collect());
            body = after;
        }
        self.defined.insert(name.into(), Macro { parameters, body: body.trim().into() });
        Ok(())
    }

    /// Expands the first line of `text`, and returns its length. A string or a macro's arguments carry it on.
    pub fn expand_line(&mut self, text: &str, file: &str, line: u32, output: &mut String) -> Result<usize, Unplaced> {
        let length = line_length(text);
        if self.defined.is_empty() && !text[..length].contains("__") {
            output.push_str(&text[..length]);
            return Ok(length);
        }
        let mut expansion = Expansion {
            defined: &self.defined,
            expanded_bytes: &mut self.expanded_bytes,
            active: Vec::new(),
            depth: 0,
            file,
            line,
        };
        let mut rest = text;
        while !rest.is_empty() && !rest.starts_with('\n') {
            rest = expansion.token(rest, None, output)?;
        }
        Ok(text.len() - rest.len())
    }
}

/// The arguments of the macro whose body is being read.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    names: &'a [SmolStr],
    values: &'a [String],
}

impl Arguments<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.names.iter().position(|known| known == name).map(|index| self.values[index].as_str())
    }
}

struct Expansion<'a> {
    defined: &'a HashMap<SmolStr, Macro>,
    expanded_bytes: &'a mut usize,
    /// A macro is not expanded inside itself, so a cycle ends.
    active: Vec<&'a str>,
    depth: usize,
    file: &'a str,
    line: u32,
}

impl Expansion<'_> {
    fn all(&mut self, mut text: &str, arguments: Option<Arguments<'_>>, output: &mut String) -> Result<(), Unplaced> {
        self.spend(text.len() + 1)?;
        while !text.is_empty() {
            text = self.token(text, arguments, output)?;
        }
        Ok(())
    }

    /// Expands the first token, and returns what follows it. `arguments` is `None` outside a macro's body.
    fn token<'t>(
        &mut self,
        text: &'t str,
        arguments: Option<Arguments<'_>>,
        output: &mut String,
    ) -> Result<&'t str, Unplaced> {
        if word_length(text) > 0 {
            return self.word(text, arguments, output);
        }
        if arguments.is_some() {
            if let Some(rest) = text.strip_prefix("##") {
                return Ok(rest);
            }
            if let Some(quoted) = text.strip_prefix('#').filter(|rest| word_length(rest) > 0) {
                output.push('"');
                let rest = self.word(quoted, arguments, output)?;
                output.push('"');
                return Ok(rest);
            }
        }
        let length = if text.starts_with('"') { string_length(text) } else { text.ceil_char_boundary(1) };
        output.push_str(&text[..length]);
        Ok(&text[length..])
    }

    fn word<'t>(
        &mut self,
        text: &'t str,
        arguments: Option<Arguments<'_>>,
        output: &mut String,
    ) -> Result<&'t str, Unplaced> {
        let (word, rest) = text.split_at(word_length(text));
        if let Some(value) = arguments.as_ref().and_then(|arguments| arguments.get(word)) {
            self.spend(value.len())?;
            output.push_str(value);
            return Ok(rest);
        }
        let found = self.defined.get_key_value(word).filter(|_| !self.active.contains(&word));
        let Some((name, used)) = found.filter(|(_, used)| used.parameters.is_none() || rest.starts_with('(')) else {
            match word {
                "__LINE__" => output.push_str(&self.line.to_string()),
                "__FILE__" => {
                    self.spend(self.file.len())?;
                    output.extend(["\"", self.file, "\""]);
                }
                _ => output.push_str(word),
            }
            return Ok(rest);
        };
        if self.depth == DEPTH_MAX {
            return Err(Unplaced::new(SyntaxErrorKind::Limit, format!("macros nest deeper than {DEPTH_MAX}")));
        }
        self.depth += 1;
        let names = used.parameters.as_deref().unwrap_or_default();
        let (values, rest) = match used.parameters {
            Some(_) => self.read_arguments(name, names.len(), rest, arguments)?,
            None => (Vec::new(), rest),
        };
        self.active.push(name);
        self.all(&used.body, Some(Arguments { names, values: &values }), output)?;
        self.active.pop();
        self.depth -= 1;
        Ok(rest)
    }

    /// The arguments are parted before they are expanded, so a comma that comes out of one parts nothing.
    fn read_arguments<'t>(
        &mut self,
        name: &str,
        count: usize,
        text: &'t str,
        outer: Option<Arguments<'_>>,
    ) -> Result<(Vec<String>, &'t str), Unplaced> {
        let Some((arguments, rest)) = split_arguments(text) else {
            return Err(Unplaced::new(SyntaxErrorKind::BadMacro, format!("{name}( has no closing bracket")));
        };
        if arguments.len() != count {
            let message = format!("the macro {name} takes {count} arguments, not {}", arguments.len());
            return Err(Unplaced::new(SyntaxErrorKind::BadMacro, message));
        }
        let mut values = Vec::new();
        for argument in arguments {
            let mut value = String::new();
            // All that a macro expands to counts as the line on which it is used.
            self.all(&argument.replace('\n', " "), outer, &mut value)?;
            values.push(value);
        }
        Ok((values, rest))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Unplaced> {
        *self.expanded_bytes += bytes;
        if *self.expanded_bytes > EXPANDED_BYTES_MAX {
            let message = format!("macros expand to more than {} MiB", EXPANDED_BYTES_MAX >> 20);
            return Err(Unplaced::new(SyntaxErrorKind::Limit, message));
        }
        Ok(())
    }
}

/// Up to the first line break outside double quotes.
pub fn line_length(text: &str) -> usize {
    let mut length = 0;
    while let Some(offset) = memchr::memchr2(b'\n', b'"', &text.as_bytes()[length..]) {
        length += offset;
        if text.as_bytes()[length] == b'\n' {
            return length;
        }
        length += string_length(&text[length..]);
    }
    text.len()
}

/// With both of its quotes.
fn string_length(text: &str) -> usize {
    text[1..].find('"').map_or(text.len(), |end| end + 2)
}

/// The arguments in the brackets that start the text, and what follows them. Square brackets shield no comma.
fn split_arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    let mut arguments = Vec::new();
    let mut start = 1;
    let mut depth = 0;
    let mut in_string = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' | b')' if depth == 0 => {
                arguments.push(&text[start..offset]);
                start = offset + 1;
                if byte == b')' {
                    return Some((arguments, &text[start..]));
                }
            }
            _ => {}
        }
    }
    None
}
