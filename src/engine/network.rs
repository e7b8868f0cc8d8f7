//! Messages between machines. Each arrives in the next frame, or later on a slow line, and never overtakes another.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use std::collections::VecDeque;
use std::rc::Rc;

use super::discards::MessageKind;
use super::{Engine, EntityRef, EventKind, MachineId, Role, Variable, Write};
use crate::sqf::{Fault, Halt, Handle, Symbol, Text, Value};

const IN_FLIGHT_MAX: usize = 100_000;

#[derive(Default)]
pub(super) struct Network {
    /// In the order of their arrival.
    in_flight: VecDeque<Envelope>,
    /// When the last message arrives that went from each client to the server, and from the server to each client.
    last_up: HashMap<MachineId, u64>,
    last_down: HashMap<MachineId, u64>,
    /// The last value of each public variable, for late joiners.
    kept_variables: IndexMap<Symbol, Value, FixedState>,
}

struct Envelope {
    arrives_at: u64,
    to: MachineId,
    message: Message,
    /// A user's test led to it.
    is_probed: bool,
}

enum Message {
    /// A machine's message to itself raises the handler, and leaves the variable alone.
    Variable {
        name: Rc<Text>,
        value: Value,
        is_own: bool,
        /// For one that is sent to one machine.
        kind: Option<MessageKind>,
        write: Option<Write>,
    },
    EntityVariable {
        entity: EntityRef,
        name: Symbol,
        value: Value,
        write: Option<Write>,
    },
    InitCode {
        object: Handle,
        code: Rc<Text>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Recipient {
    /// All others, and whoever joins later.
    Everyone,
    Server,
    /// By the number that `owner` gives.
    Client(f32),
}

impl Network {
    pub fn next_delivery(&self) -> Option<u64> {
        self.in_flight.front().map(|envelope| envelope.arrives_at)
    }

    /// The earliest arrival, from that frame on, that keeps the order. Clients reach each other through the server.
    fn keep_order(&mut self, from: MachineId, to: MachineId, frame: u64) -> u64 {
        let at_server = self.last_up.entry(from).or_default();
        let frame = frame.max(*at_server);
        let last = if to == MachineId::SERVER { at_server } else { self.last_down.entry(to).or_default() };
        *last = frame.max(*last);
        *last
    }
}

impl Engine {
    fn post(&mut self, to: MachineId, message: Message) -> Result<(), Halt> {
        if self.network.in_flight.len() == IN_FLIGHT_MAX {
            return Err(Fault::budget(format!("more than {IN_FLIGHT_MAX} messages are on their way at once")));
        }
        let is_probed = self.is_probed();
        let earliest = self.clock.frame + self.travel_frames(to);
        let arrives_at = self.network.keep_order(self.here, to, self.clock.next_frame_from(earliest));
        let index = self.network.in_flight.partition_point(|envelope| envelope.arrives_at <= arrives_at);
        self.network.in_flight.insert(index, Envelope { arrives_at, to, message, is_probed });
        Ok(())
    }

    /// `publicVariable` and its kin. A machine that addresses itself gets the message too.
    pub(super) fn send_variable(&mut self, name: Rc<Text>, recipient: Recipient) -> Result<(), Halt> {
        let symbol = self.vm.symbol(&name)?;
        let value = self.global(self.here.global(symbol))?;
        self.vm.observe_global(symbol, &value);
        self.tell_probe_of_broadcast(symbol, &value);
        let (command, client, machines): (_, _, Vec<MachineId>) = match recipient {
            Recipient::Everyone => ("publicVariable", None, self.machine_ids().filter(|&id| id != self.here).collect()),
            Recipient::Server => {
                let server = self.machine_ids().find(|&id| self.machine(id).role == Role::Server);
                ("publicVariableServer", None, Vec::from_iter(server))
            }
            Recipient::Client(id) => ("publicVariableClient", Some(id), Vec::from_iter(self.machine_with_owner_id(id))),
        };
        let payload = || Value::array([name.to_ascii_lowercase().into(), value.clone()]);
        self.record(EventKind::Network, command, || [client.map(Value::from), Some(payload())])?;
        if let Recipient::Everyone = recipient {
            let kept = self.vm.deep_copy(&value)?;
            self.network.kept_variables.insert(symbol, kept);
        } else {
            self.watch_message(symbol, machines.first().copied());
        }
        for machine in machines {
            let value = self.vm.deep_copy(&value)?;
            let write = self.current_write(symbol);
            let kind = if let Recipient::Everyone = recipient { None } else { self.note_sent(symbol, &value, machine) };
            self.post(
                machine,
                Message::Variable { name: name.clone(), value, is_own: machine == self.here, kind, write },
            )?;
        }
        Ok(())
    }

    /// `setVariable` with its public element set. Unless messages are late, it reaches all machines at once.
    pub(super) fn broadcast_variable(&mut self, entity: EntityRef, name: Symbol, value: &Value) -> Result<(), Halt> {
        self.tell_probe_of_broadcast(name, value);
        let key = self.vm.symbols.key(name).clone();
        let payload = || Value::array([key.as_str().into(), value.clone()]);
        self.record(EventKind::Setting, &format!("broadcasts {key}"), || [Some(entity.into()), Some(payload())])?;
        for machine in self.views() {
            if machine == self.here {
                continue;
            }
            let value = self.vm.deep_copy(value)?;
            let message = Message::EntityVariable { entity, name, value, write: self.current_write(name) };
            if self.hardships.lag_ms.is_some() && machine != MachineId::LATE_JOINERS {
                self.post(machine, message)?;
            } else {
                self.deliver(machine, message)?;
            }
        }
        Ok(())
    }

    /// `processInitCommands`: here at once, and on the other machines when the message arrives.
    pub(super) fn process_init_commands(&mut self) -> Result<(), Halt> {
        self.record(EventKind::Network, "processInitCommands", || [None, None])?;
        for object in std::mem::take(&mut self.machine_mut(self.here).pending_inits) {
            if let Some(code) = self.entities.object(object).and_then(|object| object.init_code.clone()) {
                self.run_init_code_everywhere(object, code)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_init_code_everywhere(&mut self, object: Handle, code: Rc<Text>) -> Result<(), Halt> {
        for machine in self.machine_ids() {
            if machine != self.here {
                self.post(machine, Message::InitCode { object, code: code.clone() })?;
            }
        }
        self.run_init_code(self.here, object, &code)
    }

    fn run_init_code(&mut self, machine: MachineId, object: Handle, text: &Text) -> Result<(), Halt> {
        let code = self.vm.compile(text)?;
        self.run_as_init_field(machine, object, code).map(drop)
    }

    /// With the object in the global `this`.
    pub fn run_as_init_field(
        &mut self,
        machine: MachineId,
        object: Handle,
        code: crate::sqf::Code,
    ) -> Result<Value, Halt> {
        let this = machine.global(self.vm.symbols.of("this"));
        let outer = self.global(this)?;
        self.vm.globals.provide(this, Value::Object(object));
        let ran = self.run_now(machine, code, Vec::new());
        self.vm.globals.provide(this, outer);
        ran
    }

    pub(super) fn deliver_next(&mut self) -> Result<(), Halt> {
        let Some(envelope) = self.network.in_flight.pop_front() else { return Ok(()) };
        self.begin_turn(envelope.is_probed);
        self.note_turn(None, 0);
        let delivered = self.deliver(envelope.to, envelope.message);
        self.end_turn(delivered.as_ref().err());
        delivered
    }

    fn deliver(&mut self, to: MachineId, message: Message) -> Result<(), Halt> {
        match message {
            Message::Variable { name, value, is_own, kind, write } => {
                if !is_own {
                    let slot = to.global(self.vm.symbol(&name)?);
                    self.vm.globals.provide(slot, value.clone());
                    if let Some(write) = write {
                        self.note_write(Variable::Global(slot), &value, to, write);
                    }
                }
                self.handle_message(to, name, value, kind)
            }
            Message::EntityVariable { entity, name, value, write } => {
                if let Some(write) = write {
                    self.note_write(Variable::OfEntity(entity, to, name), &value, to, write);
                }
                self.entities.set_variable(entity, to, name, value);
                Ok(())
            }
            Message::InitCode { object, .. } if self.entities.object(object).is_none() => Ok(()),
            Message::InitCode { .. } if !self.is_connected(to) => Ok(()),
            Message::InitCode { object, code } => self.run_init_code(to, object, &code),
        }
    }

    pub fn raise_variable_handler(&mut self, machine: MachineId, name: Rc<Text>, value: Value) -> Result<(), Halt> {
        self.handle_message(machine, name, value, None)
    }

    fn handle_message(
        &mut self,
        machine: MachineId,
        name: Rc<Text>,
        value: Value,
        kind: Option<MessageKind>,
    ) -> Result<(), Halt> {
        let symbol = self.vm.symbol(&name)?;
        let Some(handler) = self.machine(machine).variable_handlers.get(&symbol).cloned() else { return Ok(()) };
        let handling = kind.and_then(|kind| self.begin_handling(kind));
        self.watch.iter_mut().for_each(|watch| watch.discards.delivering = kind);
        let ran =
            self.run_now_keeping_locals(machine, handler, vec![(Symbol::THIS, Value::array([name.into(), value]))]);
        self.watch.iter_mut().for_each(|watch| watch.discards.delivering = None);
        if let Some(handling) = handling {
            self.end_handling(handling, ran.as_ref().ok().map(|(_, script)| script));
        }
        ran.map(drop)
    }

    /// A new machine, with the public variables and markers that were kept for it.
    pub fn connect(&mut self, role: Role) -> Result<MachineId, Halt> {
        let machine = self.add_machine(role);
        self.machine_mut(machine).markers = self.machine(MachineId::LATE_JOINERS).markers.clone();
        for (name, value) in self.network.kept_variables.clone() {
            let copy = self.vm.deep_copy(&value)?;
            self.vm.globals.provide(machine.global(name), copy);
        }
        for (entity, name, value) in self.entities.variables_on(MachineId::LATE_JOINERS) {
            let copy = self.vm.deep_copy(&value)?;
            self.entities.set_variable(entity, machine, name, copy);
        }
        Ok(machine)
    }

    /// Runs the init code that scripts gave to objects before this machine connected.
    pub fn replay_init_code(&mut self, machine: MachineId) -> Result<(), Halt> {
        if machine == MachineId::SERVER {
            return Ok(());
        }
        let kept = self.entities.objects().filter_map(|(handle, object)| Some((handle, object.init_code.clone()?)));
        for (object, code) in kept.collect::<Vec<_>>() {
            self.run_init_code(machine, object, &code)?;
        }
        Ok(())
    }
}
