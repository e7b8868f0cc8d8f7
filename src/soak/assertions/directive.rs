//! The lines of a test or an invariant that start with `// @`.

use crate::diagnostic::{Diagnostic, Location, Severity};

const SEPARATORS: [char; 4] = [' ', '\t', ':', '='];

pub struct Directive {
    /// In lower case.
    pub name: String,
    pub value: String,
    location: Location,
}

impl Directive {
    pub(super) fn all_in(path: &str, text: &str) -> Vec<Directive> {
        (1..).zip(text.lines()).filter_map(|(number, line)| Directive::read(path, number, line)).collect()
    }

    fn read(path: &str, number: u32, line: &str) -> Option<Directive> {
        let rest = line.trim_start().strip_prefix("//")?.trim_start().strip_prefix('@')?;
        let without_comment = rest.split("//").next().unwrap_or_default().trim_end();
        let (name, value) = without_comment.split_once(SEPARATORS).unwrap_or((without_comment, ""));
        Some(Directive {
            name: name.to_ascii_lowercase(),
            value: value.trim_start_matches(SEPARATORS).trim_end_matches(';').into(),
            location: Location::in_mission(path, number).with_span(line, 0..line.len()),
        })
    }

    pub fn error(&self, message: String) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(Severity::Error, "bad-test-setting", self.location.clone(), &self.name, message))
    }
}
