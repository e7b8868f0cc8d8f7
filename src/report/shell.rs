//! The words of a command that we suggest. Pasted into a shell, each arrives as it is, and nothing in it is expanded.

use std::path::Path;

/// One argument, for the shells of this system.
pub fn quoted(word: &str) -> String {
    if cfg!(windows) { for_windows(word) } else { for_sh(word) }
}

/// The same for a path, which must not be taken for a flag.
pub fn path(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') && text != "-" { quoted(&format!("./{text}")) } else { quoted(&text) }
}

/// PowerShell gives `@` a meaning at the start of a word, and zsh gives `=` one.
fn is_bare(word: &str, punctuation: &str) -> bool {
    let is_inert = |c: char| c.is_alphanumeric() || punctuation.contains(c);
    !word.is_empty() && !word.starts_with(['@', '=']) && word.chars().all(is_inert)
}

fn for_sh(word: &str) -> String {
    if is_bare(word, "._-+/:=@") {
        return word.into();
    }
    // PowerShell needs quotes around a list. With the same ones here, a report is the same on every system.
    if is_bare(word, "._-+/:=@,") { format!("\"{word}\"") } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Double quotes are the only ones that both cmd and PowerShell know. Inside them PowerShell still expands `$`, and
/// cmd `%NAME%` and `!NAME!`. A backtick stops all three. cmd passes it on, so there such a name is wrong but harmless.
fn for_windows(word: &str) -> String {
    if is_bare(word, "._-+/:=@\\") {
        return word.into();
    }
    let mut inner = String::new();
    for c in word.chars() {
        match c {
            '"' => inner.push('"'),
            '$' | '`' | '\u{201C}'..='\u{201E}' => inner.push('`'),
            '%' | '!' if word.matches(c).count() > 1 => inner.push('`'),
            _ => {}
        }
        inner.push(c);
    }
    // A program would read a last backslash and the quote after it as one literal quote.
    let last_backslashes = &inner[inner.trim_end_matches('\\').len()..];
    format!("\"{inner}{last_backslashes}\"")
}

#[cfg(test)]
#[test]
fn a_word_for_windows_expands_in_neither_shell() {
    for (word, expected) in [
        (r"C:\logs\a.rpt", r"C:\logs\a.rpt"),
        ("repo@HEAD^", r#""repo@HEAD^""#),
        ("[55] a&b", r#""[55] a&b""#),
        ("@mod", r#""@mod""#),
        ("$(calc)", r#""`$(calc)""#),
        ("%PATH%", r#""`%PATH`%""#),
        ("50%", r#""50%""#),
        ("a\u{201D};calc", "\"a`\u{201D};calc\""),
        (r"my logs\", r#""my logs\\""#),
        ("", r#""""#),
    ] {
        assert_eq!(for_windows(word), expected);
    }
}

#[cfg(test)]
#[test]
fn a_list_is_quoted_alike_on_all_systems() {
    let mix = "lag=400,hc-2=0:30-1:10+2:00";
    assert_eq!(for_sh(mix), for_windows(mix));
}
