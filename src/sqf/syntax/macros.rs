//! `#define` and the expansion of macros: whole words, anywhere outside double quotes.

use foldhash::HashMap;

const DEPTH_MAX: usize = 64;
/// What the macros of one file may add up to, uses within uses included.
const EXPANDED_BYTES_MAX: usize = 8 << 20;

struct Macro {
    /// `None` is a macro that takes no brackets.
    parameters: Option<Vec<String>>,
    body: String,
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<String, std::rc::Rc<Macro>>,
    /// A macro is not expanded inside itself, so a cycle ends.
    active: Vec<String>,
    depth: usize,
    expanded_bytes: usize,
}

pub fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Splits off a word, a string in double quotes, or one other character.
fn split_token(text: &str) -> (&str, &str) {
    let length = match text.chars().next() {
        Some('"') => text[1..].find('"').map_or(text.len(), |end| end + 2),
        Some(c) if is_in_word(c) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
        other => other.map_or(0, char::len_utf8),
    };
    text.split_at(length)
}

/// The arguments after an opening bracket, and what follows the closing one.
fn split_arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut arguments, mut start, mut depth, mut rest) = (Vec::new(), 0, 0, text);
    while !rest.is_empty() {
        let (at, (token, after)) = (text.len() - rest.len(), split_token(rest));
        match token {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            "," | ")" if depth == 0 => {
                arguments.push(&text[start..at]);
                start = at + 1;
                if token == ")" {
                    return Some((arguments, after));
                }
            }
            _ => {}
        }
        rest = after;
    }
    None
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, text: &str) -> Result<(), String> {
        let (name, rest) = split_token(text);
        if !name.starts_with(is_in_word) {
            return Err("#define needs a name".into());
        }
        let (parameters, body) = match rest.strip_prefix('(').map(split_arguments) {
            Some(Some((names, body))) => (Some(names.iter().map(|name| name.trim().to_owned()).collect()), body),
            Some(None) => return Err(format!("the parameters of {name} have no closing bracket")),
            None => (None, rest),
        };
        self.defined.insert(name.into(), Macro { parameters, body: body.trim().into() }.into());
        Ok(())
    }

    /// Whether the text ends inside the brackets of a macro, which then go on in the next line.
    pub fn is_left_open(&self, mut text: &str) -> bool {
        while !text.is_empty() && !self.defined.is_empty() {
            let (token, rest) = split_token(text);
            text = match rest
                .strip_prefix('(')
                .filter(|_| self.defined.get(token).is_some_and(|it| it.parameters.is_some()))
            {
                Some(inside) => match split_arguments(inside) {
                    Some((_, after)) => after,
                    None => return true,
                },
                None => rest,
            };
        }
        false
    }

    pub fn expand(&mut self, mut text: &str, output: &mut String) -> Result<(), String> {
        while !text.is_empty() && !self.defined.is_empty() {
            let (token, rest) = split_token(text);
            text = rest;
            match self.defined.get(token).filter(|_| self.active.iter().all(|active| active != token)).cloned() {
                Some(found) if found.parameters.is_none() => self.expand_use(token, &found, &[], output)?,
                Some(found) if rest.starts_with('(') => {
                    let (arguments, after) =
                        split_arguments(&rest[1..]).ok_or_else(|| format!("{token}( has no closing bracket"))?;
                    self.expand_use(token, &found, &arguments, output)?;
                    text = after;
                }
                _ => output.push_str(token),
            }
        }
        output.push_str(text);
        Ok(())
    }

    fn expand_use(&mut self, name: &str, used: &Macro, arguments: &[&str], output: &mut String) -> Result<(), String> {
        let parameters = used.parameters.as_deref().unwrap_or_default();
        if arguments.len() != parameters.len() {
            return Err(format!("the macro {name} takes {} arguments, not {}", parameters.len(), arguments.len()));
        }
        if self.depth == DEPTH_MAX {
            return Err(format!("macros nest deeper than {DEPTH_MAX}"));
        }
        self.depth += 1;
        let mut values = vec![String::new(); arguments.len()];
        arguments.iter().zip(&mut values).try_for_each(|(argument, value)| self.expand(argument, value))?;

        let (mut filled, mut body) = (String::new(), used.body.as_str());
        while !body.is_empty() {
            let (token, rest) = split_token(body.trim_start_matches("##"));
            let (token, rest, quote) = match split_token(rest) {
                (word, after) if token == "#" && word.starts_with(is_in_word) => (word, after, "\""),
                _ => (token, rest, ""),
            };
            let value = parameters.iter().position(|parameter| parameter == token).map_or(token, |at| &values[at]);
            filled.extend([quote, value, quote]);
            self.expanded_bytes += value.len() + 1;
            if self.expanded_bytes > EXPANDED_BYTES_MAX {
                return Err(format!("macros expand to more than {} MiB", EXPANDED_BYTES_MAX >> 20));
            }
            body = rest;
        }
        self.active.push(name.into());
        self.expand(&filled, output)?;
        self.active.pop();
        self.depth -= 1;
        Ok(())
    }
}
