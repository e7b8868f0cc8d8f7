use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, NodeId, code_use, pattern};
use crate::sqf::syntax::{Source, SyntaxErrorKind, parse};

pub const RULE: Rule = Rule {
    code: "bad-code-in-string",
    summary: "A string that is compiled, or given as a handler, does not parse.",
    reason: "The file loads, and the error shows only when the string is used. No preprocessor runs on a string, so \
        a comment in it is an error too. A `format` whose values may be parts of the code is left alone.",
    example: "player addEventHandler [\"Killed\", \"deaths pushBack time\"];",
    better: "deaths = [];\nplayer addEventHandler [\"Killed\", \"deaths set [count deaths, time]\"];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.tree().nodes().filter_map(|node| check(model, node)).collect()
}

fn check(model: &Model, node: NodeId) -> Option<Diagnostic> {
    let tree = model.tree();
    let text = tree.text(node).filter(|text| !pattern::has_holes(text))?;
    if code_use(tree, node).is_none() || model.program.code_in(node).is_some() {
        return None;
    }
    let is_template = tree.format_of(node).is_some();
    let code = if is_template { pattern::fill(text, |_| pattern::HOLE_IN_CODE) } else { text.to_string() };
    let error = parse(&Source::plain("", &code), model.program.engine).1?;
    // Only a later game's syntax is wrong whatever the values are.
    if code != *text && error.kind != SyntaxErrorKind::LaterSyntax {
        return None;
    }
    let subject: String = text.chars().take(40).collect();
    let message = format!("the code in this string does not parse: {}", error.message);
    Some(RULE.finding(model, Severity::Error, node, &subject, message))
}
