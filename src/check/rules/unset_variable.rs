use crate::check::rule::{Rule, also_at};
use crate::check::spelling;
use crate::check::unwritten::{is_guarded, unwritten_reads};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, Space};

pub const RULE: Rule = Rule {
    code: "unset-variable",
    summary: "A variable of an object or group is read, and no `setVariable` writes it.",
    reason: "The read always gives nil or its default, so the code that waits for another value never runs. \
        Mostly the writer uses another spelling or another holder, or is gone. The game's modules and add-ons may \
        set variables too, so it is a warning. Under an `isNil` it is only a note.",
    example: "player setVariable [\"last_contact\", time];\nsince = time - (player getVariable [\"contact_time\", 0]);",
    better: "player setVariable [\"last_contact\", time];\nsince = time - (player getVariable [\"last_contact\", 0]);",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let written: Vec<&str> = model.names.written(Space::Entity).map(|write| write.name.as_str()).collect();
    let mut findings = Vec::new();
    for reads in unwritten_reads(model, Space::Entity) {
        let read = reads[0];
        let name = &read.name;
        let severity =
            if reads.iter().all(|read| is_guarded(model, read)) { Severity::Note } else { Severity::Warning };
        let message = format!("\"{name}\" is read from an object or group, and no script stores it on one");
        let mut finding = RULE.finding(model, severity, read.node, name, message);
        if findings.len() < spelling::SEARCHES_MAX {
            finding.remedy = spelling::nearest(name, &written).map(|other| format!("did you mean \"{other}\"?"));
        }
        findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
    }
    findings
}
