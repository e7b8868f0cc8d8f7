//! An open map of variables, whose names ignore case.

use serde::de::{self, MapAccess};
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, StrExt};
use std::fmt;
use std::sync::Arc;

use super::Value;

/// Sorted by name in lower case, and shared between the copies of a world until one writes.
///
/// A variable is unset, set to nil, or has a value. Only a read with a default tells the first two
/// apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vars(Option<Arc<Vec<(SmolStr, Value)>>>);

impl Vars {
    fn entries(&self) -> &[(SmolStr, Value)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &Value)> {
        self.entries().iter().map(|(name, value)| (name, value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().flat_map(|entries| Arc::make_mut(entries).iter_mut()).map(|(_, value)| value)
    }

    /// What is stored, a nil included.
    pub fn stored(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The value, unless the variable is unset or nil.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.stored(name).filter(|value| !value.is_nil())
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let (name, value) = (name.to_ascii_lowercase_smolstr(), value.into());
        let entries = Arc::make_mut(self.0.get_or_insert_default());
        match entries.binary_search_by(|(key, _)| key.cmp(&name)) {
            Ok(index) => entries[index].1 = value,
            Err(index) => entries.insert(index, (name, value)),
        }
    }

    pub fn unset(&mut self, name: &str) {
        let Some(index) = self.iter().position(|(key, _)| key.eq_ignore_ascii_case(name)) else { return };
        match &mut self.0 {
            Some(entries) if entries.len() > 1 => drop(Arc::make_mut(entries).remove(index)),
            last => *last = None,
        }
    }

    pub fn overlay(&mut self, other: &Vars) {
        other.iter().for_each(|(name, value)| self.set(name, value.clone()));
    }

    /// The variables whose value in `after` is another, with that value.
    pub fn changes<'a>(&'a self, after: &'a Vars) -> Vec<(&'a SmolStr, &'a Value)> {
        if std::ptr::eq(self.entries(), after.entries()) {
            return Vec::new();
        }
        let gone = self.iter().filter(|(name, old)| !old.is_nil() && after.get(name).is_none());
        let set = after.iter().filter(|(name, new)| !new.is_nil() && self.get(name) != Some(new));
        let mut changes: Vec<_> = gone.map(|(name, _)| (name, &Value::Nil)).chain(set).collect();
        changes.sort_by_key(|&(name, _)| name);
        changes
    }
}

impl<'a, T: Into<Value>> FromIterator<(&'a str, T)> for Vars {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(pairs: I) -> Vars {
        let mut vars = Vars::default();
        pairs.into_iter().for_each(|(name, value)| vars.set(name, value));
        vars
    }
}

impl Serialize for Vars {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Reads a JSON object in order, and refuses a name that comes twice in any case.
pub(super) fn named_entries<'de, A: MapAccess<'de>, T: Deserialize<'de>>(
    mut map: A,
) -> Result<Vec<(SmolStr, T)>, A::Error> {
    const NAMES_MAX: usize = 5_000;
    let mut entries: Vec<(SmolStr, T)> = Vec::new();
    while let Some((name, value)) = map.next_entry::<SmolStr, T>()? {
        if entries.iter().any(|(seen, _)| seen.eq_ignore_ascii_case(&name)) {
            return Err(de::Error::custom(format_args!("{name:?} is given twice")));
        }
        if entries.len() == NAMES_MAX {
            return Err(de::Error::custom(format_args!("more than {NAMES_MAX} names in one object")));
        }
        entries.push((name, value));
    }
    Ok(entries)
}

impl<'de> Deserialize<'de> for Vars {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Vars, D::Error> {
        struct Named;

        impl<'de> de::Visitor<'de> for Named {
            type Value = Vars;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of variable names and values")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vars, A::Error> {
                let mut vars = Vars::default();
                for (name, value) in named_entries::<A, Value>(map)? {
                    if name.is_empty() || name.trim() != name {
                        return Err(de::Error::custom(format_args!("{name:?} is no variable name")));
                    }
                    vars.set(&name, value);
                }
                Ok(vars)
            }
        }

        deserializer.deserialize_map(Named)
    }
}
