use crate::check::rule::{Rule, also_at, grouped};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::Assumption;
use crate::sqf::analysis::{Command, Model};
use crate::sqf::signatures::is_disputed;

pub const RULE: Rule = Rule {
    code: "disputed-command",
    summary: "A command is used that Arma 2 OA 1.64 may not have.",
    reason: "The community wiki lists `systemChat`, `ctrlSetTooltip`, `rankId` and `eyeDirection` for this game, or \
        leaves it open. WASP's makers report that their engine lacks some of them, and then the whole file does not \
        parse. Each command is reported once for the mission. `--assume commands=fewer` makes each use an error.",
    example: "diag_log rankId player;",
    better: "diag_log rank player;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let uses = model.commands().filter(|&(node, command)| is_disputed(command.name()) && model.is_reached(node));
    let describe = |uses: Vec<(_, Command)>| {
        let (first, name) = (uses[0].0, uses[0].1.name());
        let message = format!("sources differ on whether 1.64 has {name}");
        let finding = RULE.finding(model, Severity::Warning, first, name, message);
        let finding = finding.with_id(format!("{}::{}", RULE.code, name.to_ascii_lowercase()));
        let finding = finding.with_note(format!("--assume {} rejects it", Assumption::FewerCommands));
        also_at(model, finding, uses[1..].iter().map(|&(node, _)| node))
    };
    grouped(uses, |(_, command)| command.name()).into_iter().map(describe).collect()
}
