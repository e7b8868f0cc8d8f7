//! The hardships of one match, and the words in which a command line gives them.

use smol_str::SmolStr;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::replay::Clock;
use crate::replay::words::joined;
use crate::soak::{Client, Plan, Visit};

/// Each return takes a new machine, and a match has only so many.
const STAYS_MAX: usize = 4;
const WORDS: &str = "start-order, slices=N, interrupts=N, lag=MS, fps=N, stuck=SECONDS, a client's times such as \
    hc-2=0:30-12:00+14:00, or a lobby parameter as NAME=VALUE";

#[derive(Clone, Debug, PartialEq)]
pub enum Hardship {
    StartOrder,
    Slices(u32),
    Interrupts(u32),
    Lag(u32),
    Fps(u32),
    Stuck(u32),
    /// In place of the client's usual visits.
    Visits(Client, Vec<Stay>),
    /// Unlike a pin, it only sets `paramsArray`, as the lobby does.
    Lobby(SmolStr, f32),
}

/// In seconds of the match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stay {
    pub from: u32,
    pub until: Option<u32>,
}

/// At most one hardship of each subject, in a fixed order. The default is a calm match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mix(Vec<Hardship>);

impl Hardship {
    /// Two hardships with the same subject exclude each other. Like ones sort together.
    fn subject(&self) -> (u8, Option<Client>, String) {
        match self {
            Hardship::StartOrder => (0, None, String::new()),
            Hardship::Slices(_) => (1, None, String::new()),
            Hardship::Interrupts(_) => (2, None, String::new()),
            Hardship::Lag(_) => (3, None, String::new()),
            Hardship::Fps(_) => (4, None, String::new()),
            Hardship::Stuck(_) => (5, None, String::new()),
            Hardship::Visits(client, _) => (6, Some(*client), String::new()),
            Hardship::Lobby(name, _) => (7, None, name.to_ascii_lowercase()),
        }
    }

    fn add_to(&self, plan: &mut Plan) {
        let hardships = &mut plan.hardships;
        match self {
            Hardship::StartOrder => hardships.shuffles_starts = true,
            Hardship::Slices(operations) => hardships.time_slice = Some(*operations),
            Hardship::Interrupts(interval) => hardships.interrupt_interval = Some(*interval),
            Hardship::Lag(milliseconds) => hardships.lag_ms = Some(*milliseconds),
            Hardship::Fps(rate) => hardships.frames_per_s = Some(*rate),
            Hardship::Stuck(seconds) => hardships.stuck_interval_s = Some(*seconds),
            Hardship::Visits(client, stays) => {
                plan.visits.retain(|visit| visit.client != *client);
                plan.visits.extend(stays.iter().map(|stay| stay.visit_of(*client)));
                plan.visits.sort_by_key(|visit| visit.client);
            }
            Hardship::Lobby(name, value) => plan.lobby.push((name.clone(), *value)),
        }
    }
}

impl Stay {
    fn visit_of(self, client: Client) -> Visit {
        Visit { client, joins_at: self.from as f32, leaves_at: self.until.map(|until| until as f32) }
    }
}

impl Mix {
    pub fn hardships(&self) -> &[Hardship] {
        &self.0
    }

    pub fn is_calm(&self) -> bool {
        self.0.is_empty()
    }

    /// It takes the place of one with the same subject.
    pub fn set(&mut self, hardship: Hardship) {
        match self.0.binary_search_by_key(&hardship.subject(), Hardship::subject) {
            Ok(index) => self.0[index] = hardship,
            Err(index) => self.0.insert(index, hardship),
        }
    }

    pub fn add_to(&self, plan: &mut Plan) {
        self.0.iter().for_each(|hardship| hardship.add_to(plan));
    }
}

impl FromIterator<Hardship> for Mix {
    fn from_iter<T: IntoIterator<Item = Hardship>>(hardships: T) -> Mix {
        let mut mix = Mix::default();
        hardships.into_iter().for_each(|hardship| mix.set(hardship));
        mix
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&if self.is_calm() { "calm".to_owned() } else { joined(&self.0, ",") })
    }
}

