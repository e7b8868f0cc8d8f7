//! A player in a dialog.

use super::curiosity::{Choice, Curiosity};
use super::field;
use crate::engine::{Control, ControlKind, Engine, Rng};
use crate::sqf::Halt;

/// In each second.
const ESCAPE_CHANCE: f32 = 0.03;
const PAUSE_CHANCE: f32 = 0.2;
const DOUBLE_CLICK_CHANCE: f32 = 0.25;

pub fn use_dialog(engine: &mut Engine, curiosity: &mut Curiosity, chance: &mut Rng) -> Result<(), Halt> {
    if chance.chance(ESCAPE_CHANCE) {
        return engine.press_escape();
    }
    if chance.chance(PAUSE_CHANCE) {
        return Ok(());
    }
    let choice_of = |control: &Control| match control.kind {
        ControlKind::Button => Choice::Button(control.node),
        _ => Choice::Endless,
    };
    let usable = engine.usable_controls().map(|(handle, it)| (choice_of(it), (handle, it.kind, it.rows.len())));
    let Some((handle, kind, rows)) = curiosity.pick(chance, usable) else { return Ok(()) };
    match kind {
        ControlKind::Button => engine.press_button(handle),
        ControlKind::List if chance.chance(DOUBLE_CLICK_CHANCE) => engine.double_click_row(handle, chance.below(rows)),
        ControlKind::List => engine.select_row(handle, chance.below(rows)),
        ControlKind::Slider => engine.move_slider(handle, chance.fraction()),
        ControlKind::Map => engine.click_map_control(handle, field::place_on_map(engine, chance)),
        ControlKind::Other => Ok(()),
    }
}
