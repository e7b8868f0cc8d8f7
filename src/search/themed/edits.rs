//! What happens between two questions.

use super::ScenarioGenerator;
use crate::wasp::world::{Behaviour, Edit, FlagWrite, HqChange, Machine, Patch};

impl ScenarioGenerator<'_> {
    /// `None` where the world lacks what the drawn edit needs.
    pub(super) fn edit(&mut self) -> Option<Edit> {
        Some(match self.choices.below(16) {
            0..4 => {
                let variable = *self.choices.among(self.theme.variables)?;
                let (name, value) = self.variable(variable);
                let (on, broadcast) = self.choices.pick([
                    (Machine::Server, false),
                    (Machine::Headless, true),
                    (Machine::Headless, false),
                ]);
                Edit::Flag(FlagWrite { group: self.any_group()?, name: name.into(), value, on, broadcast })
            }
            4..9 => {
                let mut patch = Patch::of(self.any_unit()?);
                match self.choices.below(8) {
                    0 | 1 => patch.vehicle = Some(self.seat().filter(|_| self.choices.one_in(2))),
                    2 | 3 => patch.pos = Some(self.place()),
                    4 => patch.alive = Some(false),
                    5 => patch.damage = Some(0.5),
                    6 => patch.behaviour = Some(self.choices.pick([Behaviour::Combat, Behaviour::Aware])),
                    _ => patch.group = self.any_group(),
                }
                Edit::Set(patch)
            }
            9 | 10 => {
                let mut patch = Patch::of(self.any_vehicle()?);
                match self.choices.below(4) {
                    0 => patch.speed = Some(self.speed()),
                    1 => patch.pos = Some(self.place()),
                    2 => patch.damage = Some(0.5),
                    _ => patch.local = Some(self.choices.one_in(2)),
                }
                Edit::Set(patch)
            }
            11 => Edit::Set(Patch { local: Some(self.choices.one_in(2)), ..Patch::of(self.any_group()?) }),
            12 => Edit::Set(Patch { owner: Some(self.owner()), ..Patch::of(self.any_town()?) }),
            13 => {
                let camp = self.choices.among(&self.spec.camps)?.id;
                Edit::Set(Patch { owner: Some(self.owner()), bunker: Some(self.bunker()), ..Patch::of(camp) })
            }
            14 => Edit::Remove(self.any_unit()?.0),
            _ => {
                let side = Some(self.side()).filter(|side| self.spec.sides.contains_key(side))?;
                Edit::Hq(HqChange { side, vehicle: self.any_vehicle(), deployed: self.choices.one_in(2) })
            }
        })
    }
}
