//! The part of the engine's class tree that the mission asks about.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What a vehicle or building is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Kind {
    #[default]
    Car,
    Ambulance,
    #[serde(rename = "Wheeled_APC")]
    WheeledApc,
    Motorcycle,
    Tank,
    #[serde(rename = "APC")]
    Apc,
    StaticWeapon,
    Helicopter,
    Plane,
    Ship,
    Building,
    CommandCentre,
}

/// A node of the class tree, under the engine's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Class {
    All,
    AllVehicles,
    Land,
    Man,
    LandVehicle,
    Car,
    Ambulance,
    #[strum(serialize = "Wheeled_APC")]
    WheeledApc,
    Motorcycle,
    Tank,
    #[strum(serialize = "APC")]
    Apc,
    StaticWeapon,
    Air,
    Helicopter,
    Plane,
    Ship,
    Building,
    CommandCentre,
    Logic,
    #[strum(serialize = "LocationLogicDepot")]
    Town,
    #[strum(serialize = "LocationLogicCamp")]
    Camp,
}

impl Kind {
    pub fn class(self) -> Class {
        match self {
            Kind::Car => Class::Car,
            Kind::Ambulance => Class::Ambulance,
            Kind::WheeledApc => Class::WheeledApc,
            Kind::Motorcycle => Class::Motorcycle,
            Kind::Tank => Class::Tank,
            Kind::Apc => Class::Apc,
            Kind::StaticWeapon => Class::StaticWeapon,
            Kind::Helicopter => Class::Helicopter,
            Kind::Plane => Class::Plane,
            Kind::Ship => Class::Ship,
            Kind::Building => Class::Building,
            Kind::CommandCentre => Class::CommandCentre,
        }
    }

    pub fn is(self, ancestor: Class) -> bool {
        self.class().is(ancestor)
    }
}

impl Class {
    const fn parent(self) -> Option<Class> {
        use Class::*;
        Some(match self {
            All => return None,
            AllVehicles | Building | Logic => All,
            Land | Air | Ship => AllVehicles,
            Man | LandVehicle => Land,
            Car | Motorcycle | Tank | StaticWeapon => LandVehicle,
            Ambulance | WheeledApc => Car,
            Apc => Tank,
            Helicopter | Plane => Air,
            CommandCentre => Building,
            Town | Camp => Logic,
        })
    }

    /// `isKindOf`.
    pub fn is(self, ancestor: Class) -> bool {
        /// For each class, a bit for itself and for each ancestor.
        const LINEAGES: [u32; Class::VARIANTS.len()] = {
            let (mut lineages, mut at) = ([0; Class::VARIANTS.len()], 0);
            while at < lineages.len() {
                let mut next = Some(Class::VARIANTS[at]);
                while let Some(class) = next {
                    (lineages[at], next) = (lineages[at] | 1 << class as u32, class.parent());
                }
                at += 1;
            }
            lineages
        };
        LINEAGES[self as usize] & 1 << ancestor as u32 != 0
    }

    pub fn is_any(self, ancestors: &[Class]) -> bool {
        ancestors.iter().any(|&ancestor| self.is(ancestor))
    }
}
