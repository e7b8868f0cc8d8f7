use crate::check::rule::{Rule, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, pattern};

pub const RULE: Rule = Rule {
    code: "missing-format-value",
    summary: "A `format` has a placeholder for which it is given no value.",
    reason: "The placeholder comes out empty, so a message lacks a part, or a built name is not the one that was meant.",
    example: "hint format [\"%1 took %2\", name player];",
    better: "hint format [\"%1 took %2\", name player, \"Gorka\"];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let mut findings = Vec::new();
    for (node, _) in model.commands() {
        let Some([template, values @ ..]) = tree.operand_of(node, "format").map(|it| tree.items(it)) else { continue };
        let Some(text) = tree.text(*template) else { continue };
        let mut highest = 0;
        pattern::fill(text, |number| {
            highest = highest.max(number);
            ""
        });
        if highest > values.len() {
            let message = format!("this format has %{highest}, and its values end at %{}", values.len());
            findings.push(RULE.finding(model, Severity::Warning, node, &label(model, *template), message));
        }
    }
    findings
}
