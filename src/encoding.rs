//! The encodings in which Windows tools save a text file.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866, ISO_8859_5, KOI8_U, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use std::borrow::Cow;

const UTF16_SAMPLE_UNITS: usize = 256;
/// A line's code page is told from this many of its words.
const SAMPLE_WORDS: usize = 32;

/// UTF-16 shows in its byte order mark, or else in a zero byte beside most others.
pub fn utf16_of(head: &[u8]) -> Option<&'static Encoding> {
    let units = head.as_chunks::<2>().0.iter().copied();
    // A crash can leave zeros at the start of a log.
    let sample: Vec<[u8; 2]> = units.skip_while(|&unit| unit == [0, 0]).take(UTF16_SAMPLE_UNITS).collect();
    let mostly = |test: fn(&&[u8; 2]) -> bool| sample.iter().filter(test).count() > sample.len() / 2;
    match sample.first()? {
        [0xFF, 0xFE] => Some(UTF_16LE),
        [0xFE, 0xFF] => Some(UTF_16BE),
        _ if mostly(|unit| unit[0] != 0 && unit[1] == 0) => Some(UTF_16LE),
        _ if mostly(|unit| unit[0] == 0 && unit[1] != 0) => Some(UTF_16BE),
        _ => None,
    }
}

/// UTF-8 if it is that, with perhaps a last character cut; else Windows-1251 or -1252.
#[inline]
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            String::from_utf8_lossy(&bytes[..error.valid_up_to()])
        }
        Err(_) => code_page_of(bytes).decode_without_bom_handling(bytes).0,
    }
}

fn code_page_of(line: &[u8]) -> &'static Encoding {
    let words = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let words: Vec<&[u8]> = words.filter(|word| !word.is_ascii()).take(SAMPLE_WORDS).collect();
    // The detector takes short Russian names, such as Иван, for western. No western word has only accented letters.
    let has_no_ascii = words.iter().all(|word| !word.iter().any(u8::is_ascii));
    if has_no_ascii && words.iter().any(|word| word.iter().filter(|&&byte| byte >= 0xC0).count() > 1) {
        return WINDOWS_1251;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&words.join(&b' '), false);
    detector.feed(b" ", true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // One line is too short to tell the code pages of one alphabet apart, so the usual one of each is taken.
    if [WINDOWS_1251, KOI8_U, ISO_8859_5, IBM866].contains(&guess) { WINDOWS_1251 } else { WINDOWS_1252 }
}

/// A whole file in any of the encodings, without its byte order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    if let Some(encoding) = utf16_of(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    match std::str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        // Files that several people edited mix encodings from line to line.
        Err(_) => bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_pages_are_told_apart_by_their_words() {
        let russian = "Выбор,Бор,Иван,Яр,МСТА,Ёж,Старый Собор,Лёха и Петя_77,Cтарый Собор,Общая ошибка в выражении";
        let western = "Größe Café,Château,Île,à la,São João,Søren,Ærø,Weiß,50°,€5,“x”,it’s,çà et là à Noël";
        for (encoding, names) in [(WINDOWS_1251, russian), (WINDOWS_1252, western)] {
            for text in names.split(',').map(|name| format!("town={name}|t=3")) {
                assert_eq!(decode_line(&encoding.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn a_cut_character_leaves_the_rest_as_utf8() {
        assert_eq!(decode_line(&"Выбор".as_bytes()[..9]), "Выбо");
    }
}
