//! Text of which only parts are known, such as the result of `format ["score_%1", _side]`.

use smol_str::SmolStr;

/// Stands for an unknown part.
pub const HOLE: char = '\u{1}';
pub const HOLE_TEXT: &str = "\u{1}";
/// Stands for an unknown part in code that is to be parsed, where it must read as part of a word.
pub const HOLE_IN_CODE: &str = "zqHOLEqz";
/// Matching tries every way to fill the holes, so both sizes are bounded.
const HOLES_MAX: usize = 3;
const NAME_BYTES_MAX: usize = 80;

pub fn has_holes(text: &str) -> bool {
    text.contains(HOLE)
}

pub fn restore_holes(text: &SmolStr) -> SmolStr {
    if text.contains(HOLE_IN_CODE) { text.replace(HOLE_IN_CODE, HOLE_TEXT).into() } else { text.clone() }
}

/// As a message shows it.
pub fn shown(text: &str) -> String {
    text.replace(HOLE, "*")
}

/// Replaces each `%1`, `%2` and so on of a template with what `argument` gives for its number.
pub fn fill<'a>(template: &str, mut argument: impl FnMut(usize) -> &'a str) -> String {
    let mut parts = template.split('%');
    let mut filled = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let digits = part.bytes().take_while(u8::is_ascii_digit).count();
        match part[..digits].parse() {
            Ok(number) => filled.push_str(argument(number)),
            Err(_) => filled.push('%'),
        }
        filled.push_str(&part[digits..]);
    }
    filled
}

/// What a template gives when none of its values is known.
pub fn of_template(template: &str) -> String {
    fill(template, |_| HOLE_TEXT)
}

/// The text before the first hole.
pub fn prefix(pattern: &str) -> &str {
    pattern.split(HOLE).next().unwrap_or_default()
}

/// The text after the last hole.
pub fn suffix(pattern: &str) -> &str {
    pattern.rsplit(HOLE).next().unwrap_or_default()
}

/// Whether some filling of the holes gives the text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, middle)) = pattern.split_once(HOLE) else { return pattern == text };
    let (middle, last) = middle.rsplit_once(HOLE).unwrap_or(("", middle));
    let Some(rest) = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)) else { return false };
    middle.split(HOLE).try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// Whether the holes can be filled to give the name, each with something that `fits`.
pub fn matches_with(pattern: &str, name: &str, fits: &dyn Fn(&str) -> bool) -> bool {
    if !matches(pattern, name) {
        return false;
    }
    let Some((first, rest)) = pattern.split_once(HOLE) else { return true };
    if name.len() > NAME_BYTES_MAX || pattern.matches(HOLE).count() > HOLES_MAX {
        return true;
    }
    let name = &name[first.len()..];
    let mut splits = (0..=name.len()).filter_map(|at| name.split_at_checked(at));
    splits.any(|(filling, after)| fits(filling) && matches_with(rest, after, fits))
}

/// Whether two patterns may give the same text, as far as their ends tell.
pub fn overlap(a: &str, b: &str) -> bool {
    let starts_agree = prefix(a).starts_with(prefix(b)) || prefix(b).starts_with(prefix(a));
    let ends_agree = suffix(a).ends_with(suffix(b)) || suffix(b).ends_with(suffix(a));
    starts_agree && ends_agree
}
