//! The encodings in which Windows tools save a text file.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use std::borrow::Cow;

/// UTF-16 shows in its byte order mark, or else in a zero byte beside most others.
pub fn utf16_of(head: &[u8]) -> Option<&'static Encoding> {
    let sample = &head[..head.len().min(512)];
    let pairs = |is_wide: fn(&[u8]) -> bool| sample.chunks_exact(2).filter(|pair| is_wide(pair)).count();
    match sample {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if pairs(|pair| pair[0] != 0 && pair[1] == 0) > sample.len() / 4 => Some(UTF_16LE),
        _ if pairs(|pair| pair[0] == 0 && pair[1] != 0) > sample.len() / 4 => Some(UTF_16BE),
        _ => None,
    }
}

/// UTF-8 if it is that, with perhaps a last character cut; else Windows-1251 or -1252.
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            String::from_utf8_lossy(&bytes[..error.valid_up_to()])
        }
        Err(_) => code_page_of(bytes).decode_without_bom_handling(bytes).0,
    }
}

/// Cyrillic words are high bytes throughout, while western ones mix them with ASCII letters.
fn code_page_of(bytes: &[u8]) -> &'static Encoding {
    let is_high = |byte: &u8| *byte >= 0xC0;
    let pairs = |test: &dyn Fn(&[u8]) -> bool| bytes.windows(2).filter(|pair| test(pair)).count();
    let mixed = pairs(&|pair| pair.iter().any(is_high) && pair.iter().any(u8::is_ascii_alphabetic));
    if pairs(&|pair| pair.iter().all(is_high)) > mixed { WINDOWS_1251 } else { WINDOWS_1252 }
}

/// A whole file in any of the encodings, without its byte order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    match utf16_of(bytes) {
        Some(encoding) => encoding.decode_with_bom_removal(bytes).0.into_owned(),
        None => {
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            let by_line = |_| bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect();
            std::str::from_utf8(bytes).map_or_else(by_line, str::to_owned)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_pages_are_told_apart_by_their_words() {
        for (encoding, text) in [(WINDOWS_1251, "town=Выбор|t=3"), (WINDOWS_1252, "town=Größe Café|t=3")] {
            assert_eq!(decode_line(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn a_cut_character_leaves_the_rest_as_utf8() {
        assert_eq!(decode_line(&"Выбор".as_bytes()[..9]), "Выбо");
    }
}
