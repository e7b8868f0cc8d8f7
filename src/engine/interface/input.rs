//! What the player of the machine that runs now can do with mouse and keyboard.

use smol_str::SmolStr;
use std::ops::RangeInclusive;

use super::{Control, ControlKind, MISSION_IDD};
use crate::engine::{Engine, Vector};
use crate::sqf::{Halt, Handle, Symbol, Value};

/// Every map control shows this much of the world, from its corner, on a screen that is 1 wide.
pub const MAP_WIDTH_M: f32 = 16_000.0;
/// The property in which a camera keeps the object that it follows.
pub const CAMERA_TARGET: &str = "camera target";
const ESCAPE_KEY: u16 = 1;
/// The game's actions whose keys scripts take for granted: Escape, and the left and right mouse buttons.
const KNOWN_KEYS: [(&str, u32); 3] = [("ingamePause", 1), ("DefaultAction", 65_536), ("MenuBack", 65_665)];
/// The keys of a keyboard but Escape, then those that we have bound to the game's actions.
const KEYS: [RangeInclusive<u16>; 3] = [2..=88, 197..=221, ACTION_KEYS];
const ACTION_KEYS: RangeInclusive<u16> = 256..=287;
/// It keeps its target under the mouse.
const CONSTRUCTION_CAMERA: &str = "camConstruct";
/// What `onUnload` is told when the player has closed a dialog.
const CANCELLED: f32 = 2.0;

/// A key by the game's number for it, with Shift, Ctrl and Alt.
#[derive(Clone, Copy)]
pub struct Press {
    pub key: u16,
    pub modifiers: [bool; 3],
}

#[derive(Clone, Copy)]
pub enum MouseButton {
    Left = 0,
    Right = 1,
}

impl MouseButton {
    /// What a handler is told of a click at that point of the screen, with no Shift, Ctrl or Alt.
    fn click_at(self, [x, y]: [f32; 2]) -> [Value; 6] {
        [(self as usize).into(), x.into(), y.into(), false.into(), false.into(), false.into()]
    }
}

impl Press {
    pub fn keys() -> impl Iterator<Item = u16> {
        KEYS.into_iter().flatten()
    }

    /// `actionKeys`. Some actions share a key, as a player may have it.
    pub(in crate::engine) fn key_of_action(action: &str) -> u32 {
        if let Some(&(_, key)) = KNOWN_KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(action)) {
            return key;
        }
        let hash = crc32fast::hash(action.to_ascii_lowercase().as_bytes());
        u32::from(*ACTION_KEYS.start()) + hash % ACTION_KEYS.len() as u32
    }
}

impl Engine {
    /// The controls of the top dialog that do anything when they are used.
    pub fn usable_controls(&self) -> impl Iterator<Item = (Handle, &Control)> {
        let controls =
            self.screen().top_dialog().into_iter().flat_map(|it| it.control_handles().zip(it.controls.values()));
        controls.filter(|(_, control)| {
            let is_empty = control.kind == ControlKind::List && control.rows.is_empty();
            control.is_shown && control.is_enabled && control.kind != ControlKind::Other && !is_empty
        })
    }

    pub fn press_button(&mut self, handle: Handle) -> Result<(), Halt> {
        let Some(control) = self.screen().control(handle) else { return Ok(()) };
        let class = control.node;
        let action = control.action.clone().or_else(|| self.code_in_class(class?, "action"));
        self.raise_on_control(handle, "buttonclick", &[])?;
        action.map_or(Ok(()), |code| self.run_now(self.here, code, vec![(Symbol::THIS, Value::Nil)]).map(drop))
    }

    /// Also what `lbSetCurSel` does.
    pub fn select_row(&mut self, handle: Handle, row: usize) -> Result<(), Halt> {
        self.screen_mut().control_mut(handle).selected_row = Some(row);
        self.raise_on_control(handle, "lbselchanged", &[row.into()]).map(drop)
    }

    pub fn double_click_row(&mut self, handle: Handle, row: usize) -> Result<(), Halt> {
        self.select_row(handle, row)?;
        self.raise_on_control(handle, "lbdblclick", &[row.into()]).map(drop)
    }

