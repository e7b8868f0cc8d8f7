//! The match that a test runs in: from the command line, from its own `// @` lines, and from the machines it names.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::diagnostic::Diagnostic;
use crate::search::Pin;
use crate::soak::assertions::{Directive, TestScript, full_machine_name};
use crate::soak::{Mission, Visit};
use crate::sqf::Assumptions;

const CLIENTS_MAX: u8 = 16;
const TIMEOUT_MINUTES_MAX: f32 = 48.0 * 60.0;

#[derive(Clone)]
pub struct Settings {
    pub seed: u32,
    pub headless_clients: u8,
    pub players: u8,
    pub pins: Vec<Pin>,
    /// Of match time.
    pub timeout_minutes: f32,
    pub assumptions: Assumptions,
}

impl Settings {
    pub(super) fn for_test(&self, script: &TestScript, mission: &Mission) -> Result<Settings, Box<Diagnostic>> {
        let mut settings = self.clone();
        for setting in &script.settings {
            settings.apply(setting, mission).map_err(|message| setting.error(message))?;
        }
        for name in &script.machine_names {
            settings.make_room_for(&full_machine_name(name));
        }
        Ok(settings)
    }

    /// All clients are there before the test begins, and stay.
    pub(super) fn visits(&self) -> Vec<Visit> {
        Visit::from_the_start(self.headless_clients, self.players)
    }

    fn apply(&mut self, setting: &Directive, mission: &Mission) -> Result<(), String> {
        let Directive { name, value, .. } = setting;
        match name.as_str() {
            "set" => {
                let pin: Pin = value.parse()?;
                if !mission.knows_name(&pin.0) {
                    return Err(format!("the mission has no parameter or global named {}", pin.0));
                }
                self.pins.push(pin);
            }
            "seed" => self.seed = number(value, 0..=u32::MAX)?,
            "headless" => self.headless_clients = number(value, 0..=CLIENTS_MAX)?,
            "players" => self.players = number(value, 0..=CLIENTS_MAX)?,
            "timeout" => self.timeout_minutes = number(value, 0.1..=TIMEOUT_MINUTES_MAX)?,
            "machine" => return Err("to choose a machine, write: \"player-1\" call TEST_fnc_switchTo;".into()),
            _ => {
                return Err(format!(
                    "@{name} is no setting: there are @set, @seed, @headless, @players, @timeout and @trust"
                ));
            }
        }
        Ok(())
    }

    fn make_room_for(&mut self, machine: &str) {
        let Some((kind, number)) = machine.split_once('-') else { return };
        let Some(number) = number.parse().ok().filter(|&number| number <= CLIENTS_MAX) else { return };
        match kind {
            "hc" => self.headless_clients = self.headless_clients.max(number),
            "player" => self.players = self.players.max(number),
            _ => {}
        }
    }
}

fn number<T: FromStr + PartialOrd + std::fmt::Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("write one number from {} to {}", range.start(), range.end()))
}
