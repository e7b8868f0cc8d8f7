//! Reads config text that has been through the preprocessor.

use foldhash::HashMap;

use super::value::parse_number;
use super::{Config, ConfigBuilder, ConfigValue, NodeId};
use crate::sqf::syntax::{Source, SyntaxError, SyntaxErrorKind};

const DEPTH_MAX: usize = 64;
/// Entries and array items together, which bounds memory.
const ITEMS_MAX: usize = 12_000_000;

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(source: &Source) -> Parsed<Config> {
    let mut parser = Parser {
        source,
        // DOS editors end a file with a control character.
        text: source.text.trim_end_matches(['\x1A', '\0']),
        at: 0,
        builder: ConfigBuilder::default(),
        constants: HashMap::default(),
        string_lines: Vec::new(),
        items: 0,
    };
    parser.class_body(Config::ROOT, 0)?;
    Ok(parser.builder.finish())
}

struct Parser<'a> {
    source: &'a Source,
    text: &'a str,
    at: usize,
    builder: ConfigBuilder,
    /// The names that `enum` has given to numbers, in lower case.
    constants: HashMap<String, f32>,
    /// Where each line of the last string starts.
    string_lines: Vec<usize>,
    items: usize,
}

impl<'a> Parser<'a> {
    fn class_body(&mut self, class: NodeId, depth: usize) -> Parsed<()> {
        loop {
            while self.eat(";") {}
            let has_ended = if depth == 0 { self.rest().is_empty() } else { self.eat("}") };
            if has_ended {
                return Ok(());
            }
            self.entry(class, depth)?;
        }
    }

    fn entry(&mut self, owner: NodeId, depth: usize) -> Parsed<()> {
        self.count_items(1)?;
        let (file, line) = self.source.file_and_line(self.at as u32);
        self.builder.set_origin(file, line);
        let word = self.name(if depth == 0 { "a class or a property" } else { "a class, a property or '}'" })?;
        self.skip_blanks();
        if self.rest().starts_with(['=', '[']) {
            self.property(owner, word, depth)
        } else if word.eq_ignore_ascii_case("class") {
            self.class(owner, depth)
        } else if word.eq_ignore_ascii_case("delete") {
            let name = self.name("the name of a class")?;
            self.builder.delete(owner, name);
            Ok(())
        } else if word.eq_ignore_ascii_case("enum") {
            self.enumeration()
        } else if word == "__EXEC" {
            self.skip_brackets()
        } else {
            Err(self.expected("'='"))
        }
    }

    fn class(&mut self, owner: NodeId, depth: usize) -> Parsed<()> {
        let start = self.at;
        let name = self.name("the name of a class")?;
        // The parent is found first: in `class Turrets: Turrets` it is the inherited class of that name.
        let parent = if self.eat(":") { Some(self.parent(owner)?) } else { None };
        if parent.is_none() && self.eat(";") {
            self.builder.declare(owner, name);
            return Ok(());
        }
        self.builder.note_if_defined(owner, name);
        let was_declared = self.builder.config().own_child(owner, name).filter(|&id| self.is_only_declared(id));
        let class = self.builder.class(owner, name);
        // After `class Turrets;` the same words name a class that another file defines.
        if let Some(parent) = parent.filter(|&parent| Some(parent) != was_declared) {
            let result = self.builder.set_parent(class, parent);
            result.map_err(|error| self.error(SyntaxErrorKind::Inheritance, start, error.to_string()))?;
        }
        if parent.is_some() && self.eat(";") {
            return Ok(());
        }
        self.expect("{")?;
        self.class_body(class, self.deeper(depth)?)
    }

    fn is_only_declared(&self, id: NodeId) -> bool {
        self.builder.config().is_only_declared(id)
    }

    fn parent(&mut self, scope: NodeId) -> Parsed<NodeId> {
        let name = self.name("the name of the parent class")?;
        if let Some(parent) = self.builder.find_class(scope, name) {
            return Ok(parent);
        }
        // The parent may be defined in text that we do not have.
        let config = self.builder.config();
        let mut scopes = std::iter::successors(Some(scope), |&class| config.owner(class));
        let has_unknown_ancestor = scopes.any(|class| config.ancestry(class).any(|id| config.is_only_declared(id)));
        if has_unknown_ancestor || !self.source.unread_includes().is_empty() {
            return Ok(self.builder.declare(scope, name));
        }
        let message = format!("the parent class {name} is not defined before this line");
        Err(self.error(SyntaxErrorKind::Inheritance, self.at - name.len(), message))
    }

    fn property(&mut self, owner: NodeId, name: &str, depth: usize) -> Parsed<()> {
        let is_array = self.eat("[");
        if is_array {
            self.expect("]")?;
        }
        if is_array && self.eat("+=") {
            let mut items = self.builder.config().array(owner, name).to_vec();
            self.count_items(items.iter().map(item_count).sum())?;
            self.expect("{")?;
            items.extend(self.array(depth)?);
            self.builder.property(owner, name, items);
            return Ok(());
        }
        self.expect("=")?;
        self.string_lines.clear();
        let value = self.value(depth, b";}")?;
        let has_lines = matches!(value, ConfigValue::Text(_)) && self.string_lines.len() > 1;
        self.builder.note_if_defined(owner, name);
        let id = self.builder.property(owner, name, value);
        if has_lines {
            let lines = self.string_lines.iter().map(|&at| self.source.file_and_line(at as u32).1);
            self.builder.set_text_lines(id, lines.collect());
        }
        Ok(())
    }

