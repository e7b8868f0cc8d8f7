//! The page of findings. It reads without its script, which adds the search and the filters.

use super::shell::{escaped, page};
use crate::diagnostic::{Detail, Diagnostic, Location};
use crate::report::diagnostic::{Folded, fold};
use crate::report::wording;

const STYLE: &str = include_str!("assets/findings.css");
const TOOLBAR: &str = include_str!("assets/findings.html");
const SCRIPTS: [&str; 2] = [include_str!("assets/dom.js"), include_str!("assets/findings.js")];
/// A page with more findings than this starts with them folded.
const OPEN_MAX: usize = 3;
const SUMMARY_LINE_BYTES_MAX: usize = 160;
/// Rows with these labels stand side by side.
const SIDES: [&str; 2] = ["old", "new"];

/// Worst first, with like findings folded into one.
pub fn findings_page(title: &str, summary: &[String], diagnostics: &[Diagnostic]) -> String {
    let mut groups = fold(diagnostics);
    groups.sort_by_key(|folded| folded.first.severity);
    let findings: String = groups.iter().map(|folded| finding(folded, groups.len() <= OPEN_MAX)).collect();
    let heading = escaped(title);
    let summary: String = summary.iter().map(|line| summary_line(line)).collect();
    let script = SCRIPTS.concat();
    let body = format!(
        "<header>\n<h1>{heading}</h1>\n{summary}</header>\n{TOOLBAR}<main id=\"findings\">\n{findings}</main>\n<script>\n{script}</script>\n"
    );
    page(title, STYLE, &body)
}

/// A long list after a label is folded under it.
fn summary_line(line: &str) -> String {
    match line.split_once(": ").filter(|_| line.len() > SUMMARY_LINE_BYTES_MAX) {
        Some((label, list)) => format!("<details><summary>{}</summary>{}</details>\n", escaped(label), escaped(list)),
        None => format!("<p>{}</p>\n", escaped(line)),
    }
}

fn finding(folded: &Folded<'_>, is_open: bool) -> String {
    let diagnostic = folded.first;
    // From the id, so that a link still leads to the finding on a later run's page.
    let anchor = format!("f-{:08x}", crc32fast::hash(diagnostic.id.as_bytes()));
    let severity = diagnostic.severity;
    let code = escaped(&diagnostic.code);
    let message = escaped(&diagnostic.message);
    let open = if is_open { " open" } else { "" };
    let place = place(&diagnostic.location);
    let others = match folded.others.len() {
        0 => String::new(),
        others => format!(" <span>and {others} more</span>"),
    };
    let body = body(folded);
    format!(
        r##"<details class="finding {severity}" id="{anchor}" data-severity="{severity}" data-code="{code}"{open}>
<summary><span class="status">{severity}</span> <span class="message">{message}</span>
<span class="tags">{place}{others} <span class="code">{code}</span> <a class="link" href="#{anchor}">link</a></span></summary>
{body}</details>
"##
    )
}

fn body(folded: &Folded<'_>) -> String {
    let diagnostic = folded.first;
    let mut html = source(&diagnostic.location);
    for related in &diagnostic.related {
        let (place, message) = (escaped(&related.location.to_string()), escaped(&related.message));
        html += &format!("<p><code>{place}</code> {message}</p>\n{}", source(&related.location));
    }
    html += &paragraphs(&diagnostic.notes);
    if !diagnostic.gone_under.is_empty() {
        html += &paragraphs(&[format!("It goes away under --assume {}.", diagnostic.gone_under.join(" or "))]);
    }
    html += &evidence(&diagnostic.details);
    if let Some(remedy) = &diagnostic.remedy {
        html += &format!("<p class=\"remedy\"><b>Remedy</b> {}</p>\n", escaped(remedy));
    }
    if let Some(command) = &diagnostic.rerun {
        html += &format!("<p class=\"rerun\"><b>Rerun</b> <code>{}</code></p>\n", escaped(command));
    }
    if !folded.others.is_empty() {
        let other = |it: &&Diagnostic| format!("<li>{}{}</li>\n", place(&it.location), source(&it.location));
        html += &format!("<p><b>Also at</b></p>\n<ul>\n{}</ul>\n", folded.others.iter().map(other).collect::<String>());
    }
    html
}

fn paragraphs(lines: &[String]) -> String {
    lines.iter().map(|line| format!("<p>{}</p>\n", escaped(line))).collect()
}

fn place(location: &Location) -> String {
    if !location.is_known() {
        return String::new();
    }
    format!("<span class=\"place\" data-file=\"{}\">{}</span>", escaped(&location.file), escaped(&location.to_string()))
}

fn source(location: &Location) -> String {
    let Some(excerpt) = &location.excerpt else { return String::new() };
    let [before, marked, after] = [&excerpt.before, &excerpt.marked, &excerpt.after].map(|part| escaped(part));
    format!("<pre><span class=\"line\">{}</span>{before}<mark>{marked}</mark>{after}</pre>\n", location.line)
}

fn evidence(details: &[Detail]) -> String {
    let (sided, plain): (Vec<_>, Vec<_>) = details.iter().partition(|detail| SIDES.contains(&detail.label.as_str()));
    let mut html = String::new();
    if !plain.is_empty() {
        let row = |it: &Detail| {
            let text = wording::fact(&it.text);
            format!("<tr><th>{}</th><td>{}</td></tr>\n", escaped(&it.label), escaped(&text))
        };
        html += &format!("<table>\n{}</table>\n", plain.into_iter().map(row).collect::<String>());
    }
    if !sided.is_empty() {
        let column = |label: &str| {
            let lines: Vec<String> =
                sided.iter().filter(|it| it.label == label).map(|it| wording::fact(&it.text)).collect();
            format!("<div><h4>{label}</h4>\n{}</div>\n", paragraphs(&lines))
        };
        html += &format!("<div class=\"answers\">\n{}</div>\n", SIDES.map(column).concat());
    }
    html
}

#[cfg(test)]
#[test]
fn every_text_stays_text() {
    let text = "\"><img src=x>\u{202E}";
    let location = Location::in_mission(text, 1).with_span(&text.repeat(3), text.len()..2 * text.len());
    let diagnostic = Diagnostic::new(crate::diagnostic::Severity::Error, text, location.clone(), text, text)
        .with_related(location, text)
        .with_note(text)
        .with_detail(text, text)
        .with_detail("old", text)
        .with_remedy(text)
        .with_rerun(text)
        .with_gone_under([text]);
    let html = findings_page(text, &[text.into()], &[diagnostic.clone(), diagnostic]);
    assert!(html.contains("&quot;&gt;&lt;img src=x&gt;") && !html.contains("<img") && !html.contains('\u{202E}'));
}
