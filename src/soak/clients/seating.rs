//! The lobby: which slot a client takes.

use super::Client;
use crate::engine::{Engine, MachineId, Role, Vector};
use crate::mission::{Session, Slot};
use crate::sqf::{Halt, Handle, Side};
use crate::wasp::headless_client_name;

const SIDES: [Side; 4] = [Side::West, Side::East, Side::Resistance, Side::Civilian];

/// Connects the client, and gives it a unit.
pub fn seat(engine: &mut Engine, session: &mut Session, client: Client) -> Result<MachineId, Halt> {
    let (role, name, uid) = match client {
        Client::Headless(number) => {
            (Role::Headless, headless_client_name(number.into()), format!("765610000000000{number:02}"))
        }
        Client::Player(number) => (Role::Player, format!("Player {number}"), format!("765610000000001{number:02}")),
    };
    let id = engine.connect(role)?;
    let machine = engine.machine_mut(id);
    machine.name = client.to_string().into();
    machine.player_name = name.into();
    machine.player_uid = uid.into();
    let unit = match choose_slot(engine, &session.slots, client) {
        Some(index) => session.take_slot(engine, index, id)?,
        None => spare_unit(engine)?,
    };
    engine.play_as(id, unit);
    Ok(id)
}

/// A client that comes back takes its old slot. A headless client takes one that is kept for it, or else the first that
/// is free, as the game seats it.
fn choose_slot(engine: &Engine, slots: &[Slot], client: Client) -> Option<usize> {
    let is_free = |slot: &Slot| slot.taken_by.is_none_or(|machine| !engine.is_connected(machine));
    let first = |is_wanted: &dyn Fn(&Slot) -> bool| slots.iter().position(|slot| is_free(slot) && is_wanted(slot));
    let name = client.to_string();
    let own = first(&|slot| slot.taken_by.is_some_and(|machine| engine.machine(machine).name == name));
    own.or_else(|| match client {
        Client::Headless(_) => first(&|slot| slot.is_reserved).or_else(|| first(&|_| true)),
        Client::Player(number) => {
            let mut sides = SIDES.into_iter().cycle().skip(usize::from(number - 1) % 3).take(SIDES.len());
            sides.find_map(|side| first(&|slot| !slot.is_reserved && slot.side == side))
        }
    })
}

/// For a mission with too few slots, or a folder of scripts with no map.
fn spare_unit(engine: &mut Engine) -> Result<Handle, Halt> {
    let class = engine.class_named("CAManBase");
    let group = engine.create_group(Side::Civilian)?;
    engine.create_unit(group, class, Vector::default())
}
