//! Diagnostics as terminal text, Markdown and JSON.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::markdown::{escaped, fenced};
use super::{plain, wording};
use crate::diagnostic::{self, Detail, Diagnostic, Location, Severity};

/// GitHub refuses a comment of over 65,536 characters.
const MARKDOWN_BYTES_MAX: usize = 60_000;
const FOLDED_PLACES_MAX: usize = 12;
/// Wider than any excerpt, so that the renderer cuts none.
const RENDER_WIDTH: usize = 400;
/// Marks where the renderer adds a line and a column. `plain` lets no text of the user's hold it.
const PATH_END: &str = "\u{2028}";

/// Findings that say the same thing at several places.
pub struct Folded<'a> {
    pub first: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

/// Groups the findings that share severity, code, message and details. The order of first appearance stays.
pub fn fold<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Folded<'a>> {
    let mut groups = IndexMap::<_, Folded<'a>>::new();
    for diagnostic in diagnostics {
        let details: Vec<&String> = diagnostic.details.iter().map(|detail| &detail.text).collect();
        groups
            .entry((diagnostic.severity as u8, &diagnostic.code, &diagnostic.message, details))
            .and_modify(|group| group.others.push(diagnostic))
            .or_insert(Folded { first: diagnostic, others: Vec::new() });
    }
    groups.into_values().collect()
}

/// Folded, each followed by a blank line. It holds colour codes, so print it with `cli::print_styled`.
pub fn text<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    fold(diagnostics).iter().map(|folded| folded.render(Renderer::styled()) + "\n\n").collect()
}

/// Folded, under a title and the lines of a summary, and short enough for a comment on GitHub.
pub fn markdown<'a>(title: &str, summary: &[String], diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut text = format!("## {}\n", escaped(&plain(title)));
    for line in summary {
        text += &format!("\n{}\n", escaped(&plain(line)));
    }
    let groups = fold(diagnostics);
    for (number, folded) in groups.iter().enumerate() {
        let part = folded.markdown();
        if text.len() + part.len() > MARKDOWN_BYTES_MAX {
            return text + &format!("\n{} more are left out here.\n", groups.len() - number);
        }
        text += &part;
    }
    text
}

/// `summary` and `findings`, none folded. A command adds its own fields, and `report::json` the version.
pub fn json(files: usize, diagnostics: &[Diagnostic]) -> Json {
    json!({
        "summary": {
            "files": files,
            "errors": diagnostic::count(diagnostics, Severity::Error),
            "warnings": diagnostic::count(diagnostics, Severity::Warning),
            "unknown": diagnostic::count(diagnostics, Severity::Unknown),
        },
        "findings": diagnostics,
    })
}

impl Folded<'_> {
    fn markdown(&self) -> String {
        let heading = format!("**{}**: {}", self.first.severity, escaped(&plain(&self.first.message)));
        format!("\n{heading}\n\n{}", fenced(&(self.render(Renderer::plain()) + "\n")))
    }

    fn render(&self, renderer: Renderer) -> String {
        let diagnostic = self.first;
        let title = level(diagnostic.severity).primary_title(plain(&diagnostic.message)).id(plain(&diagnostic.code));
        let mut group = Group::with_title(title).elements(source(&diagnostic.location));
        let (with_source, bare): (Vec<_>, Vec<_>) =
            diagnostic.related.iter().partition(|related| related.location.excerpt.is_some());
        let mut notes: Vec<String> = bare.iter().map(|it| format!("{}: {}", it.location, it.message)).collect();
        notes.extend(diagnostic.notes.iter().cloned());
        notes.extend(self.other_places());
        if !diagnostic.gone_under.is_empty() {
            notes.push(format!("goes away under --assume {}", diagnostic.gone_under.join(" or ")));
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(plain(note))));
        if !diagnostic.details.is_empty() {
            group = group.element(Level::NOTE.no_name().message(table(diagnostic)));
        }
        if let Some(remedy) = &diagnostic.remedy {
            group = group.element(Level::HELP.message(plain(remedy)));
        }
        if let Some(command) = &diagnostic.rerun {
            group = group.element(Level::HELP.with_name("rerun").message(plain(command)));
        }
        let mut groups = vec![group];
        for related in with_source {
            groups.push(Level::NOTE.secondary_title(plain(&related.message)).elements(source(&related.location)));
        }
        without_columns(&renderer.term_width(RENDER_WIDTH).render(&groups))
    }

    fn other_places(&self) -> Option<String> {
        let places: Vec<String> =
            self.others.iter().take(FOLDED_PLACES_MAX).map(|it| it.location.to_string()).collect();
        match self.others.len() - places.len() {
            _ if places.is_empty() => None,
            0 => Some(format!("also at {}", places.join(", "))),
            more => Some(format!("also at {} and {more} more", places.join(", "))),
        }
    }
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Unknown => Level::INFO.with_name("unknown"),
        Severity::Note => Level::NOTE,
    }
}

