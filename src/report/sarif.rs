//! Findings as SARIF 2.1.0, which GitHub's code scanning and many editors read.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::plain;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::replay::words::joined;

/// `describe` gives a sentence on a code. Paths must start at the repository's root.
pub fn sarif(diagnostics: &[Diagnostic], describe: impl Fn(&str) -> Option<String>) -> String {
    // GitHub refuses a result that has no place, and what could not be decided is no result.
    let (results, notifications): (Vec<_>, Vec<_>) =
        diagnostics.iter().partition(|it| it.location.is_known() && it.severity != Severity::Unknown);
    let codes: IndexSet<&str> = results.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
    let rules: Json = codes.iter().map(|code| rule(code, describe(code))).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "wasp-replay", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications.into_iter().map(notification).collect::<Json>(),
            }],
            "results": results.into_iter().map(result).collect::<Json>(),
        }],
    });
    format!("{log}\n")
}

fn rule(code: &str, description: Option<String>) -> Json {
    let title = code.replace('-', " ");
    let description = description.unwrap_or_else(|| title.clone());
    json!({
        "id": code,
        "shortDescription": { "text": title },
        "fullDescription": { "text": description },
        "help": { "text": description },
    })
}

fn result(diagnostic: &Diagnostic) -> Json {
    let related = diagnostic.related.iter().filter(|related| related.location.is_known());
    let related = (1..).zip(related).map(|(id, related)| {
        json!({ "id": id, "physicalLocation": physical(&related.location), "message": message([&related.message]) })
    });
    json!({
        "ruleId": diagnostic.code,
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.lines()),
        "locations": [{ "physicalLocation": physical(&diagnostic.location) }],
        "relatedLocations": related.collect::<Json>(),
        "partialFingerprints": { "findingId/v1": diagnostic.id },
    })
}

fn notification(diagnostic: &Diagnostic) -> Json {
    let mut notification = json!({ "level": level(diagnostic.severity), "message": message(&diagnostic.lines()) });
    if diagnostic.location.is_known() {
        notification["locations"] = json!([{ "physicalLocation": physical(&diagnostic.location) }]);
    }
    notification
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning | Severity::Unknown => "warning",
        Severity::Note => "note",
    }
}

/// In a message, `[text](target)` would be a link.
fn message<'a>(lines: impl IntoIterator<Item = &'a String>) -> Json {
    json!({ "text": joined(lines.into_iter().map(plain), "\n").replace("](", "] (") })
}

fn physical(location: &Location) -> Json {
    json!({ "artifactLocation": { "uri": uri(&location.file) }, "region": { "startLine": location.line.max(1) } })
}

/// The mission's folder has brackets in its name, which a URI cannot hold as they are.
fn uri(path: &str) -> String {
    let mut uri = String::new();
    for byte in path.replace('\\', "/").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
