//! A user's own tests and invariants: their files, and what `assert` and the `TEST_fnc_` functions do.

mod checker;
mod directive;
mod history;
mod invariants;
mod request;
mod rewrite;
mod source_text;
mod values;

pub use checker::Checker;
pub use directive::Directive;
pub use invariants::Invariants;

use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Location};
use crate::mission::TestKind;
use crate::sqf::bytecode::{self, Compiled};
use crate::sqf::syntax::{self, ExprKind, Statement};
use crate::sqf::{Assumptions, Files};
use request::Request;
use rewrite::Rewritten;

/// By this time of a match its server has finished its init, and so have the clients that were in the lobby.
pub const BOOT_S: f32 = 30.0;

/// A test or an invariant that is ready to run. Threads share it.
pub struct TestScript {
    /// With forward slashes.
    pub path: String,
    pub compiled: Arc<Compiled>,
    /// The guesses that its `// @trust` lines name, and the globals that it sets itself.
    pub trusted: Vec<SmolStr>,
    /// Its other `// @` lines.
    pub settings: Vec<Directive>,
    /// Its strings, if it moves between machines. Some of them name those machines.
    pub machine_names: Vec<SmolStr>,
    /// The functions of ours that it calls.
    functions: BTreeSet<Request>,
    /// Where each `assert` is in its source.
    assertion_offsets: BTreeSet<u32>,
}

impl TestScript {
    /// `files` serves its includes.
    pub fn compile(
        files: &dyn Files,
        path: &str,
        text: &str,
        kind: TestKind,
        assumptions: Assumptions,
    ) -> Result<TestScript, Box<Diagnostic>> {
        let source = Arc::new(syntax::preprocess(files, path, text).map_err(|error| Diagnostic::from(&error))?);
        let (statements, error) = syntax::parse(&source, assumptions.of_syntax());
        if let Some(error) = error {
            return Err(Diagnostic::from(&error).into());
        }
        let (trusts, settings): (Vec<_>, Vec<_>) =
            Directive::all_in(path, text).into_iter().partition(|directive| directive.name == "trust");
        if let Some(setting) = settings.first().filter(|_| kind == TestKind::Invariant) {
            return Err(setting.error("an invariant takes only @trust: its match is set by the flags of soak".into()));
        }
        let mut trusted = assigned_globals(&statements);
        trusted.extend(trusts.iter().flat_map(|trust| trust.value.split([',', ' ', '\t'])).map(SmolStr::from));
        let strings = strings(&statements);
        let Rewritten { statements, functions, assertion_offsets } = rewrite::script(&source, statements, kind);
        Ok(TestScript {
            path: path.replace('\\', "/"),
            compiled: Arc::new(bytecode::compile_statements(source, &statements)),
            trusted,
            settings,
            machine_names: if functions.contains(&Request::SwitchTo) { strings } else { Vec::new() },
            functions,
            assertion_offsets,
        })
    }

    /// Whether the file is the script's own, or one that it includes.
    pub fn has_file(&self, path: &str) -> bool {
        self.compiled.source.includes(path)
    }

    /// Puts a finding that has no place into this file.
    pub fn placed(&self, finding: Diagnostic) -> Diagnostic {
        if finding.location.is_known() { finding } else { Diagnostic { location: self.location(), ..finding } }
    }

    /// The file as a whole.
    pub fn location(&self) -> Location {
        Location::in_mission(&self.path, 0)
    }
}

fn assigned_globals(script: &[Statement]) -> Vec<SmolStr> {
    let targets = Statement::all_in(script).into_iter().filter_map(|statement| statement.target.clone());
    targets.filter(|name| !name.starts_with('_')).collect()
}

fn strings(script: &[Statement]) -> Vec<SmolStr> {
    let mut strings = Vec::new();
    for statement in script {
        statement.value.walk(&mut |expr| {
            if let ExprKind::Text(text) = &expr.kind {
                strings.push(text.clone());
            }
        });
    }
    strings
}

/// As the logs of a soak are named. A name without a number means the first machine of its kind.
pub fn full_machine_name(name: &str) -> String {
    match name.to_ascii_lowercase().as_str() {
        "hc" | "headless" => "hc-1".into(),
        "player" | "client" => "player-1".into(),
        other => other.into(),
    }
}
