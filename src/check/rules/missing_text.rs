use foldhash::HashSet;

use crate::check::rule::Rule;
use crate::check::spelling;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::Model;

/// The game's own tables have keys under these too.
const GAME_TAGS: [&str; 6] = ["str_dn_", "str_disp_", "str_coin_", "str_ep1_", "str_action_", "str_wf_"];

pub const RULE: Rule = Rule {
    code: "missing-text",
    summary: "`localize` is given a key that `stringtable.xml` lacks.",
    reason: "The player sees no text, and the log gets a line each time. The game has keys of its own, so the rule \
        looks only at those that start like the mission's, up to the second underscore. Under a tag that the game \
        uses too, such as `STR_WF_`, it is only a note unless a key of nearly that spelling exists.",
    example: "// stringtable.xml has STR_MY_Welcome\nhint localize \"STR_MY_Wellcome\";",
    better: "hint localize \"STR_MY_Welcome\";",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let spelt: Vec<&str> = model.text_keys.iter().map(|key| key.as_str()).collect();
    let keys: HashSet<String> = spelt.iter().map(|key| key.to_ascii_lowercase()).collect();
    let tags: HashSet<&str> = keys.iter().filter_map(|key| tag(key)).collect();
    let mut findings = Vec::new();
    for (node, _) in model.commands() {
        let Some(name) = tree.operand_of(node, "localize").and_then(|operand| tree.text(operand)) else { continue };
        let key = name.to_ascii_lowercase();
        let Some(tag) = tag(&key).filter(|tag| tags.contains(tag) && !keys.contains(&key)) else { continue };
        let near = (findings.len() < spelling::SEARCHES_MAX).then(|| spelling::slip(name, &spelt)).flatten();
        let severity = if GAME_TAGS.contains(&tag) && near.is_none() { Severity::Note } else { Severity::Warning };
        let mut finding = RULE.finding(model, severity, node, name, format!("stringtable.xml has no {name}"));
        finding.remedy = near.map(|other| format!("did you mean {other}?"));
        findings.push(finding);
    }
    findings
}

fn tag(key: &str) -> Option<&str> {
    Some(&key[..=key.match_indices('_').nth(1)?.0])
}
