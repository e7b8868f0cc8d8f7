//! The collection helpers.

use super::{Held, Invariant, Probe, items};
use crate::wasp::model::Query;
use crate::wasp::world::{Change, Value};

impl Probe<'_> {
    pub(super) fn check_collections(&self, query: &Query<'_>) -> Held {
        let (rule, result) = (Invariant::Arrays, items(&self.outcome.value));
        let drops = |array: &[Value], is_named: &dyn Fn(usize) -> bool| {
            let kept = array.iter().enumerate().filter(|&(at, _)| !is_named(at)).map(|(_, item)| item);
            rule.requires(kept.eq(result), "removal drops exactly the named positions, and keeps the order")?;
            rule.requires(self.outcome.argument.as_ref().map(items) == Some(array), "removal leaves its input alone")
        };
        match *query {
            Query::ArrayShuffle(array) => {
                let count = |list: &[Value], item: &Value| list.iter().filter(|&other| other == item).count();
                let is_permutation =
                    array.len() == result.len() && array.iter().all(|it| count(array, it) == count(result, it));
                rule.requires(is_permutation, "a shuffle is a permutation")
            }
            Query::ArrayRemoveIndex(array, index) => drops(array, &|at| at as i64 == self.engine.index(index)),
            Query::ReplaceArray(array, index) => drops(array, &|at| at as f32 == index),
            Query::ArrayShift(array, indices) => drops(array, &|at| indices.contains(&at.into())),
            Query::ArrayPush(array, value) => {
                let has_grown = self
                    .outcome
                    .argument
                    .as_ref()
                    .is_some_and(|after| items(after).split_last() == Some((value, array)));
                rule.requires(has_grown, "ArrayPush appends to the caller's array")
            }
            Query::ChangeUnitGroup(..) => {
                let changes = self.world.changes(&self.outcome.world);
                let is_tidy = !changes.iter().any(|change| matches!(change, Change::Created(_) | Change::Deleted(_)));
                Invariant::ChangeOfGroup
                    .requires(is_tidy, "no placeholder is left behind, and the old group still exists")
            }
            _ => Ok(()),
        }
    }
}
