//! What changed between two stories of one log, in the words of the game.

use foldhash::HashMap;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::steps::{Key, Step, steps};

/// Changes of one kind read as a count, the noun and the rest. The weightiest come first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    weight: Weight,
    pub noun: String,
    pub rest: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Boot,
    Failure,
    Play,
    Groundwork,
    Telling,
}

pub struct Change {
    pub kind: Kind,
    pub time: String,
    /// "in Vybor", "for hull-3", or nothing.
    pub place: String,
    /// Its place among the hunks.
    pub hunk: usize,
}

#[derive(Default)]
pub struct Changes {
    pub all: Vec<Change>,
    /// The lines of each step that differs, marked as a diff marks them.
    pub hunks: Vec<Vec<String>>,
}

/// Each town's and camp's town.
type Places<'a> = HashMap<&'a str, &'a str>;
type Found = (Weight, String, &'static str, String);

impl Kind {
    pub(super) fn of_boot(noun: &str, rest: &str) -> Kind {
        Kind { weight: Weight::Boot, noun: noun.into(), rest: rest.into() }
    }

    pub(super) fn is_of_boot(&self) -> bool {
        self.weight == Weight::Boot
    }
}

impl Changes {
    pub fn between(old: &str, new: &str, variant: &str) -> Changes {
        let old = steps(old);
        let new = steps(new);
        let mut changes = Changes::default();
        let mut unmatched: HashMap<Key<'_>, &Step<'_>> = old.iter().map(|step| (step.key, step)).collect();
        let mut places = Places::default();
        let mut verdicts = Vec::new();
        for step in &new {
            if step.head == "the world" {
                places = places_in(step);
            }
            match unmatched.remove(&step.key) {
                Some(before) if before.lines == step.lines => {}
                Some(before) if step.time.is_empty() => verdicts.push((before, step)),
                Some(before) => changes.add(&before.lines, step, of_step(before, step, variant, &places)),
                None => changes.add(&[], step, vec![(telling("step", "came into the log"), String::new())]),
            }
        }
        for step in old.iter().filter(|step| unmatched.contains_key(&step.key)) {
            let gone = Step { lines: Vec::new(), ..*step };
            changes.add(&step.lines, &gone, vec![(telling("step", "left the log"), String::new())]);
        }
        // A verdict sums up the steps, so it is news only where none of them is.
        let news = Vec::from_iter(changes.all.is_empty().then(|| (telling("verdict", "changed"), String::new())));
        for (before, verdict) in verdicts {
            changes.add(&before.lines, verdict, news.clone());
        }
        changes
    }

    fn add(&mut self, old: &[&str], step: &Step<'_>, found: Vec<(Kind, String)>) {
        let hunk = self.hunks.len();
        self.all.extend(found.into_iter().map(|(kind, place)| Change { kind, time: step.time.into(), place, hunk }));
        let operations = capture_diff_slices(Algorithm::Myers, old, &step.lines);
        let lines = operations.iter().flat_map(|operation| operation.iter_changes(old, &step.lines)).enumerate();
        let is_head = |at: usize| at == 0 && !step.time.is_empty();
        let mut shown: Vec<_> = lines.filter(|(at, line)| line.tag() != ChangeTag::Equal || is_head(*at)).collect();
        // The head, what was, then what is.
        shown.sort_by_key(|(_, line)| (line.tag() != ChangeTag::Equal, line.tag() == ChangeTag::Insert));
        self.hunks.push(shown.iter().map(|(_, line)| format!("{}{}", line.tag(), line.value())).collect());
    }
}

fn telling(noun: &str, rest: &str) -> Kind {
    Kind { weight: Weight::Telling, noun: noun.into(), rest: rest.into() }
}

fn places_in<'a>(world: &Step<'a>) -> Places<'a> {
    let place = |(kind, text): (&str, &'a str)| {
        let (id, fields) = text.split_once(": ").unwrap_or((text, ""));
        match kind {
            "town" => Some((id, id)),
            "camp" => Some((id, fields.strip_prefix("town ")?.split(", ").next()?)),
            _ => None,
        }
    };
    world.rows().filter_map(place).collect()
}

/// A recording has no world at its start, but names each camp after its town.
fn town_of<'a>(id: &'a str, places: &Places<'a>) -> &'a str {
    let by_name = || id.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(id, |it| it.0);
    places.get(id).copied().unwrap_or_else(by_name)
}

fn without<'a>(these: &[&'a str], those: &[&str]) -> Vec<&'a str> {
    these.iter().copied().filter(|it| !those.contains(it)).collect()
}

