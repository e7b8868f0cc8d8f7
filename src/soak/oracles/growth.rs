//! Groups, objects, scripts and handlers that only ever grow in number.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::diagnostic::Severity;
use crate::engine::{Engine, EntityRef, Group, MachineId, Order};
use crate::soak::findings::{Findings, at_sites, code_at};
use crate::sqf::{Side, Site, Spot};

/// The match is cut into this many periods. The first is its start-up, and a leak grows in each of the others.
const PERIODS: usize = 6;
/// Fewer than these at the end are no leak.
const COUNT_MIN: usize = 10;
/// A quick leak of groups stops growing at the side's limit. No script needs this many empty ones for half a match.
const EMPTY_GROUPS_MAX: usize = 30;
/// Another script may be about to delete the men, and then their group.
const DELETION_GRACE_S: f32 = 60.0;
const SAMPLE_INTERVAL_S: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    EmptyGroups,
    IdleGroups,
    Objects,
    Scripts,
    Handlers,
}

/// What one line has made.
struct Source {
    sites: Vec<Site>,
    /// For each period, the fewest that were there at any moment of it.
    fewest: [Option<usize>; PERIODS],
    count: usize,
    has_shrunk: bool,
}

#[derive(Default)]
pub struct Growth {
    /// By the line and its callers.
    sources: IndexMap<(Kind, MachineId, Vec<Spot>), Source, FixedState>,
    samples: usize,
    period: usize,
}

impl Growth {
    /// To be called every second. `end_s` is the planned length of the match.
    pub fn sample(&mut self, engine: &Engine, end_s: f32) {
        let time = engine.clock.time();
        if time < (self.samples + 1) as f32 * SAMPLE_INTERVAL_S {
            return;
        }
        self.samples += 1;
        self.period = ((time / end_s * PERIODS as f32) as usize).min(PERIODS - 1);
        let mut counts = vec![0; self.sources.len()];
        for (kind, machine, sites) in census(engine) {
            let entry = self.sources.entry((kind, machine, sites.iter().map(Site::spot).collect()));
            let index = entry.index();
            entry.or_insert_with(|| {
                let fewest = std::array::from_fn(|period| (period <= self.period).then_some(0));
                Source { sites: sites.to_vec(), fewest, count: 0, has_shrunk: false }
            });
            counts.resize(self.sources.len(), 0);
            counts[index] += 1;
        }
        for (source, count) in self.sources.values_mut().zip(counts) {
            source.has_shrunk |= count < source.count;
            source.count = count;
            let fewest = source.fewest[self.period].get_or_insert(count);
            *fewest = count.min(*fewest);
        }
    }

    pub fn find_leaks(&self, engine: &Engine, findings: &mut Findings) {
        for ((kind, machine, _), source) in self.sources.iter().filter(|((kind, ..), source)| source.leaks(*kind)) {
            let (code, what, remedy) = match kind {
                Kind::EmptyGroups => (
                    "group-leak",
                    "empty groups that were made",
                    "Delete a group when it is empty, on the machine that owns it. A side can have only 144.",
                ),
                Kind::IdleGroups => (
                    "group-leak",
                    "groups that never get an order, and that were made",
                    "Delete the men when they have served, and then the group. A side can have only 144.",
                ),
                Kind::Objects => ("object-leak", "objects that were made", "Delete them when they have served."),
                Kind::Scripts => (
                    "script-leak",
                    "running scripts that began",
                    "Give the script a way to end, or start it only once.",
                ),
                Kind::Handlers => (
                    "handler-leak",
                    "event handlers on one object that were added",
                    "Remove the old handler, or add it only once.",
                ),
            };
            let message = match source.grows_steadily() {
                true => format!("the {what} here grew in number all through the match, to {}", source.count),
                false => format!("{} {what} here were never deleted", source.count),
            };
            let subject = code_at(source.sites.last());
            let finding = at_sites(Severity::Warning, code, &source.sites, &subject, message).with_remedy(remedy);
            findings.add(engine, finding, *machine, engine.clock.time());
        }
    }
}

impl Source {
    /// What grows while some of it gets deleted is no leak, unless it is of no use at all.
    fn leaks(&self, kind: Kind) -> bool {
        let is_hoard = self.fewest[PERIODS / 2..].iter().all(|fewest| fewest.is_some_and(|it| it >= EMPTY_GROUPS_MAX));
        match kind {
            Kind::EmptyGroups => self.grows_steadily() || is_hoard,
            Kind::Handlers => self.grows_steadily(),
            Kind::IdleGroups | Kind::Objects | Kind::Scripts => self.grows_steadily() && !self.has_shrunk,
        }
    }

