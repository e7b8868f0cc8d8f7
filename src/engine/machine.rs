//! The machines of a match. Each has its own globals, handlers, markers and view of the entities' variables.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Engine;
use super::interface::Screen;
use super::markers::Markers;
use crate::sqf::{Code, GlobalSlot, Halt, Handle, Host, NamespaceId, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MachineId(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// No machine, but what the server keeps for those who join later.
    LateJoiners,
    Server,
    Headless,
    Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Namespace {
    Mission,
    Ui,
    Profile,
    Parsing,
}

const NAMESPACES: u16 = <Namespace as strum::VariantArray>::VARIANTS.len() as u16;

pub struct Machine {
    pub role: Role,
    /// Such as `server` or `hc-1`. A client that comes back is a new machine of the same name.
    pub name: SmolStr,
    /// The match's time.
    pub connected_at: f32,
    /// The unit that it plays.
    pub player: Handle,
    pub player_name: SmolStr,
    pub player_uid: SmolStr,
    pub screen: Screen,
    pub(super) variable_handlers: HashMap<Symbol, Code>,
    pub(super) on_player_connected: Option<Code>,
    pub(super) on_player_disconnected: Option<Code>,
    pub(super) markers: Markers,
    /// `setVehicleInit` has set these, and `processInitCommands` has not run them yet.
    pub(super) pending_inits: Vec<Handle>,
}

impl MachineId {
    pub const LATE_JOINERS: MachineId = MachineId(0);
    pub const SERVER: MachineId = MachineId(1);
    /// Owns what belongs to a machine that is not run.
    pub const ELSEWHERE: MachineId = MachineId(3);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// As `owner` gives it.
    pub fn owner_id(self) -> f32 {
        f32::from(self.0) + 1.0
    }

    pub(super) fn namespace(self, namespace: Namespace) -> NamespaceId {
        NamespaceId(u16::from(self.0) * NAMESPACES + namespace as u16)
    }

    /// Whether the variable is in one of its namespaces.
    pub fn has(self, slot: GlobalSlot) -> bool {
        slot.namespace.0 / NAMESPACES == u16::from(self.0)
    }

    /// A variable of its `missionNamespace`.
    pub fn global(self, name: Symbol) -> GlobalSlot {
        GlobalSlot { namespace: self.namespace(Namespace::Mission), name }
    }
}

impl Namespace {
    pub(super) fn of(id: NamespaceId) -> Namespace {
        <Namespace as strum::VariantArray>::VARIANTS[usize::from(id.0 % NAMESPACES)]
    }

    pub(super) fn command(self) -> &'static str {
        match self {
            Namespace::Mission => "missionNamespace",
            Namespace::Ui => "uiNamespace",
            Namespace::Profile => "profileNamespace",
            Namespace::Parsing => "parsingNamespace",
        }
    }
}

impl Machine {
    pub(super) fn new(role: Role) -> Machine {
        Machine {
            role,
            name: SmolStr::new_static("server"),
            connected_at: 0.0,
            player: Handle::NULL,
            player_name: SmolStr::default(),
            player_uid: SmolStr::default(),
            screen: Screen::default(),
            variable_handlers: HashMap::default(),
            on_player_connected: None,
            on_player_disconnected: None,
            markers: Markers::default(),
            pending_inits: Vec::new(),
        }
    }
}

impl Engine {
    pub fn machine(&self, id: MachineId) -> &Machine {
        &self.machines[id.index()]
    }

    pub fn machine_mut(&mut self, id: MachineId) -> &mut Machine {
        &mut self.machines[id.index()]
    }

    /// It has nothing yet of what the others have sent.
    pub fn add_machine(&mut self, role: Role) -> MachineId {
        assert!(self.machines.len() < u128::BITS as usize, "the command line bounds the number of visits");
        self.machines.push(Machine { connected_at: self.clock.time(), ..Machine::new(role) });
        MachineId(self.machines.len() as u8 - 1)
    }

    pub(super) fn retire_machine(&mut self, id: MachineId) {
        self.retired |= 1 << id.0;
        self.machine_mut(id).variable_handlers.clear();
    }

    pub fn is_connected(&self, id: MachineId) -> bool {
        self.retired & (1 << id.0) == 0
    }

    /// Every connected machine, and what is kept for late joiners.
    pub(super) fn views(&self) -> impl Iterator<Item = MachineId> + use<> {
        let retired = self.retired;
        (0..self.machines.len() as u8).filter(move |index| retired & (1 << index) == 0).map(MachineId)
    }

    pub fn machine_ids(&self) -> impl Iterator<Item = MachineId> + use<> {
        self.views().skip(1)
    }

    pub(super) fn machine_with_owner_id(&self, id: f32) -> Option<MachineId> {
        self.machine_ids().find(|machine| machine.owner_id() == id)
    }

    #[inline]
    pub fn global(&mut self, slot: GlobalSlot) -> Result<Value, Halt> {
        match self.vm.globals.get(slot) {
            Some(value) => Ok(value.duplicate()),
            None => self.initial_global(slot),
        }
    }

    /// A global of the machine that runs now.
    pub fn global_named(&mut self, name: &str) -> Result<Value, Halt> {
        let slot = self.here.global(self.vm.symbols.of(name));
        self.global(slot)
    }

    /// Gives a global of the machine that runs now a value, as part of the setting and not as something a script did.
    pub fn provide(&mut self, name: &str, value: impl Into<Value>) {
        let slot = self.here.global(self.vm.symbols.of(name));
        self.vm.globals.provide(slot, value.into());
    }

    /// The command that names the slot's namespace, unless that is the mission's.
    pub fn namespace_name(slot: GlobalSlot) -> Option<&'static str> {
        Some(Namespace::of(slot.namespace)).filter(|&it| it != Namespace::Mission).map(Namespace::command)
    }
}
