//! Mistakes between machines.

use crate::diagnostic::{Location, Severity};
use crate::engine::{Engine, Role};
use crate::soak::Mission;
use crate::soak::findings::{Findings, at_sites};
use crate::soak::logs::machine_name;

/// One message may have been sent too early.
const MESSAGES_MIN: usize = 3;

pub fn find_remote_uses(engine: &Engine, findings: &mut Findings) {
    let mut seen = foldhash::HashSet::default();
    for used in engine.watch.iter().flat_map(|watch| watch.remote_uses()) {
        // A script that is on the wrong machine for an object is so for all its commands.
        if !seen.insert((used.sighting.sites.first().map(|site| site.place().file), used.object)) {
            continue;
        }
        let owner = machine_name(engine, used.owner);
        let message =
            format!("{} works only where its object is local, and this one was local to {owner}", used.command);
        let finding = at_sites(Severity::Warning, "remote-object", &used.sighting.sites, used.command, message)
            .with_remedy("Run it on the machine that owns the object.");
        findings.add(engine, finding, used.sighting.machine, used.sighting.time);
    }
}

pub fn find_missed_variables(engine: &Engine, findings: &mut Findings) {
    let Some(watch) = &engine.watch else { return };
    for missed in watch.missed_variables() {
        // What one player keeps to himself, such as the number of an action, is no concern of another's.
        if [missed.set_on, missed.sighting.machine].iter().all(|&it| engine.machine(it).role == Role::Player) {
            continue;
        }
        let other = machine_name(engine, missed.set_on);
        let message =
            format!("the variable {} is unset here: {other} has set it, and has not made it public", missed.name);
        let finding = at_sites(Severity::Warning, "unsent-variable", &missed.sighting.sites, &missed.name, message)
            .with_remedy("Give setVariable true as its third element.");
        let writers = watch.writers_of(missed).iter().map(|site| Location::from(&site.place()));
        let finding = writers.fold(finding, |finding, place| finding.with_related(place, "set here"));
        findings.add(engine, finding, missed.sighting.machine, missed.sighting.time);
    }
}

pub fn find_dropped_messages(engine: &Engine, mission: &Mission, findings: &mut Findings) {
    for deliveries in engine.watch.iter().flat_map(|watch| watch.deliveries.values()) {
        let is_polled = || mission.names().may_be_read(&deliveries.name);
        let cause = match deliveries.sent {
            sent if sent < MESSAGES_MIN => continue,
            sent if deliveries.misaddressed == sent => "went to a machine that is not connected",
            sent if deliveries.misaddressed + deliveries.unheard == sent && !is_polled() => {
                "went to a machine that has no handler for it, and no script reads it"
            }
            _ => continue,
        };
        let message = format!("each of {} messages {} {cause}", deliveries.sent, deliveries.name);
        let finding =
            at_sites(Severity::Warning, "dropped-message", &deliveries.first.sites, &deliveries.name, message);
        findings.add(engine, finding, deliveries.first.machine, deliveries.first.time);
    }
}

pub fn find_discarded_messages(engine: &Engine, findings: &mut Findings) {
    for ((_, _, words), fate) in engine.watch.iter().flat_map(|watch| &watch.discards.kinds) {
        let Some(exit) = fate.exit.as_ref().filter(|_| fate.sent >= MESSAGES_MIN && fate.discarded == fate.sent) else {
            continue;
        };
        let kind = words.join(" ");
        let message =
            format!("each of {} messages {kind} was thrown away by this exitWith, with nothing done", fate.sent);
        let finding = at_sites(Severity::Warning, "dropped-message", std::slice::from_ref(exit), &kind, message);
        let senders = fate.first.sites.iter().filter(|site| site.is_in_file());
        let finding =
            senders.fold(finding, |it, site| it.with_related(Location::from(&site.place()), "sent from here"));
        findings.add(engine, finding, fate.recipient, fate.first.time);
    }
}
