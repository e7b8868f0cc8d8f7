//! Finds the code that answers a function: a global, a file, or statements cut out of a larger script.
//!
//! A cut goes by what the statements mention, not by line, so it survives edits around them. If the
//! place is lost or no longer unique, the answer is unknown.

use std::sync::Arc;

use super::runtime::Runtime;
use crate::sqf::bytecode;
use crate::sqf::syntax::{self, ExprKind, Statement};
use crate::sqf::{Code, Fault, Halt, Value};
use crate::wasp::model::Function;

/// The order in which a function's name is tried.
const PREFIXES: [&str; 4] = ["WFBE_CO_FNC_", "WFBE_CL_FNC_", "WFBE_SE_FNC_", ""];
const FILE_PREFIXES: [&str; 3] = ["Common_", "Client_", "Server_"];

/// The function that gives what start-up has left in the global that it names.
pub const START_UP: &str = "start-up";
/// The function that opens the dialog which it names, and so starts that dialog's scripts.
pub const OPEN_DIALOG: &str = "createDialog";

type Cut = fn(&[Statement]) -> Option<Vec<Statement>>;

impl Runtime {
    pub fn entry(&mut self, function: Function) -> Result<Code, Halt> {
        if let Some(known) = self.entries.get(&function) {
            return known.clone();
        }
        let found = self.find_entry(function);
        self.entries.insert(function, found.clone());
        found
    }

    /// The larger script in which a modelled decision lies.
    pub fn host_file(function: Function) -> Option<&'static str> {
        use Function::*;
        Some(match function {
            GroupsGC | CapWarnings => "server_groupsGC.sqf",
            CaptureTick | CaptureRate => "server_town.sqf",
            DepotPurchase => "GUI_Menu_BuyUnits.sqf",
            FastTravel => "GUI_Menu_Tactical.sqf",
            PlayerRespawn => "Client_GetRespawnAvailable.sqf",
            _ => return None,
        })
    }

    fn find_entry(&mut self, function: Function) -> Result<Code, Halt> {
        use Function::*;
        let host = Runtime::host_file(function).unwrap_or_default();
        match function {
            GroupsGC | CaptureTick | CaptureRate => self.file(host),
            CapWarnings => self.cut(host, cap_warnings),
            DepotPurchase => self.cut(host, |script| innermost_if(script, "Depot", &["GetTotalCampsOnSide"])),
            FastTravel => {
                self.cut(host, |script| innermost_if(script, "_ft", &["WFBE_UP_FASTTRAVEL", "GetPlayerFunds"]))
            }
            PlayerRespawn => self.cut(host, |script| {
                Some(script[script.iter().position(|statement| statement.mentions("GetRespawnThreeway"))?..].to_vec())
            }),
            GroupGetVariable => Ok(self
                .vm_mut()
                .compile_string("(engine)", "(_this select 0) getVariable [_this select 1, _this select 2]")),
            _ if function.is_model_only() => {
                Err(Fault::unknown(format!("{function} is model-only: no script is cut out for it")))
            }
            _ => self.function(&function.to_string()),
        }
    }

    /// A function by the name that the mission gives it, or a script by its path.
    pub fn script(&mut self, name: &str) -> Result<Code, Halt> {
        if name == START_UP {
            return Ok(self.vm_mut().compile_string("(engine)", "missionNamespace getVariable _this"));
        }
        if name == OPEN_DIALOG {
            return Ok(self.vm_mut().compile_string("(engine)", "createDialog _this"));
        }
        if self.booted.files.get(name).is_some() {
            return self.file_at(name);
        }
        let is_stood_in = super::STAND_INS.iter().any(|stand_in| stand_in.name.eq_ignore_ascii_case(name));
        let booted = self.booted.clone();
        let own = &booted.globals_for(self.mirror.world())?.own;
        if let Some((compiled, block)) = own.function(name).filter(|_| is_stood_in) {
            return Ok(Code { block, ..self.vm_mut().link(compiled) });
        }
        if name.to_ascii_lowercase().ends_with(".sqf") {
            return self.file(name);
        }
        match self.mirror.engine.global_named(name)? {
            Value::Code(module, block) => Ok(Code { module, block }),
            _ => self.function(name),
        }
    }

    /// A helper that no init file compiles is still run, from its file.
    fn function(&mut self, name: &str) -> Result<Code, Halt> {
        for prefix in PREFIXES {
            if let Value::Code(module, block) = self.mirror.engine.global_named(&format!("{prefix}{name}"))? {
                return Ok(Code { module, block });
            }
        }
        let block = FILE_PREFIXES.iter().find_map(|prefix| self.file(&format!("{prefix}{name}.sqf")).ok());
        block.ok_or_else(|| Fault::unknown(format!("the mission has no function {name}")))
    }

    fn path_of(&self, name: &str) -> Result<String, Halt> {
        let mut paths = self
            .booted
            .files
            .paths()
            .filter(|path| path.rsplit('\\').next().is_some_and(|last| last.eq_ignore_ascii_case(name)));
        match (paths.next(), paths.next()) {
            (Some(path), None) => Ok(path.into()),
            (None, _) => Err(Fault::unknown(format!("the mission has no {name}"))),
            _ => Err(Fault::unknown(format!("the mission has several files named {name}"))),
        }
    }

    fn file(&mut self, name: &str) -> Result<Code, Halt> {
        let path = self.path_of(name)?;
        self.file_at(&path)
    }

    /// A syntax error is logged when the code runs, so that every call sees it.
    fn file_at(&mut self, path: &str) -> Result<Code, Halt> {
        let file =
            self.booted.program().file(path).ok_or_else(|| Fault::unknown(format!("the mission has no {path}")))??;
        Ok(self.vm_mut().link(file.compiled()))
    }

    fn cut(&mut self, name: &str, cut: Cut) -> Result<Code, Halt> {
        let path = self.path_of(name)?;
        // A file that does not parse does nothing, whichever part of it is asked for.
        let Some(Ok(file)) = self.booted.program().file(&path) else { return self.file(name) };
        let (script, error) = syntax::parse(&file.source, self.booted.program().grammar);
        match cut(&script) {
            Some(statements) => {
                Ok(self.vm_mut().link(&Arc::new(bytecode::compile_statements(file.source.clone(), &statements))))
            }
            None if error.is_some() => self.file(name),
            None => Err(Fault::unknown(format!("{path} has changed, and the place of this decision in it is lost"))),
        }
    }
}

