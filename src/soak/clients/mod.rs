//! The clients of a match: they connect, load the mission, play, and leave.

mod player;
mod seating;
mod visits;

pub use visits::{Client, Visit};

use crate::engine::{Engine, MachineId};
use crate::mission::Session;
use crate::sqf::Halt;
use player::Player;

/// The server hears of a client at once. It takes this long to load the mission.
const LOADING_S: f32 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Expected,
    Connected(MachineId),
    Gone,
}

struct Guest {
    visit: Visit,
    stage: Stage,
    is_announced: bool,
    /// When it will have loaded the mission, until it has.
    loaded_at: Option<f32>,
    player: Option<Player>,
}

pub struct Clients {
    /// Players load the mission, and then do nothing of their own accord.
    pub are_players_idle: bool,
    guests: Vec<Guest>,
}

/// What the match has to do for a client.
pub enum Arrival {
    Connected(MachineId),
    Loaded(MachineId),
}

impl Clients {
    pub fn new(visits: &[Visit]) -> Clients {
        let guest =
            |&visit| Guest { visit, stage: Stage::Expected, is_announced: false, loaded_at: None, player: None };
        Clients { are_players_idle: false, guests: visits.iter().map(guest).collect() }
    }

    pub fn count(&self) -> usize {
        self.guests.len()
    }

    /// `None` while it is not connected.
    pub fn machine_of(&self, client: Client) -> Option<MachineId> {
        self.guests.iter().find_map(|guest| match guest.stage {
            Stage::Connected(machine) if guest.visit.client == client => Some(machine),
            _ => None,
        })
    }

    /// Those who are in the lobby load the mission together with the server.
    pub fn seat_first(&mut self, engine: &mut Engine, session: &mut Session) -> Result<Vec<MachineId>, Halt> {
        let mut machines = Vec::new();
        for guest in self.guests.iter_mut().filter(|guest| guest.visit.joins_at <= 0.0) {
            let machine = seating::seat(engine, session, guest.visit.client)?;
            guest.stage = Stage::Connected(machine);
            machines.push(machine);
        }
        Ok(machines)
    }

    /// Does what is due of one visit. To be called for each, every second.
    pub fn step(&mut self, index: usize, engine: &mut Engine, session: &mut Session) -> Result<Option<Arrival>, Halt> {
        let time = engine.clock.time();
        let is_elsewhere = self.machine_of(self.guests[index].visit.client).is_some();
        let guest = &mut self.guests[index];
        match guest.stage {
            Stage::Expected if time >= guest.visit.joins_at && !is_elsewhere => {
                guest.stage = Stage::Gone;
                let machine = seating::seat(engine, session, guest.visit.client)?;
                guest.stage = Stage::Connected(machine);
                guest.loaded_at = Some(time + LOADING_S);
                return Ok(Some(Arrival::Connected(machine)));
            }
            Stage::Connected(machine) if !guest.is_announced => {
                guest.is_announced = true;
                engine.announce(machine)?;
            }
            Stage::Connected(machine) if guest.visit.leaves_at.is_some_and(|leaves_at| time >= leaves_at) => {
                guest.stage = Stage::Gone;
                engine.disconnect(machine)?;
            }
            Stage::Connected(machine) if guest.loaded_at.take_if(|loaded_at| time >= *loaded_at).is_some() => {
                return Ok(Some(Arrival::Loaded(machine)));
            }
            Stage::Connected(machine) if guest.loaded_at.is_none() && time > 0.0 => {
                engine.here = machine;
                engine.draw_frame()?;
                if let (Client::Player(number), false) = (guest.visit.client, self.are_players_idle) {
                    guest.player.get_or_insert_with(|| Player::new(engine, machine, number)).step(engine)?;
                }
            }
            Stage::Expected | Stage::Connected(_) | Stage::Gone => {}
        }
        Ok(None)
    }
}
