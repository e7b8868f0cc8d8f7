//! The part of the engine's class tree that the mission asks about.

use serde::{Deserialize, Serialize};

/// What a vehicle or building is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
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
    fn parent(self) -> Option<Class> {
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
        std::iter::successors(Some(self), |class| class.parent()).any(|class| class == ancestor)
    }

    pub fn is_any(self, ancestors: &[Class]) -> bool {
        ancestors.iter().any(|&ancestor| self.is(ancestor))
    }
}
