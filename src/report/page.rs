//! Text for a terminal, in which a user's own text cannot act.

use std::fmt::Display;

#[derive(Default)]
pub struct Page(String);

/// Spells out what would move the cursor, start a line, or turn the writing round.
pub fn plain(text: impl Display) -> String {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let text = text.to_string();
    if !text.contains(is_active) {
        return text;
    }
    text.chars().map(|c| if is_active(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

impl Page {
    pub fn line(&mut self, text: impl Display) {
        self.0 += plain(text).trim_end_matches(' ');
        self.0 += "\n";
    }

    /// A line after a blank one.
    pub fn heading(&mut self, text: impl Display) {
        self.line("");
        self.line(text);
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0)
    }
}
