use crate::check::rule::{Rule, also_at};
use crate::check::spelling;
use crate::check::unwritten::unwritten_reads;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Access, AccessKind, Model, Space};

pub const RULE: Rule = Rule {
    code: "misspelt-setting",
    summary: "A global is read with a default and never set, while one of nearly that name is set.",
    reason: "The default hides the slip: the script runs, and the setting has no effect. Without such a twin the \
        read is only a note, since a default may be all that the writer wanted.",
    example: "respawn_delay = 30;\nsleep (missionNamespace getVariable [\"respawn_dealy\", 10]);",
    better: "respawn_delay = 30;\nsleep (missionNamespace getVariable [\"respawn_delay\", 10]);",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let is_unread =
        |write: &&Access| !model.names.variables[&(Space::Global, write.key.clone())].iter().any(Access::is_read);
    let unread: Vec<&str> = model.names.written(Space::Global).filter(is_unread).map(|it| it.name.as_str()).collect();
    let written: Vec<&str> = model.names.written(Space::Global).map(|it| it.name.as_str()).collect();
    let mut findings = Vec::new();
    for mut reads in unwritten_reads(model, Space::Global) {
        reads.retain(|read| matches!(read.kind, AccessKind::ReadWithDefault));
        let Some(read) = reads.first() else { continue };
        let twin_among =
            |names| (findings.len() < spelling::SEARCHES_MAX).then(|| spelling::slip(&read.name, names))?;
        // Settings that are in use are often numbered, or differ by a short word.
        let used_twin = || twin_among(&written).filter(|twin| spelling::is_one_letter_off(&read.name, twin));
        let (severity, message) = if let Some(twin) = twin_among(&unread) {
            (Severity::Warning, format!("{} is never set, and {twin} is never read", read.name))
        } else if let Some(twin) = used_twin() {
            (Severity::Warning, format!("{} is never set, and {twin} is", read.name))
        } else {
            (Severity::Note, format!("{} is never set, so its default always holds", read.name))
        };
        let finding = RULE.finding(model, severity, read.node, &read.name, message);
        findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
    }
    findings
}
