//! The lobby: which unit a client plays.

use super::Client;
use crate::engine::{Engine, MachineId, Role, Vector};
use crate::mission::Session;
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
    session.slots.retain(|&(unit, _)| engine.entities.is_alive(unit));
    let slot = match client {
        Client::Headless(_) => headless_slot(session),
        Client::Player(number) => player_slot(engine, session, number),
    };
    let unit = match slot {
        Some(index) => session.slots.remove(index).0,
        None => spare_unit(engine)?,
    };
    engine.play_as(id, unit);
    Ok(id)
}

/// One that is kept for it, or else the first that is free, as the game seats it.
fn headless_slot(session: &Session) -> Option<usize> {
    let reserved = session.slots.iter().position(|&(_, is_reserved)| is_reserved);
    reserved.or((!session.slots.is_empty()).then_some(0))
}

fn player_slot(engine: &Engine, session: &Session, number: u8) -> Option<usize> {
    let first_of = |side: Side| {
        session.slots.iter().position(|&(unit, is_reserved)| !is_reserved && engine.entities.side(unit) == side)
    };
    let wanted = usize::from(number - 1) % 3;
    SIDES.into_iter().cycle().skip(wanted).take(SIDES.len()).find_map(first_of)
}

fn spare_unit(engine: &mut Engine) -> Result<Handle, Halt> {
    let class = engine.class_named("CAManBase");
    let group = engine.create_group(Side::Civilian)?;
    engine.create_unit(group, class, Vector::default())
}
