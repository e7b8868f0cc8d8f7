//! An open map of variables, whose names ignore case.

use serde::de::{self, MapAccess};
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, StrExt};
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::Value;

/// Sorted by name in lower case, and shared between the copies of a world until one writes.
///
/// A variable is unset, set to nil, or has a value. Only a read with a default tells the first two
/// apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vars {
    entries: Option<Arc<Vec<Entry>>>,
    /// The [`mark`] of every name. Most reads are of a variable that is unset, and end here.
    marks: u64,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    name: SmolStr,
    value: Value,
    /// The name's [`mark`].
    mark: u64,
}

/// One bit, the same for every case of a name. For a constant name the compiler works it out.
#[inline(always)]
fn mark(name: &str) -> u64 {
    let letter = |at: usize| usize::from(name.as_bytes().get(at).map_or(0, |byte| byte & 0x1F));
    1 << ((name.len() * 11 + letter(name.len() / 2) * 5 + letter(name.len().wrapping_sub(1))) % 64)
}

impl Vars {
    fn entries(&self) -> &[Entry] {
        self.entries.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &Value)> {
        self.entries().iter().map(|entry| (&entry.name, &entry.value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.entries.iter_mut().flat_map(|entries| Arc::make_mut(entries).iter_mut()).map(|entry| &mut entry.value)
    }

    /// What is stored, a nil included.
    #[inline(always)]
    pub fn stored(&self, name: &str) -> Option<&Value> {
        Some(&self.entries()[self.position(name)?].value)
    }

    #[inline(always)]
    fn position(&self, name: &str) -> Option<usize> {
        let wanted = mark(name);
        if self.marks & wanted == 0 {
            return None;
        }
        // A loop is inlined where `Iterator::position` is not, so a constant name is compared without a call.
        for (index, entry) in self.entries().iter().enumerate() {
            if entry.mark == wanted && (entry.name.as_str() == name || entry.name.eq_ignore_ascii_case(name)) {
                return Some(index);
            }
        }
        None
    }

    /// The value, unless the variable is unset or nil.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.stored(name).filter(|value| !value.is_nil())
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let known = self.position(name);
        let entries = Arc::make_mut(self.entries.get_or_insert_default());
        if let Some(index) = known {
            entries[index].value = value.into();
        } else {
            let name = name.to_ascii_lowercase_smolstr();
            let entry = Entry { mark: mark(&name), name, value: value.into() };
            self.marks |= entry.mark;
            entries.insert(entries.partition_point(|other| other.name < entry.name), entry);
        }
    }

    pub fn unset(&mut self, name: &str) {
        let Some(index) = self.position(name) else { return };
        match &mut self.entries {
            Some(entries) if entries.len() > 1 => drop(Arc::make_mut(entries).remove(index)),
            last => *last = None,
        }
        self.marks = self.entries().iter().fold(0, |marks, entry| marks | entry.mark);
    }

    pub fn overlay(&mut self, other: &Vars) {
        other.iter().for_each(|(name, value)| self.set(name, value.clone()));
    }

    /// Visits the variables whose value in `after` is another, with that value, in the order of their names.
    #[inline]
    pub fn each_change<'a>(&'a self, after: &'a Vars, visit: impl FnMut(&'a SmolStr, &'a Value)) {
        if self.entries.as_ref().map(Arc::as_ptr) != after.entries.as_ref().map(Arc::as_ptr) {
            self.each_unequal(after, visit);
        }
    }

    #[inline(never)]
    fn each_unequal<'a>(&'a self, after: &'a Vars, mut visit: impl FnMut(&'a SmolStr, &'a Value)) {
        let (mut olds, mut news) = (self.entries(), after.entries());
        loop {
            let (order, name) = match (olds.first().map(|it| &it.name), news.first().map(|it| &it.name)) {
                (Some(old), Some(new)) if old == new => (Ordering::Equal, new),
                (Some(old), Some(new)) if old < new => (Ordering::Less, old),
                (_, Some(new)) => (Ordering::Greater, new),
                (Some(old), None) => (Ordering::Less, old),
                (None, None) => return,
            };
            let take = |entries: &mut &'a [Entry], has_name: bool| {
                has_name.then(|| entries.split_off_first()).flatten().map_or(&Value::Nil, |entry| &entry.value)
            };
            let (old, new) = (take(&mut olds, order.is_le()), take(&mut news, order.is_ge()));
            if old != new {
                visit(name, new);
            }
        }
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
