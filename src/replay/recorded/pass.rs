//! One recorded pass of the collector, from the state before it to the state after.

use smol_str::SmolStr;

use super::mirror::Mirror;
use super::worlds::Naming;
use super::{Observed, Question};
use crate::wasp::model::{Call, Function, PASS_INTERVAL_S};
use crate::wasp::world::{Edit, GroupId, World};

pub struct Pass {
    pub line: u64,
    before: World,
    naming: Naming,
    /// What the collector's own lines said meanwhile.
    pub counters: Vec<String>,
}

/// What the server did in a pass.
pub struct Passed {
    pub after: World,
    pub counters: Vec<String>,
    /// The variables that were recorded, of groups and of vehicles. Nothing is known of others.
    pub watched: [Vec<SmolStr>; 2],
}

impl Pass {
    pub fn begin(line: u64, before: World, naming: Naming) -> Pass {
        Pass { line, before, naming, counters: Vec::new() }
    }

    pub fn end(self, mirror: &Mirror, time: f32, frames: u32) -> Result<Question, String> {
        let Pass { line, mut before, naming, counters } = self;
        let mut gone: Vec<_> = mirror.gone.iter().filter_map(|&id| naming.of(Some(id))).collect();
        gone.sort_unstable();
        // The engine does not tell who owns an empty group. That a deletion worked does.
        for &name in &gone {
            if before.size(GroupId(name)) == 0
                && let Some(group) = before.group_mut(GroupId(name))
            {
                group.local = true;
            }
        }
        let mut after = before.clone();
        let watched = [mirror.names.of_groups.clone(), mirror.names.of_hulls.clone()];
        for (ids, names) in [&mirror.group_order, &mirror.hull_order].into_iter().zip(&watched) {
            for (id, entity) in ids.iter().filter_map(|&id| Some((id, naming.of(Some(id))?))) {
                let vars = naming.vars(names, mirror.flags.get(&id));
                for name in names {
                    match vars.get(name) {
                        Some(value) => after.set_var(entity, name, value.clone()),
                        None => after.clear_var(entity, name),
                    }
                }
            }
        }
        for (&side, row) in &mirror.sides {
            let teams: Vec<_> = row.teams.iter().map(|&team| naming.of(team).map(GroupId)).collect();
            if let Some(logic) = after.logic_mut(side) {
                logic.teams.clone_from(&teams);
            }
        }
        gone.into_iter().try_for_each(|name| after.apply(&Edit::Remove(name))).map_err(|error| error.to_string())?;
        after.time = time;
        // A call of the collector begins with its sleep.
        before.time -= PASS_INTERVAL_S;
        let observed = Observed::Pass(Box::new(Passed { after, counters, watched }));
        Ok(Question { line, before, call: Call::new(Function::GroupsGC, 1_usize), observed, frames })
    }
}