fn table(diagnostic: &Diagnostic) -> String {
    let width = diagnostic.details.iter().map(|detail| detail.label.chars().count()).max().unwrap_or(0);
    let row = |detail: &Detail| plain(format_args!("{:<width$}  {}", detail.label, wording::fact(&detail.text)));
    diagnostic.details.iter().map(row).collect::<Vec<_>>().join("\n")
}

fn source(location: &Location) -> Option<Element<'static>> {
    let Some(excerpt) = &location.excerpt else {
        return location.is_known().then(|| Origin::path(plain(location)).into());
    };
    let [before, marked, after] =
        [&excerpt.before, &excerpt.marked, &excerpt.after].map(|part| plain(part.replace('\t', " ")));
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(before + &marked + &after).line_start(location.line as usize);
    Some(snippet.path(plain(&location.file) + PATH_END).annotation(mark).into())
}

/// An excerpt has lost its indentation and comments, so the column that the renderer counts in it would mislead.
fn without_columns(rendered: &str) -> String {
    let mut parts = rendered.split(PATH_END);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
        let line_and_column = &part[..part.len() - rest.len()];
        text += line_and_column.rsplit_once(':').map_or("", |(line, _)| line);
        text += rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(text: &str, line: u32) -> Diagnostic {
        let location = Location::in_mission(&format!("Server\\{text}.sqf"), line);
        let source = format!("\t_a = {text} + 1;");
        Diagnostic::new(Severity::Error, "unset", location.clone().with_span(&source, 6..6 + text.len()), text, text)
            .with_related(location.with_caret(&source, 1), text)
            .with_related(Location::in_log("server.rpt", 7), text)
            .with_note(text)
            .with_detail("call", text)
            .with_detail("outcome", text)
            .with_remedy(text)
            .with_rerun(text)
            .with_gone_under(["nil=error"])
    }

    #[test]
    fn like_findings_are_shown_once() {
        let shown = markdown("Title", &[], &[sample("_b", 3), sample("_c", 4), sample("_b", 9)]);
        assert_eq!(shown.matches("error[unset]").count(), 2);
        assert!(shown.contains("--> Server/_b.sqf:3\n") && !shown.contains(":::"), "{shown}");
        assert!(shown.contains("also at Server/_b.sqf:9"), "{shown}");
    }

    #[test]
    fn users_text_cannot_act() {
        let shown = markdown("<b>", &[], &[sample("\x1b[2J\u{202E}\n```\n", 1)]);
        assert!(
            !shown.contains(['\x1b', '\u{202E}']) && !shown.contains("\n```\n") && !shown.contains("<b>"),
            "{shown}"
        );
    }

    #[test]
    fn json_has_the_promised_fields_and_reads_back() {
        let report = json(1, &[sample("_b", 3)]);
        let finding = &report["findings"][0];
        assert_eq!(
            json!([finding["file"], finding["line"], finding["severity"]]),
            json!(["Server/_b.sqf", 3, "error"])
        );
        assert_eq!(json!([finding["related"][1]["line"], report["summary"]["errors"]]), json!([7, 1]));
        assert_eq!(serde_json::from_value::<Diagnostic>(finding.clone()).unwrap(), sample("_b", 3));
    }
}
