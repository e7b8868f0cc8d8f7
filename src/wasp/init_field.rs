//! What an object's init field says, read from its literals without running it.
//!
//! The field need not parse: a town whose field has a slip is still shown on the map.

use crate::mission::sqm::Object;
use crate::sqf::syntax::{self, Lexeme};

const TOWN_SCRIPT: &str = "init_town.sqf";
const REMOVED_LIST: &str = "towns_removed";

pub struct InitField(Vec<Lexeme>);

impl InitField {
    pub fn of(object: &Object) -> InitField {
        InitField(object.init.as_ref().map(|source| syntax::literals_and_marks(&source.text)).unwrap_or_default())
    }

    /// The name and the starting supply that the field passes to the town script.
    pub fn town(&self) -> Option<(&str, Option<f32>)> {
        let is_script = |text: &str| text.to_lowercase().ends_with(TOWN_SCRIPT);
        let mut statements = self.0.split(|lexeme| *lexeme == Lexeme::Mark(';'));
        let call = statements.find(|statement| texts(statement).any(is_script))?;
        let name = texts(call).find(|text| !is_script(text))?;
        Some((name, call.iter().find_map(Lexeme::number)))
    }

    /// The lists of towns that a lobby setting removes, by name.
    pub fn removed_towns(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.0.split(|lexeme| *lexeme == Lexeme::Mark(']')).filter_map(|list| {
            let mut texts = texts(list);
            let name = texts.find(|text| text.to_lowercase().starts_with(REMOVED_LIST))?;
            Some((name, texts.collect()))
        })
    }

    pub fn total_towns(&self) -> Option<f32> {
        self.0.windows(3).find_map(|window| match window {
            [Lexeme::Text(name), Lexeme::Mark(','), total] if name.eq_ignore_ascii_case("totalTowns") => total.number(),
            _ => None,
        })
    }
}

fn texts(lexemes: &[Lexeme]) -> impl Iterator<Item = &str> {
    lexemes.iter().filter_map(Lexeme::text)
}
