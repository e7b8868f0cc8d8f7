//! Messages that a machine receives and throws away: its handler leaves by an `exitWith`, and has done nothing.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smol_str::SmolStr;

use super::watch::Sighting;
use super::{Engine, MachineId, Role};
use crate::sqf::{Script, Site, Symbol, Value};

const KINDS_MAX: usize = 2_000;
/// A message's first few words say what it is.
const WORDS_MAX: usize = 2;
const DEPTH_MAX: usize = 2;

/// An index into [`Discards::kinds`].
#[derive(Clone, Copy)]
pub struct MessageKind(usize);

/// What became of the messages of one kind that were each sent to one machine.
pub struct Fate {
    pub first: Sighting,
    pub recipient: MachineId,
    pub sent: usize,
    pub discarded: usize,
    pub exit: Option<Site>,
}

#[derive(Default)]
pub struct Discards {
    /// By the variable, the role of the recipient and the first words.
    pub kinds: IndexMap<(Symbol, Role, Vec<SmolStr>), Fate, FixedState>,
    /// Rises with each thing that a script does beyond setting a global.
    effects: u64,
    /// The message whose handler runs now. The script that it starts goes on with the handling.
    pub(super) delivering: Option<MessageKind>,
}

/// A turn in which a message is handled.
pub(super) struct Handling {
    kind: MessageKind,
    effects_before: u64,
}

impl Engine {
    #[inline]
    pub(super) fn note_effect(&mut self) {
        if let Some(watch) = &mut self.watch {
            watch.discards.effects += 1;
        }
    }

    pub(super) fn note_sent(&mut self, name: Symbol, value: &Value, recipient: MachineId) -> Option<MessageKind> {
        self.watch.as_ref().filter(|watch| watch.discards.kinds.len() < KINDS_MAX)?;
        let mut words = Vec::new();
        add_words(value, 0, &mut words);
        let key = (name, self.machine(recipient).role, words);
        let first = self.sighting();
        let entry = self.watch.as_mut()?.discards.kinds.entry(key);
        let kind = MessageKind(entry.index());
        entry.or_insert(Fate { first, recipient, sent: 0, discarded: 0, exit: None }).sent += 1;
        Some(kind)
    }

    pub(super) fn begin_handling(&mut self, kind: MessageKind) -> Option<Handling> {
        let effects_before = self.watch.as_ref()?.discards.effects;
        self.vm.globals.assigned = Some(Default::default());
        Some(Handling { kind, effects_before })
    }

    pub(super) fn end_handling(&mut self, handling: Handling, script: Option<&Script>) {
        let has_assigned = self.vm.globals.assigned.take().is_some_and(|assigned| !assigned.is_empty());
        let Some(discards) = self.watch.as_mut().map(|watch| &mut watch.discards) else { return };
        let did_nothing = !has_assigned && discards.effects == handling.effects_before;
        if let Some(exit) = script.and_then(|script| script.early_exit.clone()).filter(|_| did_nothing) {
            let fate = &mut discards.kinds[handling.kind.0];
            fate.discarded += 1;
            fate.exit = Some(exit);
        }
    }
}

/// Text of digits alone is a player's id, and no word.
fn add_words(value: &Value, depth: usize, words: &mut Vec<SmolStr>) {
    match value {
        Value::Text(text) if words.len() < WORDS_MAX && text.len() < 100 && text.contains(char::is_alphabetic) => {
            words.push((&***text).into());
        }
        Value::Array(items) if depth < DEPTH_MAX => {
            items.items().iter().take(4).for_each(|item| add_words(item, depth + 1, words));
        }
        _ => {}
    }
}
