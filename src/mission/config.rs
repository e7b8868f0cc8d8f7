//! The engine's config text, in which `mission.sqm` is written.

const DEPTH_MAX: usize = 64;

#[derive(Debug, Default)]
pub struct Class {
    pub line: usize,
    pub entries: Vec<(String, Entry)>,
}

#[derive(Debug)]
pub enum Entry {
    Class(Class),
    /// Numbers are kept as their text.
    Scalar(String),
    Array(Vec<Entry>),
}

#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub cause: String,
}

impl Class {
    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, entry)| entry)
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        if let Entry::Class(class) = self.entry(name)? { Some(class) } else { None }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.entry(name)?.text()
    }

    pub fn array(&self, name: &str) -> &[Entry] {
        if let Some(Entry::Array(items)) = self.entry(name) { items } else { &[] }
    }

    /// The classes `Item0`, `Item1` and so on, by number and not by place in the file.
    pub fn items(&self) -> Vec<&Class> {
        let mut items = Vec::new();
        for (name, entry) in &self.entries {
            if let (Some(number), Entry::Class(class)) = (name.to_ascii_lowercase().strip_prefix("item"), entry) {
                items.push((number.parse().unwrap_or(u64::MAX), class));
            }
        }
        items.sort_by_key(|&(number, _)| number);
        items.into_iter().map(|(_, class)| class).collect()
    }
}

impl Entry {
    pub fn text(&self) -> Option<&str> {
        if let Entry::Scalar(text) = self { Some(text) } else { None }
    }
}

pub fn parse(text: &str) -> Result<Class, SyntaxError> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    Parser { rest: text.trim_end_matches(['\x1A', '\0']), line: 1, line_end }.class_body(0)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    line_end: char,
}

impl<'a> Parser<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches(self.line_end).count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take_until(|c| !c.is_whitespace() && c != '\u{FEFF}');
            if self.rest.starts_with("//") {
                self.take_until(|c| c == '\n' || c == '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.advance(comment.find("*/").map_or(self.rest.len(), |end| end + 4));
            } else {
                return;
            }
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.starts_with(token) && !self.advance(token.len()).is_empty()
    }

    fn expected<T>(&self, what: &str) -> Result<T, SyntaxError> {
        let cause = match self.rest.chars().next() {
            Some(found) => format!("expected {what}, found {found:?}"),
            None => format!("expected {what}, but the file ends: it is truncated"),
        };
        Err(SyntaxError { line: self.line, cause })
    }

    fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("'{token}'")) }
    }

    fn name(&mut self) -> Result<&'a str, SyntaxError> {
        self.skip_blanks();
        match self.take_until(|c| !c.is_ascii_alphanumeric() && c != '_') {
            "" => self.expected("a class, a property or '}'"),
            name => Ok(name),
        }
    }

    fn deeper(&self, depth: usize) -> Result<usize, SyntaxError> {
        if depth == DEPTH_MAX {
            return Err(SyntaxError { line: self.line, cause: format!("braces nest deeper than {DEPTH_MAX}") });
        }
        Ok(depth + 1)
    }

    fn class_body(&mut self, depth: usize) -> Result<Class, SyntaxError> {
        let mut class = Class { line: self.line, entries: Vec::new() };
        loop {
            while self.eat(";") {}
            if if depth == 0 { self.rest.is_empty() } else { self.eat("}") } {
                return Ok(class);
            }
            let mut name = self.name()?;
            let entry = if name.eq_ignore_ascii_case("class") {
                name = self.name()?;
                let line = self.line;
                if self.eat(":") {
                    self.name()?;
                }
                self.expect("{")?;
                Entry::Class(Class { line, ..self.class_body(self.deeper(depth)?)? })
            } else {
                if self.eat("[") {
                    self.expect("]")?;
                }
                self.expect("=")?;
                self.value(depth, &[';', '}'])?
            };
            class.entries.push((name.to_owned(), entry));
        }
    }

    fn value(&mut self, depth: usize, ends: &[char]) -> Result<Entry, SyntaxError> {
        if self.eat("{") {
            let mut items = Vec::new();
            while !self.eat("}") {
                items.push(self.value(self.deeper(depth)?, &[',', ';', '}'])?);
                if !self.eat(",") && !self.rest.starts_with('}') {
                    return self.expected("',' or '}'");
                }
            }
            return Ok(Entry::Array(items));
        }
        if self.rest.starts_with('"') {
            return self.string().map(Entry::Scalar);
        }
        let mut chars = self.rest.char_indices();
        let is_end = |&(at, c): &(usize, char)| {
            ends.contains(&c) || c == '\n' || c == '\r' || ["//", "/*"].iter().any(|it| self.rest[at..].starts_with(it))
        };
        let length = chars.find(is_end).map_or(self.rest.len(), |(at, _)| at);
        Ok(Entry::Scalar(self.advance(length).trim().to_owned()))
    }

    /// The editor writes a line break in a string as `" \n "`.
    fn string(&mut self) -> Result<String, SyntaxError> {
        let (line, mut text) = (self.line, String::new());
        loop {
            self.expect("\"")?;
            text.push_str(self.take_until(|c| c == '"'));
            if self.rest.is_empty() {
                return Err(SyntaxError { line, cause: "this string never ends: the file is truncated".into() });
            }
            self.advance(1);
            if self.rest.starts_with('"') {
                text.push('"');
            } else if self.eat("\\n") {
                text.push('\n');
            } else {
                return Ok(text);
            }
        }
    }
}
