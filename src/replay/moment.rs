//! The world at one moment, and why a side could not spawn at a camp or take a town then.

use serde::Serialize;

use super::verdict::optional_owner_name;
use super::{Clock, words};
use crate::wasp::model::{Call, Faithful, Function, Implementation, Outcome, Rule};
use crate::wasp::world::{
    Assumptions, Bunker, Camp, Group, GroupId, Owner, Setting, Side, Town, Unit, UnitId, Value, World,
};

#[derive(Clone, Debug)]
pub struct Inquiry {
    /// `None` is the end of the match.
    pub at: Option<Clock>,
    pub town: Option<String>,
    pub side: Option<Side>,
}

/// A `None` is a fact that the log does not hold.
#[derive(Clone, Debug, Serialize)]
pub struct Moment {
    pub time_s: Clock,
    /// West, east and resistance.
    pub groups: Option<[u32; 3]>,
    pub towns: Vec<TownState>,
    pub answers: Vec<Why>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TownState {
    pub name: String,
    #[serde(serialize_with = "optional_owner_name")]
    pub owner: Option<Owner>,
    /// What the owner rests on, where it is not plain fact.
    pub basis: Option<String>,
    pub camps: Option<Vec<CampState>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct CampState {
    pub name: String,
    #[serde(serialize_with = "optional_owner_name")]
    pub owner: Option<Owner>,
    pub bunker: Option<Bunker>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Why {
    pub question: String,
    pub answer: Answer,
    /// The deciding rule, or the missing fact.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

impl Inquiry {
    pub(super) fn covers(&self, town: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().replace(' ', "");
        self.town.as_deref().is_none_or(|wanted| plain(wanted) == plain(town))
    }
}

impl Why {
    pub(super) fn spawn(side: Side, place: impl std::fmt::Display, answer: Answer, reason: impl Into<String>) -> Why {
        Why { question: format!("Could {side} spawn at {place}?"), answer, reason: reason.into() }
    }

    pub(super) fn take(side: Side, town: &str, answer: Answer, reason: impl Into<String>) -> Why {
        Why { question: format!("Could {side} take {town}?"), answer, reason: reason.into() }
    }
}

impl Moment {
    /// The answers are the reference's.
    pub(super) fn of_world(
        world: &World,
        reference: &dyn Implementation,
        engine: Assumptions,
        inquiry: &Inquiry,
    ) -> Moment {
        // Only the faithful model says by which rule it decided, so its reason serves where it decides alike.
        let explained = |why: &dyn Fn(Asker<'_>) -> Why| {
            let own = why(Asker(reference, engine));
            let model = why(Asker(&Faithful::MISSION, engine));
            match own.answer {
                answer if answer == model.answer => model,
                Answer::Unknown => own,
                _ => Why {
                    reason: format!(
                        "so says {}, unlike the faithful model, in which {}",
                        reference.name(),
                        model.reason
                    ),
                    ..own
                },
            }
        };
        let towns = world.towns().filter(|town| inquiry.covers(town.name()) || inquiry.covers(town.id.0.as_str()));
        let camps = |town: &Town| world.camps_of(town.id).filter(|camp| !camp.deleted);
        let mut answers = Vec::new();
        for (town, side) in towns.clone().filter_map(|town| Some((town, inquiry.side?))) {
            answers.extend(camps(town).map(|camp| explained(&|asker| why_spawn(world, camp, side, asker))));
            if camps(town).next().is_none() {
                answers.push(Why::spawn(
                    side,
                    format_args!("a camp of {}", town.name()),
                    Answer::No,
                    "it has no camps",
                ));
            }
            answers.push(explained(&|asker| why_take(world, town, side, asker)));
        }
        let camp_state =
            |camp: &Camp| CampState { name: camp.id.to_string(), owner: camp.owner, bunker: Some(camp.bunker) };
        let state = |town: &Town| TownState {
            name: town.name().into(),
            owner: town.owner,
            basis: None,
            camps: Some(camps(town).map(camp_state).collect()),
        };
        let groups = Some(Side::WARRING.map(|side| world.group_count(side) as u32));
        Moment { time_s: world.time.into(), groups, towns: towns.map(state).collect(), answers }
    }
}

#[derive(Clone, Copy)]
struct Asker<'a>(&'a dyn Implementation, Assumptions);

impl Asker<'_> {
    fn ask(self, world: &World, function: Function, args: impl Into<Value>) -> Outcome {
        self.0.answer(world, &Call::new(function, args), self.1)
    }
}

fn cited(subject: impl std::fmt::Display, rule: Rule) -> String {
    format!("{subject} {} (rule {rule})", rule.says())
}

/// For a death at the camp itself: the nearest there can be, and inside its safe radius.
fn why_spawn(world: &World, camp: &Camp, side: Side, asker: Asker<'_>) -> Why {
    let outcome = asker.ask(world, Function::GetRespawnCamps, vec![Value::from(camp.pos), side.into()]);
    let place = format!("{}, after a death there", camp.id);
    if let Some(reason) = outcome.unknown {
        return Why::spawn(side, place, Answer::Unknown, reason);
    }
    let mode = world.setting(Setting::RespawnMode);
    let deciding = outcome.rules.iter().find(|&&(rule, about)| about == camp.id.0 || rule == Rule::TownOutOfRange);
    let reason = match (deciding, outcome.errors.iter().next()) {
        (Some(&(Rule::CampNotOwn, _)), _) => {
            format!("{}; its owner is {}", cited(camp.id, Rule::CampNotOwn), words::owner(camp.owner))
        }
        (Some(&(rule, about)), _) => cited(about, rule),
        (None, Some(error)) => format!("GetRespawnCamps raises a script error ({error})"),
        (None, None) if camp.owner.is_none() => format!("{} has no owner yet", camp.id),
        (None, None) if mode == 1.0 => "respawn mode 1 offers only the listed camps of the nearest town".into(),
        (None, None) => format!("respawn mode {mode} offers no camp there"),
    };
    let is_offered = outcome.value.as_list().is_some_and(|camps| camps.contains(&camp.id.into()));
    Why::spawn(side, place, if is_offered { Answer::Yes } else { Answer::No }, reason)
}

/// With the troops that are there, or with one soldier if the side has none there.
fn why_take(world: &World, town: &Town, side: Side, asker: Asker<'_>) -> Why {
    if town.is_held_by(side) {
        return Why::take(side, town.name(), Answer::No, format!("{side} holds it already"));
    }
    let mut world = world.clone();
    let range =
        if world.setting(Setting::CaptureMode) == 1.0 { Setting::CaptureThresholdRange } else { Setting::CaptureRange };
    let is_there =
        |unit: &Unit| world.unit_side(unit) == side && world.unit_pos(unit).distance(town.pos) <= world.setting(range);
    let mut premise = String::new();
    if !world.all_units().any(is_there) {
        let group = Group::new(GroupId(world.unused_name("supposed-group-", 1)), side);
        let soldier = Unit::new(UnitId(world.unused_name("supposed-soldier-", 1)), group.id, town.pos);
        world.insert_group(group);
        world.insert_unit(soldier);
        premise = format!("{side} has nobody within {} m; with one soldier there, ", world.setting(range));
    }
    let outcome = asker.ask(&world, Function::CaptureTick, town.id);
    // With the least supply left, the town falls to whichever side drains it.
    if let Some(town) = world.town_mut(town.id) {
        town.supply = Some(1.0);
    }
    let taker = asker.ask(&world, Function::CaptureTick, town.id).world.town(town.id).and_then(|town| town.owner);
    let rules = words::joined(outcome.rules.iter().map(|&(rule, _)| cited(town.name(), rule)), "; ");
    let (answer, reason) = match (outcome.unknown, outcome.errors.iter().next()) {
        (Some(reason), _) => (Answer::Unknown, reason),
        _ if taker == side.as_owner() => (Answer::Yes, rules),
        (_, Some(error)) => (Answer::No, format!("the town loop raises a script error ({error})")),
        _ if taker != town.owner => (Answer::No, format!("{} is the stronger attacker: {rules}", words::owner(taker))),
        _ => (Answer::No, rules),
    };
    Why::take(side, town.name(), answer, premise + &reason)
}