fn of_step(old: &Step<'_>, new: &Step<'_>, variant: &str, places: &Places<'_>) -> Vec<(Kind, String)> {
    if new.head == "the world" {
        return vec![(telling("starting world", "changed"), String::new())];
    }
    for of_variant in [false, true] {
        let [old_facts, new_facts] = [old, new].map(|step| step.facts(variant, of_variant));
        let lost = without(&old_facts, &new_facts);
        let gained = without(&new_facts, &old_facts);
        if lost.len() + gained.len() > 0 {
            let whose = if of_variant { format!(" by {variant}") } else { String::new() };
            let kind =
                |(weight, noun, rest, place): Found| (Kind { weight, noun, rest: format!("{rest}{whose}") }, place);
            return of_facts(new.head, [&lost, &gained], places).into_iter().map(kind).collect();
        }
    }
    vec![(telling("result", "stayed the same, with another cause or source line"), String::new())]
}

fn of_facts(head: &str, facts: [&[&str]; 2], places: &Places<'_>) -> Vec<Found> {
    let (function, args) = head.split_once(' ').unwrap_or((head, ""));
    let noun = match function {
        "the" => "collector pass".into(),
        "GetRespawnCamps" | "GetRespawnThreeway" | "PlayerRespawn" | "AiRespawn" => "respawn".into(),
        "CaptureTick" => "capture turn".into(),
        "CaptureRate" => "capture rate".into(),
        "DepotPurchase" => "depot purchase".into(),
        "FastTravel" => "fast-travel menu".into(),
        "GetTotalCamps" | "GetTotalCampsOnSide" => "camp count".into(),
        _ => format!("{function} call"),
    };
    let subject = args.trim_start_matches('[').split([',', ']']).next().unwrap_or_default();
    let place = match function {
        _ if places.contains_key(subject) => format!("in {subject}"),
        "GetTotalCamps" | "GetTotalCampsOnSide" | "GetFriendlyCamps" => format!("in {subject}"),
        _ => String::new(),
    };
    // Whether the old step alone had such a fact, or the new one.
    let has = |start: &str| facts.map(|facts| facts.iter().any(|fact| fact.starts_with(start)));
    let one = |weight, rest| vec![(weight, noun.clone(), rest, place.clone())];
    match (has("unknown: "), has("raises a script error")) {
        ([false, true], _) => return one(Weight::Failure, "could no longer be run"),
        ([true, false], _) => return one(Weight::Failure, "could be run at last"),
        (_, [_, true]) => return one(Weight::Failure, "raised a new script error"),
        (_, [true, _]) => return one(Weight::Failure, "lost a script error"),
        _ => {}
    }
    let found = match noun.as_str() {
        "collector pass" => of_pass(facts),
        "respawn" => of_respawn(facts, places),
        "capture turn" if has("returns true")[0] => one(Weight::Play, "no longer took the town"),
        "capture turn" if has("returns true")[1] => one(Weight::Play, "now took the town"),
        "depot purchase" if has("returns true")[0] => one(Weight::Play, "no longer went through"),
        "depot purchase" if has("returns true")[1] => one(Weight::Play, "now went through"),
        _ => Vec::new(),
    };
    match found.is_empty() {
        true if has("returns ") != [false; 2] => one(Weight::Play, "changed"),
        true if facts.concat().iter().all(|fact| fact.starts_with("logs ")) => {
            one(Weight::Telling, "logged something else")
        }
        true => one(Weight::Groundwork, "left something else behind"),
        false => found,
    }
}

fn of_respawn(facts: [&[&str]; 2], places: &Places<'_>) -> Vec<Found> {
    let [old, new] = facts.map(|facts| {
        let list = facts.iter().find_map(|fact| fact.strip_prefix("returns [")?.strip_suffix(']'));
        list.into_iter().flat_map(|list| list.split(", ")).filter(|spot| !spot.is_empty()).collect::<Vec<_>>()
    });
    let sides = [
        (without(&old, &new), ["lost a camp", "lost a town"]),
        (without(&new, &old), ["gained a camp", "gained a town"]),
    ];
    let told = sides.into_iter().filter_map(|(spots, rests)| {
        let spot = spots.iter().find(|&&spot| town_of(spot, places) != spot).or(spots.first())?;
        let town = town_of(spot, places);
        Some((Weight::Play, "respawn".into(), rests[usize::from(town == *spot)], format!("in {town}")))
    });
    told.collect()
}

fn of_pass([lost, gained]: [&[&str]; 2]) -> Vec<Found> {
    // The words before and after the group or vehicle in a fact, and what the fact is.
    const ACTS: [(&str, &str, &str, Weight); 4] = [
        ("deletes ", "\n", "collector deletion", Weight::Play),
        ("adds ", " to ", "adoption", Weight::Play),
        ("sets wfbe_aicom_order of ", " to ", "march order", Weight::Play),
        ("counts ", " as idle", "idle timer start", Weight::Groundwork),
    ];
    let facts = [(lost, "no longer happened"), (gained, "newly happened")];
    let facts = facts.into_iter().flat_map(|(facts, rest)| facts.iter().map(move |fact| (fact, rest)));
    let act = |(fact, rest): (&&str, &'static str)| {
        ACTS.iter().find_map(|&(before, after, noun, weight)| {
            Some((weight, noun.into(), rest, format!("for {}", fact.strip_prefix(before)?.split(after).next()?)))
        })
    };
    facts.filter_map(act).collect()
}
