//! The one file that a mission's build writes, and that is therefore absent from its sources.

const GENERATED_FILE: &str = "version.sqf";
const TEMPLATE_FILE: &str = "version.sqf.template";

pub fn is_generated(path: &str) -> bool {
    path.eq_ignore_ascii_case(GENERATED_FILE)
}

/// Reads a file. For a missing `version.sqf` this is its template, or empty text in revisions that have none.
pub fn read_or_template(path: &str, read: impl Fn(&str) -> Option<(String, String)>) -> Option<(String, String)> {
    let found = read(path);
    if found.is_some() || !is_generated(path) {
        return found;
    }
    Some(read(TEMPLATE_FILE).unwrap_or_else(|| (path.into(), String::new())))
}
