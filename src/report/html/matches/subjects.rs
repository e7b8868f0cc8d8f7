//! What "Go to" marks on the map. A verdict lists the subjects of a whole match, and the page needs those of one moment.

use indexmap::IndexSet;
use std::collections::BTreeMap;

use super::tracks::Track;
use crate::replay::{CallResult, Cause, Clock, Difference, Divergence};
use crate::wasp::model::{Function, Quirk, Rule, Topic};
use crate::wasp::world::{GroupId, Name, Object, World};

#[derive(Default)]
pub struct Subjects {
    /// Those of each divergence's first occurrence.
    first: BTreeMap<(Cause, Function), Vec<String>>,
    /// The groups that each pass tried to delete, in vain.
    undeleted: Track<Vec<String>>,
}

impl Subjects {
    pub fn take(&mut self, time: Clock, result: &CallResult, differences: &[Difference]) {
        if result.call.function == Function::GroupsGC {
            self.undeleted.set(time, undeleted(result));
        }
        for (cause, alike) in Cause::each_in(differences) {
            self.first.entry((cause, result.call.function)).or_insert_with(|| {
                let mut names = drawn_as(&result.before, &alike);
                // This fault shows only in a counter, which names no group.
                if cause.0.contains(Quirk::ReapedCountsAttempts) {
                    names.extend(undeleted(result));
                }
                Vec::from_iter(names)
            });
        }
    }

    pub fn of_first(&self, divergence: &Divergence) -> Option<&[String]> {
        self.first.get(&(divergence.cause, divergence.function)).map(Vec::as_slice).filter(|names| !names.is_empty())
    }

    pub fn undeleted_at(&self, time: Clock) -> &[String] {
        self.undeleted.at(time).map_or(&[], Vec::as_slice)
    }
}

fn undeleted(result: &CallResult) -> Vec<String> {
    let tried = result.outcome.rules.iter().filter(|(rule, _)| *rule == Rule::EmptyReaped).map(|&(_, name)| name);
    let left: IndexSet<Name> = tried.filter(|&name| result.outcome.world.group(GroupId(name)).is_some()).collect();
    left.iter().map(Name::to_string).collect()
}

/// The map draws a unit as its group, and a camp is picked with its town.
fn drawn_as(world: &World, differences: &[&Difference]) -> IndexSet<String> {
    let name_on_map = |name: Name| match world.object(name) {
        Some(Object::Unit(unit)) => unit.group.to_string(),
        Some(Object::Town(town)) => town.name().into(),
        Some(Object::Camp(camp)) => world.town(camp.town).map_or("", |town| town.name()).into(),
        _ => name.to_string(),
    };
    let entity = |difference: &&Difference| if let Topic::Entity(name) = difference.topic { Some(name) } else { None };
    differences.iter().filter_map(entity).map(name_on_map).collect()
}
