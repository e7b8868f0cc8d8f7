//! Which of several actions or buttons a player takes: rather one that is new, or that has led to a menu.

use foldhash::HashMap;

use crate::engine::Rng;
use crate::sqf::Spot;
use crate::sqf::config::NodeId;

/// However often something has been tried, it keeps this much of its appeal.
const APPEAL_MIN: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Choice {
    /// By where it was added.
    Action(Option<Spot>),
    /// By its class.
    Button(Option<NodeId>),
    /// A list, a slider or a map has something new to offer each time.
    Endless,
}

#[derive(Default)]
pub struct Curiosity {
    uses: HashMap<Choice, u16>,
    last_choice: Option<Choice>,
    last_dialog: Option<NodeId>,
}

impl Curiosity {
    /// Tells it which dialog is on top. What has opened one counts as new again.
    pub fn see(&mut self, dialog: Option<NodeId>) {
        if dialog.is_some()
            && dialog != self.last_dialog
            && let Some(choice) = self.last_choice.take()
        {
            self.uses.remove(&choice);
        }
        self.last_dialog = dialog;
    }

    pub fn pick<T>(&mut self, chance: &mut Rng, choices: impl Iterator<Item = (Choice, T)>) -> Option<T> {
        let appeal =
            |choice: &Choice| self.uses.get(choice).map_or(1.0, |&uses| (0.5 / f32::from(uses)).max(APPEAL_MIN));
        let (choice, picked) = weighted(chance, choices.map(|(choice, it)| ((choice, it), appeal(&choice))))?;
        if choice != Choice::Endless {
            let uses = self.uses.entry(choice).or_default();
            *uses = uses.saturating_add(1);
            self.last_choice = Some(choice);
        }
        Some(picked)
    }
}

/// It draws once, however many there are.
pub fn weighted<T>(chance: &mut Rng, choices: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
    let choices: Vec<(T, f32)> = choices.into_iter().collect();
    let mut left = chance.fraction() * choices.iter().map(|(_, weight)| weight).sum::<f32>();
    let found = choices.into_iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    found.map(|(choice, _)| choice)
}