fn condition_mentions(statement: &Statement, part: &str) -> bool {
    let ExprKind::Chain(first, _) = &statement.value.kind else { return false };
    first.operand_of("if").is_some_and(|condition| {
        Statement { target: None, is_private: false, value: condition.clone(), at: 0 }.mentions(part)
    })
}

/// Every statement that passes the test, at any depth, outer ones first.
fn matching<'a>(script: &'a [Statement], test: &dyn Fn(&Statement) -> bool) -> Vec<&'a Statement> {
    Statement::all_in(script).into_iter().filter(|statement| test(statement)).collect()
}

/// The one `if` whose condition mentions the first, which mentions all the others, and which holds no other such.
fn innermost_if(script: &[Statement], in_condition: &str, within: &[&str]) -> Option<Vec<Statement>> {
    let test = |statement: &Statement| {
        condition_mentions(statement, in_condition) && within.iter().all(|part| statement.mentions(part))
    };
    let mut found = matching(script, &test);
    found.retain(|&statement| matching(std::slice::from_ref(statement), &test).len() == 1);
    (found.len() == 1).then(|| vec![found[0].clone()])
}

fn cap_warnings(script: &[Statement]) -> Option<Vec<Statement>> {
    let interval = script
        .iter()
        .find(|statement| statement.target.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("_warnInterval")))?;
    let warnings = matching(script, &|statement| {
        condition_mentions(statement, "_cnt") && statement.mentions("wfbe_groupcap_warn")
    });
    (!warnings.is_empty()).then(|| [interval].into_iter().chain(warnings).cloned().collect())
}
