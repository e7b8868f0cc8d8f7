//! What new groups and objects print as.

use smol_str::{SmolStr, format_smolstr};

use super::Entities;
use crate::sqf::{Handle, Side};

#[derive(Clone, Copy)]
pub enum NewEntity {
    Group(Side),
    /// Of that group.
    Unit(Handle),
    Vehicle,
}

#[derive(Default)]
pub struct Labels {
    /// Names entities in place of the game's way, for a world in which each has an id.
    pub custom: Option<Box<dyn FnMut(NewEntity) -> SmolStr>>,
    groups_made: [u32; 4],
}

impl Entities {
    pub(super) fn new_label(&mut self, new: NewEntity) -> SmolStr {
        if let Some(custom) = &mut self.labels.custom {
            return custom(new);
        }
        match new {
            NewEntity::Group(side) => self.call_sign(side),
            NewEntity::Unit(group) => match self.group(group) {
                Some(group) => format_smolstr!("{}:{}", group.label, group.units.len() + 1),
                None => SmolStr::default(),
            },
            NewEntity::Vehicle => format_smolstr!("{:08x}# {}: object.p3d", self.objects_made, self.objects_made),
        }
    }

    /// The game uses a call sign again once its group is gone. Ours only rise, which makes a log easier to follow.
    fn call_sign(&mut self, side: Side) -> SmolStr {
        let (letter, list) = match side {
            Side::West => ('B', 0),
            Side::East => ('O', 1),
            Side::Resistance => ('R', 2),
            Side::Civilian => ('C', 3),
            _ => ('L', 3),
        };
        let number = self.labels.groups_made[list];
        self.labels.groups_made[list] += 1;
        let squad = char::from(b'A' + (number % 12) as u8);
        format_smolstr!("{letter} {}-{}-{squad}", number / 48 + 1, number / 12 % 4 + 1)
    }
}
