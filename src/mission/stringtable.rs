//! The texts that `localize` gives, from `stringtable.xml` or the older `stringtable.csv`.

use foldhash::HashMap;
use quick_xml::events::Event;

use super::MissionFiles;
use crate::sqf::Files;
use crate::sqf::syntax::{self, Source, SyntaxError, SyntaxErrorKind};

/// In order of preference. A key that has neither gives its first text.
const LANGUAGES: [&str; 2] = ["English", "Original"];

/// The English texts, by their keys in lower case.
#[derive(Clone, Debug, Default)]
pub struct Stringtable(HashMap<String, Translation>);

#[derive(Clone, Debug)]
struct Translation {
    /// An index into [`LANGUAGES`], or its length.
    rank: usize,
    text: String,
}

impl Stringtable {
    /// A mission without either file has an empty table.
    pub fn read(files: &MissionFiles) -> Result<Stringtable, SyntaxError> {
        let mut table = Stringtable::default();
        if let Some((path, text)) = files.read("stringtable.xml") {
            table.add_xml(&path, &text)?;
        } else if let Some((path, text)) = files.read("stringtable.csv") {
            table.add_csv(&syntax::preprocess(files, &path, &text)?.text);
        }
        Ok(table)
    }

    /// Case is ignored. The game's own keys, such as `STR_DISP_OK`, are not known here.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(&key.to_lowercase()).map(|translation| translation.text.as_str())
    }

    /// In lower case, and in no particular order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn add(&mut self, key: &str, language: &str, text: &str) {
        let rank = LANGUAGES.iter().position(|known| known.eq_ignore_ascii_case(language)).unwrap_or(LANGUAGES.len());
        let key = key.to_lowercase();
        if self.0.get(&key).is_none_or(|known| rank < known.rank) {
            self.0.insert(key, Translation { rank, text: text.into() });
        }
    }

    fn add_xml(&mut self, path: &str, text: &str) -> Result<(), SyntaxError> {
        let mut reader = quick_xml::Reader::from_str(text);
        self.add_keys(&mut reader).map_err(|error| {
            let offset = text.floor_char_boundary(reader.error_position() as usize);
            Source::plain(path, text).error(SyntaxErrorKind::BadXml, offset as u32, error.to_string())
        })
    }

    /// Reads `<Key ID="key">`, with an element for each language inside.
    fn add_keys(&mut self, reader: &mut quick_xml::Reader<&[u8]>) -> Result<(), quick_xml::Error> {
        reader.config_mut().allow_dangling_amp = true;
        let mut key = None;
        loop {
            match (reader.read_event()?, &key) {
                (Event::Start(tag), _) if tag.name().0.eq_ignore_ascii_case("Key") => {
                    let mut attributes = tag.attributes().flatten();
                    key = attributes.find(|it| it.key.0.eq_ignore_ascii_case("ID")).map(|id| id.value.into_owned());
                }
                (Event::Start(language), Some(key)) => {
                    let content = reader.read_text(language.name())?.into_inner();
                    let text = quick_xml::escape::unescape(&content);
                    self.add(key, language.name().0, text.as_deref().unwrap_or(&content));
                }
                (Event::Empty(language), Some(key)) => self.add(key, language.name().0, ""),
                (Event::End(_), _) => key = None,
                (Event::Eof, _) => return Ok(()),
                _ => {}
            }
        }
    }

    /// A row that starts with `LANGUAGE` names the columns of the rows after it.
    fn add_csv(&mut self, text: &str) {
        let mut languages = Vec::new();
        for row in csv_rows(text) {
            let Some((key, texts)) = row.split_first() else { continue };
            if key.eq_ignore_ascii_case("language") {
                languages = texts.to_vec();
            } else if !key.is_empty() {
                for (language, text) in languages.iter().zip(texts) {
                    self.add(key, language, text);
                }
            }
        }
    }
}

/// Quotes shield commas and line breaks. Hand-written tables pad their fields with blanks, outside the quotes.
fn csv_rows(text: &str) -> impl Iterator<Item = Vec<String>> {
    let unquote = |field: &str| match field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\""),
        None => field.to_owned(),
    };
    split_outside_quotes(text, '\n')
        .map(move |row| split_outside_quotes(row, ',').map(str::trim).map(unquote).collect())
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    text.split(move |c| {
        in_quotes ^= c == '"';
        c == separator && !in_quotes
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<const N: usize>(path: &str, content: &str, keys: [&str; N]) -> [Option<String>; N] {
        let mut files = MissionFiles::new("test");
        files.insert(path, content.into()).unwrap();
        let table = Stringtable::read(&files).unwrap();
        keys.map(|key| table.get(key).map(str::to_owned))
    }

    #[test]
    fn xml_gives_english_or_else_the_first_text() {
        let xml =
            "\u{FEFF}<Project><Key ID=\"STR_a\"><!-- note --><German>Stadt</German><English>a &lt; b</English></Key>
            <Key id='STR_b'><German>Lager & Stadt</German><French>Camp</French></Key></Project>";
        let expected = [Some("a < b".into()), Some("Lager & Stadt".into()), None];
        assert_eq!(texts("Stringtable.xml", xml, ["str_A", "STR_b", "STR_c"]), expected);
    }

    #[test]
    fn csv_has_quotes_padding_and_comments() {
        let csv = "LANGUAGE,German,English\r\n// note\r\nSTR_a, Stadt,\t\"a, \"\"b\"\"\"\r\nSTR_b,Lager";
        assert_eq!(texts("stringtable.csv", csv, ["STR_a", "STR_b"]), [Some("a, \"b\"".into()), Some("Lager".into())]);
    }
}
