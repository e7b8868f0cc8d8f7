//! A simulated player. It knows nothing of the mission, and tries what the mission offers, the untried first.

mod camera;
mod curiosity;
mod field;
mod menus;

use crate::engine::{Engine, MachineId, MouseButton, Press, Rng, Vector};
use crate::sqf::{Halt, Handle};
use camera::Wish;
use curiosity::{Choice, Curiosity};

/// It waits this long after loading, and after each respawn.
const SETTLING_S: f32 = 15.0;
/// Nor does he die again this soon.
const REST_S: f32 = 90.0;
const IDLE_S: [f32; 2] = [2.0, 8.0];
const FIRST_LIFE_S: [f32; 2] = [180.0, 420.0];
const LIFE_S: [f32; 2] = [240.0, 900.0];
/// Every other player keeps out of the menus until then. If all took command at once, the mission's AI
/// would never build a base.
const SHY_UNTIL_S: f32 = 1200.0;
/// Most keys do nothing, so it presses several.
const KEYS_A_TURN: usize = 8;
/// In each second in a dialog that he keeps out of.
const ESCAPE_CHANCE: f32 = 0.1;

#[derive(Clone, Copy)]
enum Activity {
    UseAction,
    Travel,
    PressKeys,
    Shoot,
    GetInOrOut,
    OpenMap,
}

/// Each with its share of a hundred turns.
const ACTIVITIES: [(Activity, f32); 6] = [
    (Activity::UseAction, 50.0),
    (Activity::Travel, 12.0),
    (Activity::PressKeys, 10.0),
    (Activity::Shoot, 14.0),
    (Activity::GetInOrOut, 10.0),
    (Activity::OpenMap, 4.0),
];

/// A stream for each kind of choice, so that a new button does not change where the player goes.
struct Streams {
    activity: Rng,
    action: Rng,
    menu: Rng,
    key: Rng,
    travel: Rng,
    fight: Rng,
}

pub struct Player {
    machine: MachineId,
    chance: Streams,
    curiosity: Curiosity,
    goal: Option<Vector>,
    next_turn_at: f32,
    dies_at: f32,
    is_shy: bool,
    held_button: Option<MouseButton>,
}

impl Player {
    pub fn new(engine: &Engine, machine: MachineId, number: u8) -> Player {
        const FIRST_STREAM: u64 = 1 << 16;
        let time = engine.clock.time();
        // A player who comes back does not repeat the first visit.
        let own = FIRST_STREAM * u64::from(number) + ((time as u64) << 32);
        let [activity, action, menu, key, travel, mut fight] =
            std::array::from_fn(|index| engine.stream(own + index as u64));
        let dies_at = time + fight.between(FIRST_LIFE_S[0], FIRST_LIFE_S[1]);
        let chance = Streams { activity, action, menu, key, travel, fight };
        Player {
            machine,
            chance,
            curiosity: Curiosity::default(),
            goal: None,
            next_turn_at: time + SETTLING_S,
            dies_at,
            is_shy: !(engine.seed() + u64::from(number)).is_multiple_of(2),
            held_button: None,
        }
    }

    /// To be called every second, on the player's machine.
    pub fn step(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        if let Some(button) = self.held_button.take() {
            engine.release_mouse(button)?;
        }
        let time = engine.clock.time();
        let unit = engine.machine(self.machine).player;
        let screen = engine.screen();
        if !engine.entities.is_alive(unit) || screen.is_input_disabled || screen.is_loading {
            self.goal = None;
            self.next_turn_at = time + SETTLING_S;
            self.dies_at = self.dies_at.max(time + REST_S);
            return Ok(());
        }
        if time >= self.dies_at {
            return self.get_shot(engine, unit);
        }
        let dialog = screen.top_dialog().map(|dialog| dialog.node);
        self.curiosity.see(dialog.flatten());
        self.is_shy &= time < SHY_UNTIL_S;
        if dialog.is_some() && self.is_shy {
            return if self.chance.menu.chance(ESCAPE_CHANCE) { engine.press_escape() } else { Ok(()) };
        }
        if dialog.is_some() {
            return menus::use_dialog(engine, &mut self.curiosity, &mut self.chance.menu);
        }
        if screen.camera.is_some() || !screen.commanding_menu.is_empty() {
            return self.look_around(engine);
        }
        self.goal = self.goal.filter(|&goal| field::advance(engine, unit, goal));
        if time < self.next_turn_at {
            return Ok(());
        }
        self.next_turn_at = time + self.chance.activity.between(IDLE_S[0], IDLE_S[1]);
        self.take_turn(engine, unit)
    }

    fn look_around(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        match camera::look_around(engine, &mut self.chance.menu)? {
            Wish::PressKey => self.press_keys(engine, 1)?,
            Wish::Hold(button) => self.held_button = Some(button),
            Wish::Nothing => {}
        }
        Ok(())
    }

    /// A script may shield him, and then he is shot again.
    fn get_shot(&mut self, engine: &mut Engine, unit: Handle) -> Result<(), Halt> {
        let time = engine.clock.time();
        self.dies_at = time + SETTLING_S;
        field::get_shot(engine, unit, &mut self.chance.fight)?;
        if !engine.entities.is_alive(unit) {
            self.dies_at = time + self.chance.fight.between(LIFE_S[0], LIFE_S[1]);
        }
        Ok(())
    }

    fn take_turn(&mut self, engine: &mut Engine, unit: Handle) -> Result<(), Halt> {
        if std::mem::take(&mut engine.machine_mut(self.machine).screen.is_map_open) {
            let place = field::place_on_map(engine, &mut self.chance.travel);
            return engine.click_map(place, self.chance.travel.chance(0.5));
        }
        match curiosity::weighted(&mut self.chance.activity, ACTIVITIES) {
            Some(Activity::UseAction) => return self.use_action(engine),
            Some(Activity::PressKeys) => return self.press_keys(engine, KEYS_A_TURN),
            Some(Activity::Shoot) => return field::shoot(engine, unit, &mut self.chance.fight),
            Some(Activity::GetInOrOut) if self.goal.is_none() => {
                return field::get_in_or_out(engine, unit, &mut self.chance.travel);
            }
            Some(Activity::Travel) if self.goal.is_none() => {
                self.goal = field::new_goal(engine, unit, &mut self.chance.travel)
            }
            Some(Activity::OpenMap) => engine.machine_mut(self.machine).screen.is_map_open = true,
            Some(Activity::GetInOrOut | Activity::Travel) | None => {}
        }
        Ok(())
    }

    fn use_action(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let shown = engine.shown_actions()?.into_iter();
        let choices = shown.map(|action| (Choice::Action(action.site.as_ref().map(|site| site.spot())), action));
        self.curiosity.pick(&mut self.chance.action, choices).map_or(Ok(()), |action| engine.use_action(action))
    }

    fn press_keys(&mut self, engine: &mut Engine, count: usize) -> Result<(), Halt> {
        let chance = &mut self.chance.key;
        for _ in 0..count {
            let key = Press::keys().nth(chance.below(Press::keys().count())).unwrap_or_default();
            let modifiers = std::array::from_fn(|_| chance.chance(0.15));
            if engine.press_key(Press { key, modifiers })? || engine.screen().top_dialog().is_some() {
                break;
            }
        }
        Ok(())
    }
}
