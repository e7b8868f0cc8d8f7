use crate::check::rule::Rule;
use crate::check::spelling;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, path_key, pattern};

pub const RULE: Rule = Rule {
    code: "missing-file",
    summary: "A script that is run or compiled does not exist.",
    reason: "The engine logs \"Script not found\". A function compiled from it is empty, so each call does nothing. \
        A path that is built at run time must match at least one file. Paths into the game's own files are left alone.",
    example: "execVM \"weather.sqf\";",
    better: "[] spawn {60 setOvercast 0.5};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let files: Vec<&str> = model.program.files().map(|(file, _)| file.as_str()).collect();
    let mut findings = Vec::new();
    for load in &model.facts.loads {
        let key = path_key(&load.path);
        let is_script = [".sqf", ".fsm", ".sqs"].iter().any(|extension| key.ends_with(extension));
        let is_outside = ["\\", "ca\\", "x\\", "..\\", "userconfig\\"].iter().any(|start| key.starts_with(start));
        if !is_script
            || is_outside
            || pattern::prefix(&key).is_empty()
            || model.program.files_matching(&key).next().is_some()
        {
            continue;
        }
        let message = format!("the mission has no file {}", load.path);
        let mut finding = RULE.finding(model, Severity::Error, load.node, &load.path, message);
        if findings.len() < spelling::SEARCHES_MAX {
            let moved = files.iter().copied().find(|file| file.rsplit('\\').next() == key.rsplit('\\').next());
            finding.remedy = moved.or_else(|| spelling::slip(&key, &files)).map(|file| format!("did you mean {file}?"));
        }
        findings.push(finding);
    }
    findings
}
