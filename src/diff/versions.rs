//! The two missions that are compared.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Version {
    Old,
    New,
}

impl Version {
    pub const BOTH: [Version; 2] = [Version::Old, Version::New];

    pub fn other(self) -> Version {
        match self {
            Version::Old => Version::New,
            Version::New => Version::Old,
        }
    }
}

/// One value for each version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Versions<T> {
    pub old: T,
    pub new: T,
}

impl<T> Versions<T> {
    pub fn from_fn(mut make: impl FnMut(Version) -> T) -> Versions<T> {
        Versions { old: make(Version::Old), new: make(Version::New) }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        Versions { old: convert(self.old), new: convert(self.new) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { old: &self.old, new: &self.new }
    }

    pub fn as_mut(&mut self) -> Versions<&mut T> {
        Versions { old: &mut self.old, new: &mut self.new }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        [&self.old, &self.new].into_iter()
    }
}

impl<T> Index<Version> for Versions<T> {
    type Output = T;

    fn index(&self, version: Version) -> &T {
        match version {
            Version::Old => &self.old,
            Version::New => &self.new,
        }
    }
}

impl<T> IndexMut<Version> for Versions<T> {
    fn index_mut(&mut self, version: Version) -> &mut T {
        match version {
            Version::Old => &mut self.old,
            Version::New => &mut self.new,
        }
    }
}
