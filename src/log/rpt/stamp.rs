//! Timestamps. They depend on a server setting and real logs may have none, so no result uses them.

/// The line after its timestamp, if it has one: `HH:MM:SS`, perhaps with a date and a fraction.
#[inline]
pub fn strip(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    if line.first()?.is_ascii_digit() { after_stamp(line) } else { None }
}

fn after_stamp(line: &[u8]) -> Option<&[u8]> {
    let rest = numbers(numbers(line, b"/-.", 3).map_or(line, skip_date_separator), b":", 3)?;
    let rest = rest.strip_prefix(b".").and_then(digits).unwrap_or(rest);
    rest.first().is_none_or(u8::is_ascii_whitespace).then_some(rest)
}

fn skip_date_separator(rest: &[u8]) -> &[u8] {
    rest.strip_prefix(b",").unwrap_or(rest).trim_ascii_start()
}

/// What follows `count` numbers with a separator between each two.
fn numbers<'a>(text: &'a [u8], separators: &[u8], count: usize) -> Option<&'a [u8]> {
    (1..count).try_fold(digits(text)?, |rest, _| {
        let (separator, rest) = rest.split_first()?;
        digits(rest).filter(|_| separators.contains(separator))
    })
}

fn digits(text: &[u8]) -> Option<&[u8]> {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then(|| &text[count..])
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn every_style_is_stripped() {
        for stamp in [" 0:01:48", "23:59:59", "2026/07/06, 20:11:01", "2026/07/06,  9:11:01", "9:11:01.250"] {
            assert_eq!(strip(format!("{stamp} \"text\"").as_bytes()), Some(&b" \"text\""[..]), "{stamp}");
        }
    }

    #[test]
    fn other_numbers_are_kept() {
        for line in ["12:30 left", "1:2:3x", "[8007,118.123]", ""] {
            assert_eq!(strip(line.as_bytes()), None, "{line}");
        }
    }
}
