//! The preprocessor's first step.

/// Takes out comments and carriage returns, and keeps every line. Only double quotes shield a comment mark.
pub fn strip(text: &str) -> String {
    if !text.contains('\n') && text.contains('\r') {
        return strip(&text.replace('\r', "\n"));
    }
    let mut output = String::with_capacity(text.len());
    let mut in_string = false;
    let mut rest = text;
    while let Some(start) = memchr::memchr3(b'"', b'/', b'\r', rest.as_bytes()) {
        output.push_str(&rest[..start]);
        rest = &rest[start..];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] if !in_string => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] if !in_string => {
                let length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
                output.extend(rest[..length].matches('\n'));
                length
            }
            [b'\r', b'\r' | b'\n', ..] | [b'\r'] => 1,
            _ => {
                in_string ^= rest.starts_with('"');
                output.push_str(&rest[..1]);
                1
            }
        };
        rest = &rest[length..];
    }
    output.push_str(rest);
    output
}