    pub fn move_slider(&mut self, handle: Handle, fraction: f32) -> Result<(), Halt> {
        let control = self.screen_mut().control_mut(handle);
        let [lowest, highest] = control.slider_range();
        let position = lowest + fraction * (highest - lowest);
        control.properties.set("slider", position.into());
        self.raise_on_control(handle, "sliderposchanged", &[position.into()]).map(drop)
    }

    pub fn click_map_control(&mut self, handle: Handle, place: Vector) -> Result<(), Halt> {
        let [x, y] = [place.x, place.y].map(|metres| metres / MAP_WIDTH_M);
        self.raise_on_control(handle, "mousemoving", &[x.into(), y.into(), true.into()])?;
        let click = MouseButton::Left.click_at([x, y]);
        self.raise_on_control(handle, "mousebuttondown", &click)?;
        self.raise_on_control(handle, "mousebuttonup", &click).map(drop)
    }

    /// A click on the game's own map, which must be open.
    pub fn click_map(&mut self, place: Vector, is_shifted: bool) -> Result<(), Halt> {
        let Some(handler) = self.screen().on_map_click.clone() else { return Ok(()) };
        let facts = [
            ("_pos", place.on_ground().into()),
            ("_units", Value::empty_array()),
            ("_shift", is_shifted.into()),
            ("_alt", false.into()),
        ];
        let locals = facts.into_iter().map(|(name, value)| (self.vm.symbols.of(name), value)).collect();
        self.run_now(self.here, handler, locals).map(drop)
    }

    pub fn press_mouse(&mut self, button: MouseButton) -> Result<(), Halt> {
        self.raise_mouse_event("mousebuttondown", button)
    }

    pub fn release_mouse(&mut self, button: MouseButton) -> Result<(), Halt> {
        self.raise_mouse_event("mousebuttonup", button)
    }

    fn raise_mouse_event(&mut self, event: &str, button: MouseButton) -> Result<(), Halt> {
        let Some(display) = self.find_display(MISSION_IDD) else { return Ok(()) };
        self.raise_on_display(display, event, &button.click_at([0.5, 0.5])).map(drop)
    }

    /// Turns the script's camera to that place.
    pub fn point_at(&mut self, place: Vector) {
        let Some(camera) = self.screen().camera.and_then(|camera| self.entities.object(camera)) else { return };
        if let Some(&Value::Object(target)) = camera.properties.get(CAMERA_TARGET)
            && camera.class.name.eq_ignore_ascii_case(CONSTRUCTION_CAMERA)
            && self.entities.unit(target).is_none()
        {
            self.entities.move_to(target, place.on_ground());
        }
        self.screen_mut().pointed_at = Some(place.on_ground());
    }

    /// The top dialog has the keyboard, or else the mission's display.
    fn keyboard_owner(&mut self) -> Option<Handle> {
        self.screen().top_dialog().map(|dialog| dialog.handle()).or_else(|| self.find_display(MISSION_IDD))
    }

    /// Says whether a handler has taken it.
    pub fn press_key(&mut self, press: Press) -> Result<bool, Halt> {
        let Some(display) = self.keyboard_owner() else { return Ok(false) };
        let details: Vec<Value> =
            [f32::from(press.key).into()].into_iter().chain(press.modifiers.map(Value::Bool)).collect();
        let is_taken = self.raise_on_display(display, "keydown", &details)?;
        self.raise_on_display(display, "keyup", &details).map(|_| is_taken)
    }

    /// It closes the top dialog or the command menu, unless a handler takes the key.
    pub fn press_escape(&mut self) -> Result<(), Halt> {
        let dialog = self.screen().top_dialog().map_or(Handle::NULL, |dialog| dialog.handle());
        if self.press_key(Press { key: ESCAPE_KEY, modifiers: [false; 3] })? {
            return Ok(());
        }
        self.screen_mut().commanding_menu = SmolStr::default();
        self.close_display(dialog, CANCELLED)
    }
}
