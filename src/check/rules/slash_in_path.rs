use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::Model;

pub const RULE: Rule = Rule {
    code: "slash-in-path",
    summary: "A script's path has a forward slash.",
    reason: "Windows finds such a file in a mission's folder, so it works in the editor. A packed mission stores its \
        paths with backslashes, and there the script is not found.",
    example: "execVM \"ca/modules/functions/init.sqf\";",
    better: "execVM \"ca\\modules\\functions\\init.sqf\";",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for load in model.facts.loads.iter().filter(|load| load.path.contains('/')) {
        let message = format!("a packed mission cannot find {}, because of its forward slashes", load.path);
        let finding = RULE.finding(model, Severity::Error, load.node, &load.path, message);
        findings.push(finding.with_remedy("write the path with backslashes"));
    }
    findings
}
