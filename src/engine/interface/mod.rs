//! A player's interface, without pixels. Displays and controls come from `description.ext`, and keep what is written
//! to them.

mod actions;
mod command_menu;
mod control;
mod display;
mod events;
mod input;

pub use actions::Action;
pub use control::{Cell, Control, ControlKind};
pub use display::{Display, Layer};
pub use input::{CAMERA_TARGET, MAP_WIDTH_M, MouseButton, Press};

use smol_str::SmolStr;

use super::{Engine, Guess, Role, Vector};
use crate::sqf::config::{Config, NodeId};
use crate::sqf::signatures::Type;
use crate::sqf::{Code, Fault, Halt, Handle, Value};

const DISPLAYS_MAX: usize = 200;
/// The game's own displays that missions reach for, and the map's control.
pub const MISSION_IDD: i32 = 46;
const MAP_IDD: i32 = 12;
const MAP_IDC: i32 = 51;

/// What one machine shows.
#[derive(Default)]
pub struct Screen {
    /// The newest dialog is on top.
    pub displays: Vec<Display>,
    pub actions: Vec<Action>,
    pub is_map_open: bool,
    /// `disableUserInput`.
    pub is_input_disabled: bool,
    pub is_loading: bool,
    /// A script's camera that shows the world. There is no action menu meanwhile.
    pub camera: Option<Handle>,
    /// The ground that the player points at through that camera.
    pub(super) pointed_at: Option<Vector>,
    /// The name of the command menu that is open.
    pub commanding_menu: SmolStr,
    pub(super) on_map_click: Option<Code>,
    pub(super) on_each_frame: Option<Code>,
    /// Counts the displays, tasks and effects that were made.
    made: u32,
    /// Stands for a null control. What is written to it is lost.
    null_control: Control,
}

impl Screen {
    pub fn top_dialog(&self) -> Option<&Display> {
        self.displays.iter().rfind(|display| display.layer == Layer::Dialog)
    }

    /// For the handle of a display, or of one of its controls.
    pub fn display(&self, handle: Handle) -> Option<&Display> {
        self.displays.iter().find(|display| display.serial == handle.generation)
    }

    pub(super) fn display_mut(&mut self, handle: Handle) -> Option<&mut Display> {
        self.displays.iter_mut().find(|display| display.serial == handle.generation)
    }

    pub fn control(&self, handle: Handle) -> Option<&Control> {
        self.display(handle)?.controls.get(&handle.index)
    }

    pub(super) fn control_mut(&mut self, handle: Handle) -> &mut Control {
        let display = self.displays.iter_mut().find(|display| display.serial == handle.generation);
        display.and_then(|display| display.controls.get_mut(&handle.index)).unwrap_or_else(|| {
            self.null_control = Control::default();
            &mut self.null_control
        })
    }

    pub(super) fn next_serial(&mut self) -> u32 {
        self.made += 1;
        self.made
    }
}

impl Engine {
    pub fn screen(&self) -> &Screen {
        &self.machine(self.here).screen
    }

    pub(super) fn screen_mut(&mut self) -> &mut Screen {
        &mut self.machine_mut(self.here).screen
    }

    pub(super) fn has_screen(&self) -> bool {
        self.machine(self.here).role == Role::Player
    }

    /// A task is never null, and a display or control is once it has closed.
    pub(super) fn is_closed(&self, of: Type, handle: Handle) -> bool {
        of != Type::Task && self.screen().display(handle).is_none()
    }

    /// `findDisplay`, which finds no title.
    pub(super) fn find_display(&mut self, idd: i32) -> Option<Handle> {
        let is_wanted = |display: &&Display| display.idd == idd && matches!(display.layer, Layer::Dialog | Layer::Game);
        if let Some(display) = self.screen().displays.iter().rfind(is_wanted) {
            return Some(display.handle());
        }
        let idcs: &[i32] = match idd {
            MISSION_IDD => &[],
            MAP_IDD => &[MAP_IDC],
            _ => return None,
        };
        if !self.has_screen() || !self.clock.has_started() {
            return None;
        }
        let display = Display::of_game(self.screen_mut().next_serial(), idd, idcs);
        let handle = display.handle();
        self.screen_mut().displays.push(display);
        Some(handle)
    }

    /// `createDialog`. Says whether it has opened.
    pub fn open_dialog(&mut self, class: &str) -> Result<bool, Halt> {
        if !self.has_screen() {
            return Ok(false);
        }
        let Some(node) = self.setup.mission_config.child(Config::ROOT, class) else {
            // It may be one of the game's.
            return self.guess(Guess::ConfigEntry(SmolStr::new(class))).map(|()| false);
        };
        self.open_display(node, Layer::Dialog).map(|()| true)
    }

    /// `cutRsc` and its kin. Whatever the layer showed goes, and without a class nothing takes its place.
    pub(super) fn show_title(&mut self, layer: Layer, class: Option<&str>) -> Result<(), Halt> {
        if let Some(shown) = self.screen().displays.iter().find(|display| display.layer == layer) {
            self.close_display(shown.handle(), 0.0)?;
        }
        let node = class.and_then(|class| self.setup.mission_config.find(&["RscTitles", class]));
        node.filter(|_| self.has_screen()).map_or(Ok(()), |node| self.open_display(node, layer))
    }

    fn open_display(&mut self, node: NodeId, layer: Layer) -> Result<(), Halt> {
        if self.screen().displays.len() == DISPLAYS_MAX {
            return Err(Fault::budget(format!("more than {DISPLAYS_MAX} displays are open")));
        }
        let serial = self.screen_mut().next_serial();
        let display = Display::from_config(&self.setup, node, serial, layer, self.clock.time());
        self.vm.spend(display.controls.len())?;
        let handle = display.handle();
        let controls: Vec<Handle> = display.control_handles().collect();
        self.screen_mut().displays.push(display);
        for control in controls {
            self.raise_on_control(control, "load", &[])?;
        }
        self.raise_on_display(handle, "load", &[]).map(drop)
    }

    pub(super) fn close_display(&mut self, handle: Handle, exit_code: f32) -> Result<(), Halt> {
        // Its own `onUnload` may close a dialog too, and must then find the next one.
        let Some(display) = self.screen_mut().display_mut(handle).filter(|it| it.layer != Layer::Closing) else {
            return Ok(());
        };
        display.layer = Layer::Closing;
        let raised = self.raise_on_display(handle, "unload", &[Value::Number(exit_code)]);
        self.screen_mut().displays.retain(|display| display.serial != handle.generation);
        raised.map(drop)
    }

    /// What the screen of the machine that runs now does by itself. The game does it in every frame.
    pub fn draw_frame(&mut self) -> Result<(), Halt> {
        let time = self.clock.time();
        let is_over = |display: &&Display| display.ends_at.is_some_and(|ends_at| time >= ends_at);
        for title in self.screen().displays.iter().filter(is_over).map(Display::handle).collect::<Vec<_>>() {
            self.close_display(title, 0.0)?;
        }
        self.forget_actions_of_the_deleted();
        let Some(code) = self.screen().on_each_frame.clone() else { return Ok(()) };
        self.run_now(self.here, code, Vec::new()).map(drop)
    }
}
