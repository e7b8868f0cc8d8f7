//! What every page has around its body.

use crate::report::plain;

const STYLE: &str = include_str!("assets/page.css");

/// Text for the content of an element.
pub fn escaped(text: &str) -> String {
    plain(text.replace('\t', " ")).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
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
{body}<footer>Made by wasp-replay. Its models and its interpreter ran outside the game.</footer>
</body>
</html>
"#,
        escaped(title)
    )
}
