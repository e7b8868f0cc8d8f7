//! What every page has around its body.

use serde::Serialize;

use crate::log::json;
use crate::report::{SIGNATURE, plain};

const STYLE: &str = include_str!("assets/page.css");

/// Spells out control characters, and the marks that change the direction of writing.
pub fn visible(text: &str) -> String {
    let shown = plain(text.replace('\t', " "));
    shown.replace('\u{61C}', "\\u{61c}").replace('\u{200E}', "\\u{200e}").replace('\u{200F}', "\\u{200f}")
}

/// Text for the content of an element, or for an attribute in double quotes.
pub fn escaped(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// JSON for a script element, with every string made visible.
pub fn embedded(data: &impl Serialize) -> String {
    let json = json::to_string(data).expect("a page's data has only text for keys");
    let mut safe = String::with_capacity(json.len());
    let mut chars = json.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            // Any other escape is a control character's. With a second backslash it shows as it is spelt.
            '\\' => safe.extend([c, chars.next_if(|next| matches!(next, '"' | '\\')).unwrap_or('\\')]),
            // This could close the element.
            '<' => safe += r"\u003c",
            // This could speak to a CI runner, when the page goes to standard output.
            '#' => safe += r"\u0023",
            ' '..='~' => safe.push(c),
            _ => safe += &visible(&c.to_string()).replace('\\', r"\\"),
        }
    }
    safe
}

/// The policy forbids every request, so a page cannot reach the network even by a fault of ours.
pub fn page(title: &str, own_style: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{STYLE}{own_style}</style>
</head>
<body>
{body}<footer>{SIGNATURE} Its models and its interpreter ran outside the game.</footer>
</body>
</html>
"#,
        escaped(title)
    )
}
