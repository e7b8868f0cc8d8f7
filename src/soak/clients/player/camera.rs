//! A player under a script's camera or in a command menu, as when he places buildings.

use crate::engine::{Engine, MouseButton, Rng, Vector};
use crate::sqf::Halt;

/// In each second.
const ESCAPE_CHANCE: f32 = 0.05;
const BACK_CHANCE: f32 = 0.06;
const KEY_CHANCE: f32 = 0.25;
const CLICK_CHANCE: f32 = 0.5;
/// He points this far from where he stands, at most.
const REACH_M: f32 = 60.0;

pub enum Wish {
    Nothing,
    PressKey,
    /// He has pressed it, and lets go in the next second, so that a script that polls sees it.
    Hold(MouseButton),
}

pub fn look_around(engine: &mut Engine, chance: &mut Rng) -> Result<Wish, Halt> {
    if chance.chance(ESCAPE_CHANCE) {
        return engine.press_escape().map(|()| Wish::Nothing);
    }
    if chance.chance(BACK_CHANCE) {
        return hold(engine, MouseButton::Right);
    }
    if chance.chance(KEY_CHANCE) {
        return Ok(Wish::PressKey);
    }
    let mut entries = engine.menu_entries()?;
    if !entries.is_empty() {
        return engine.choose_entry(entries.swap_remove(chance.below(entries.len()))).map(|()| Wish::Nothing);
    }
    if chance.chance(CLICK_CHANCE) {
        return hold(engine, MouseButton::Left);
    }
    let own = engine.entities.position(engine.machine(engine.here).player).unwrap_or_default();
    engine.point_at(own + Vector::of_heading(chance.between(0.0, 360.0)) * chance.between(0.0, REACH_M));
    Ok(Wish::Nothing)
}

fn hold(engine: &mut Engine, button: MouseButton) -> Result<Wish, Halt> {
    engine.press_mouse(button).map(|()| Wish::Hold(button))
}