    /// Growth that is levelling off, such as an army's, does not count.
    fn grows_steadily(&self) -> bool {
        let Some(fewest) = self.fewest[1..].iter().copied().collect::<Option<Vec<usize>>>() else { return false };
        let rises: Vec<usize> = fewest.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
        let is_steady = rises.iter().all(|&rise| rise > 0 && rise * 2 * rises.len() >= rises.iter().sum());
        is_steady && self.count >= COUNT_MIN
    }
}

/// `deleteGroup` does nothing to a group with members. To be called every second.
pub fn find_undeleted_groups(engine: &mut Engine, findings: &mut Findings) {
    let now = engine.clock.time();
    while let Some(watch) = &mut engine.watch
        && let Some((group, sighting)) = watch.early_deletions.pop_front_if(|(_, it)| now - it.time >= DELETION_GRACE_S)
    {
        let members = engine.entities.group(group).map_or(&[][..], |group| &group.units);
        let has_player = members.iter().any(|&man| engine.entities.unit(man).is_some_and(|unit| unit.is_player));
        if has_player || engine.entities.first_living(members).is_none() {
            continue;
        }
        let message = "deleteGroup did nothing, since the group had living members: they and the group are still there";
        let code = code_at(sighting.sites.first());
        let finding = at_sites(Severity::Warning, "group-not-deleted", &sighting.sites, &code, message.into())
            .with_remedy("Delete its men first, or move them to another group.");
        findings.add(engine, finding, sighting.machine, now);
    }
}

/// Its men stand on foot where they were made, with nowhere to go.
fn is_idle(engine: &Engine, group: &Group) -> bool {
    let stands = |&man| {
        let unit = engine.entities.unit(man);
        unit.is_some_and(|unit| unit.seat.is_none() && !unit.is_player && !matches!(unit.order, Order::MoveTo(_)))
    };
    group.side != Side::Logic
        && group.waypoints.len() <= 1
        && group.destination.is_none()
        && group.units.iter().all(stands)
}

/// The game removes a shell or a grenade when it goes off. Ours never do.
fn is_ammunition(class: &str) -> bool {
    const PREFIXES: [&str; 9] = ["grenade", "smokeshell", "arty_sh", "bo_", "sh_", "g_", "m_", "r_", "f_40"];
    PREFIXES.iter().any(|prefix| class.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
}

/// Each thing that is there now, with its machine and the line that made it.
fn census(engine: &Engine) -> Vec<(Kind, MachineId, &[Site])> {
    let entities = &engine.entities;
    let mut things = Vec::new();
    for (_, group) in entities.groups() {
        if group.units.is_empty() {
            things.push((Kind::EmptyGroups, group.owner, &group.made_at[..]));
        } else if is_idle(engine, group) {
            things.push((Kind::IdleGroups, group.owner, &group.made_at[..]));
        }
    }
    for (_, object) in entities.objects() {
        // An army that grows is no leak.
        let is_in_service = object.is_alive && (object.unit.is_some() || !object.crew.is_empty());
        things.extend((!is_in_service && !is_ammunition(&object.class.name)).then_some((
            Kind::Objects,
            object.owner,
            &object.made_at[..],
        )));
        // The first from each line is the one that the object should have.
        let added = || object.handlers.iter().filter_map(|handler| Some((handler.machine, handler.added_at.as_ref()?)));
        for (index, (machine, site)) in added().enumerate() {
            if added().take(index).any(|(other, earlier)| other == machine && earlier.spot() == site.spot()) {
                things.push((Kind::Handlers, machine, std::slice::from_ref(site)));
            }
        }
    }
    // The first from each line is the one that its entity should have, for as long as that is there.
    let mut served = foldhash::HashSet::default();
    for (_, task) in engine.tasks() {
        let is_due = |entity| !entities.is_null(entity) && served.insert((entity, task.machine, task.entry.spot()));
        let own_group = || {
            task.script
                .locals()
                .find_map(|(_, value)| EntityRef::of(value).filter(|it| matches!(it, EntityRef::Group(_))))
        };
        if !task.subject.or_else(own_group).is_some_and(is_due) {
            things.push((Kind::Scripts, task.machine, std::slice::from_ref(&task.entry)));
        }
    }
    things.retain(|(_, _, sites)| sites.iter().any(Site::is_in_file));
    things
}
