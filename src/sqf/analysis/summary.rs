//! What one pass tells the next about the rest of the mission.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, StrExt};
use std::hash::Hash;

use super::facts::{AccessKind, Call, CallKind, Facts, Routine, Space};
use super::program::Program;
use super::tree::{Name, NodeId};
use super::value::{Detail, Parameter, Value};

/// A routine that is called with several texts in one of its first items is taken for a dispatcher.
const LABEL_ITEMS: usize = 2;

#[derive(Default)]
pub struct Summary {
    pub globals: HashMap<SmolStr, Value>,
    pub entity_variables: HashMap<SmolStr, Value>,
    pub arguments: HashMap<NodeId, Value>,
    /// By the routine, the parameter that it has a `switch` on, and that parameter's text.
    pub case_arguments: HashMap<(NodeId, Parameter, SmolStr), Value>,
    pub results: HashMap<NodeId, Value>,
    pub leaks: HashMap<NodeId, Vec<(Name, NodeId)>>,
}

impl Summary {
    pub fn new(program: &Program, functions: &[(SmolStr, SmolStr)], facts: Facts) -> Summary {
        let mut summary = Summary::default();
        for (name, file) in functions {
            if let Some((_, roots)) = program.files_matching(file).next() {
                summary.globals.insert(name.to_ascii_lowercase_smolstr(), Value::code(roots));
            }
        }
        for access in facts.accesses {
            let AccessKind::Write { value, .. } = access.kind else { continue };
            let variables = match access.space {
                Space::Global => &mut summary.globals,
                Space::Entity => &mut summary.entity_variables,
            };
            merge_into(variables, access.key, &value);
        }
        summary.add_arguments(&facts.calls, &facts.routines);
        for routine in facts.routines {
            summary.results.insert(routine.block, routine.result);
            summary.leaks.insert(routine.block, routine.leaks);
        }
        let variables = summary.globals.values_mut().chain(summary.entity_variables.values_mut());
        let arguments = summary.arguments.values_mut().chain(summary.case_arguments.values_mut());
        for value in variables.chain(arguments).chain(summary.results.values_mut()) {
            *value = value.assumed();
        }
        summary
    }

    /// What the items of a dispatcher's argument are depends on the label among them, so each label is kept apart.
    fn add_arguments(&mut self, calls: &[Call], routines: &[Routine]) {
        let switched: HashMap<NodeId, Parameter> =
            routines.iter().filter_map(|routine| Some((routine.block, routine.switches.first()?.1))).collect();
        let mut first_labels = HashMap::default();
        let mut dispatchers = HashSet::default();
        for call in calls.iter().filter(|call| call.kind != CallKind::Inheriting) {
            merge_into(&mut self.arguments, call.callee, &call.argument);
            for index in 0..LABEL_ITEMS {
                let Some(label) = call.argument.item(index).text().cloned() else { continue };
                if *first_labels.entry((call.callee, index)).or_insert_with(|| label.clone()) != label {
                    dispatchers.insert(call.callee);
                }
            }
            if let Some(&parameter) = switched.get(&call.callee)
                && let Some(label) = call.argument.part(parameter).text()
            {
                merge_into(&mut self.case_arguments, (call.callee, parameter, label.clone()), &call.argument);
            }
        }
        for dispatcher in dispatchers {
            self.arguments.entry(dispatcher).and_modify(|argument| argument.detail = Detail::None);
        }
    }
}

fn merge_into<K: Eq + Hash>(values: &mut HashMap<K, Value>, key: K, value: &Value) {
    let known = values.entry(key).or_insert(Value::NONE);
    *known = known.merge(value);
}