impl fmt::Display for Hardship {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Hardship::StartOrder => write!(formatter, "start-order"),
            Hardship::Slices(operations) => write!(formatter, "slices={operations}"),
            Hardship::Interrupts(interval) => write!(formatter, "interrupts={interval}"),
            Hardship::Lag(milliseconds) => write!(formatter, "lag={milliseconds}"),
            Hardship::Fps(rate) => write!(formatter, "fps={rate}"),
            Hardship::Stuck(seconds) => write!(formatter, "stuck={seconds}"),
            Hardship::Visits(client, stays) => write!(formatter, "{client}={}", joined(stays, "+")),
            Hardship::Lobby(name, value) => write!(formatter, "{name}={value}"),
        }
    }
}

impl fmt::Display for Stay {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.until {
            Some(until) => write!(formatter, "{}-{}", Clock(self.from), Clock(until)),
            None => write!(formatter, "{}", Clock(self.from)),
        }
    }
}

impl FromStr for Mix {
    type Err = String;

    /// PowerShell turns the commas of an unquoted list into spaces, so both part words.
    fn from_str(text: &str) -> Result<Mix, String> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("calm"));
        let mut mix = Mix::default();
        for word in words {
            let count = mix.0.len();
            mix.set(hardship(word).map_err(|cause| format!("{word}: {cause}"))?);
            if mix.0.len() == count {
                return Err(format!("{word}: an earlier word sets the same thing"));
            }
        }
        Ok(mix)
    }
}

fn hardship(word: &str) -> Result<Hardship, String> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    let key = name.to_ascii_lowercase();
    if let Some(client) = client_named(&key) {
        return stays(value).map(|stays| Hardship::Visits(client, stays));
    }
    match key.as_str() {
        "start-order" if value.is_empty() => Ok(Hardship::StartOrder),
        "slices" => number_in(value, 10..=1_000_000).map(Hardship::Slices),
        "interrupts" => number_in(value, 1..=1_000_000).map(Hardship::Interrupts),
        "lag" => number_in(value, 1..=60_000).map(Hardship::Lag),
        "fps" => number_in(value, 1..=50).map(Hardship::Fps),
        "stuck" => number_in(value, 1..=1_000_000).map(Hardship::Stuck),
        _ => match value.parse() {
            Ok(number) if !name.is_empty() && !name.contains('-') => Ok(Hardship::Lobby(name.into(), number)),
            _ => Err(format!("write one of {WORDS}")),
        },
    }
}

fn number_in(text: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give it a whole number from {} to {}", range.start(), range.end()))
}

fn client_named(name: &str) -> Option<Client> {
    match name.split_once('-')? {
        ("hc", number) => number.parse().ok().map(Client::Headless),
        ("player", number) => number.parse().ok().map(Client::Player),
        _ => None,
    }
}

fn stays(text: &str) -> Result<Vec<Stay>, String> {
    let stays: Vec<Stay> = text.split('+').map(stay).collect::<Result<_, _>>()?;
    if stays.len() > STAYS_MAX {
        return Err(format!("a client can join {STAYS_MAX} times at most"));
    }
    let is_forward = stays.iter().all(|stay| stay.until.is_none_or(|until| stay.from < until));
    let is_in_order = stays.windows(2).all(|pair| pair[0].until.is_some_and(|until| until < pair[1].from));
    if !is_forward || !is_in_order {
        return Err("the times must rise, and a client must leave before it joins again".into());
    }
    Ok(stays)
}

fn stay(text: &str) -> Result<Stay, &'static str> {
    let seconds = |text: &str| text.parse::<Clock>().map(|clock| clock.0);
    match text.split_once('-') {
        Some((from, until)) => Ok(Stay { from: seconds(from)?, until: Some(seconds(until)?) }),
        None => Ok(Stay { from: seconds(text)?, until: None }),
    }
}