    fn enumeration(&mut self) -> Parsed<()> {
        self.expect("{")?;
        let mut number = 0.0;
        while !self.eat("}") {
            self.count_items(1)?;
            let name = self.name("a name or '}'")?;
            if self.eat("=") {
                number = self.unquoted(b",}")?.to_number().unwrap_or(number);
            }
            self.constants.insert(name.to_ascii_lowercase(), number);
            number += 1.0;
            self.eat(",");
        }
        Ok(())
    }

    /// An unquoted value runs up to one of `ends`.
    fn value(&mut self, depth: usize, ends: &[u8]) -> Parsed<ConfigValue> {
        if self.eat("{") {
            return self.array(depth).map(ConfigValue::Array);
        }
        match self.rest().as_bytes() {
            [b'"', ..] => self.string('"'),
            [b'\'', ..] => self.string('\''),
            _ => self.unquoted(ends),
        }
    }

    /// Reads from after the opening brace.
    fn array(&mut self, depth: usize) -> Parsed<Vec<ConfigValue>> {
        let depth = self.deeper(depth)?;
        let mut items = Vec::new();
        while !self.eat("}") {
            self.count_items(1)?;
            items.push(self.value(depth, b",;}")?);
            // The engine takes a semicolon between items too.
            if !self.eat(",") && !self.eat(";") && !self.rest().starts_with('}') {
                return Err(self.expected("',' or '}'"));
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    /// A quote is doubled to escape it. The editors write a line break as `" \n "`.
    fn string(&mut self, quote: char) -> Parsed<ConfigValue> {
        let start = self.at;
        let mut text = String::new();
        self.string_lines.push(start);
        loop {
            self.at += 1;
            let Some((part, after)) = self.rest().split_once(quote) else {
                let message = "this string never ends: the file is truncated, or lacks a quote";
                return Err(self.error(SyntaxErrorKind::Unclosed, start, message));
            };
            text.push_str(part);
            self.string_lines.extend(part.match_indices('\n').map(|(offset, _)| self.at + offset + 1));
            self.at += part.len() + 1;
            if after.starts_with(quote) {
                text.push(quote);
            } else if self.eat("\\n") {
                self.skip_blanks();
                if !self.rest().starts_with(quote) {
                    return Err(self.expected("the string's next line"));
                }
                text.push('\n');
                self.string_lines.push(self.at);
            } else {
                return Ok(ConfigValue::Text(text.into()));
            }
        }
    }

    fn unquoted(&mut self, ends: &[u8]) -> Parsed<ConfigValue> {
        self.skip_blanks();
        let start = self.at;
        while let Some(byte) = self.text.as_bytes().get(self.at) {
            if ends.contains(byte) || matches!(byte, b'\n' | b'\r') {
                break;
            }
            if *byte == b'(' && self.text[start..self.at].ends_with("__EVAL") {
                self.skip_brackets()?;
            } else {
                self.at += 1;
            }
        }
        let text = self.text[start..self.at].trim_end();
        let number = parse_number(text).or_else(|| self.constants.get(&text.to_ascii_lowercase()).copied());
        Ok(number.map_or_else(|| text.into(), ConfigValue::Number))
    }

    /// Passes the SQF in `__EVAL(...)` or `__EXEC(...)`, which is not run here.
    fn skip_brackets(&mut self) -> Parsed<()> {
        let start = self.at;
        self.expect("(")?;
        let mut open = 1;
        let mut in_string = false;
        for (offset, byte) in self.rest().bytes().enumerate() {
            match byte {
                b'"' => in_string = !in_string,
                b'(' if !in_string => open += 1,
                b')' if !in_string => open -= 1,
                _ => {}
            }
            if open == 0 {
                self.at += offset + 1;
                return Ok(());
            }
        }
        Err(self.error(SyntaxErrorKind::Unclosed, start, "this ( is never closed"))
    }

    fn name(&mut self, expected: &str) -> Parsed<&'a str> {
        self.skip_blanks();
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        if length == 0 {
            return Err(self.expected(expected));
        }
        self.at += length;
        Ok(&rest[..length])
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) {
        self.at =
            self.text.len() - self.rest().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}').len();
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    fn deeper(&self, depth: usize) -> Parsed<usize> {
        if depth == DEPTH_MAX {
            return Err(self.error(SyntaxErrorKind::Limit, self.at, format!("braces nest deeper than {DEPTH_MAX}")));
        }
        Ok(depth + 1)
    }

    fn count_items(&mut self, count: usize) -> Parsed<()> {
        self.items += count;
        if self.items > ITEMS_MAX {
            let message = format!("the file has more than {ITEMS_MAX} entries and array items");
            return Err(self.error(SyntaxErrorKind::Limit, self.at, message));
        }
        Ok(())
    }

    fn expected(&self, what: &str) -> SyntaxError {
        match self.rest().chars().next() {
            Some(found) => {
                self.error(SyntaxErrorKind::Unexpected, self.at, format!("expected {what}, found {found:?}"))
            }
            None => {
                let message = format!("expected {what}, but the file ends: it is truncated");
                self.error(SyntaxErrorKind::Unclosed, self.at, message)
            }
        }
    }

    fn error(&self, kind: SyntaxErrorKind, at: usize, message: impl Into<String>) -> SyntaxError {
        self.source.error(kind, at as u32, message)
    }
}

fn item_count(value: &ConfigValue) -> usize {
    1 + value.as_array().map_or(0, |items| items.iter().map(item_count).sum())
}
