//! Joins the matches in clients' logs to the server's.
//!
//! No line names a match, and a log need have no timestamps. So a client's matches are paired with the server's from
//! the last backwards, by their order, their map and build, their length, and the times in the logs' headers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::verdict::{Joined, LIST_MAX};
use super::{Clock, MatchVerdict, Observer, ReplayEvent};

/// A client can be started a little before its server.
const EARLY_START_S: i64 = 10 * 60;
/// Two machines' clocks can be in time zones this far apart.
const TIME_ZONES_S: i64 = 14 * 3600;
/// A client's last line can be this much later than the server's last.
const OVERRUN_S: u32 = 5 * 60;

/// What a server's match is known by.
pub struct Outline {
    number: u64,
    /// Logs in one folder belong together.
    folder: String,
    world: Option<String>,
    release: Option<String>,
    duration: Clock,
    has_ended: bool,
    /// When its server was started.
    started_s: Option<i64>,
}

/// A client's log, and the matches in it.
pub struct ClientLog {
    pub name: String,
    pub folder: String,
    pub matches: Vec<MatchVerdict>,
}

/// Clients' matches, by the number of the server's match.
#[derive(Default)]
pub struct Pairing {
    paired: BTreeMap<u64, Vec<(String, MatchVerdict)>>,
    /// Those that fit no match of the server's, each with its log's name.
    pub unpaired: Vec<(String, MatchVerdict)>,
}

impl Outline {
    /// `None` for a scenario, in which no client played.
    pub fn of(verdict: &MatchVerdict, folder: &str) -> Option<Outline> {
        (!verdict.predicted).then(|| Outline {
            number: verdict.number,
            folder: folder.into(),
            world: verdict.world.clone(),
            release: verdict.release.clone(),
            duration: verdict.duration_s,
            has_ended: verdict.end.is_some(),
            started_s: verdict.process_started.as_deref().and_then(seconds_of),
        })
    }

    fn fits(&self, client: &MatchVerdict) -> bool {
        let agree = |ours: &Option<String>, theirs: &Option<String>| match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.eq_ignore_ascii_case(theirs),
            _ => true,
        };
        agree(&self.world, &client.world) && agree(&self.release, &client.release)
    }

    fn is_long_enough_for(&self, client: &MatchVerdict) -> bool {
        self.has_ended || client.duration_s.0 <= self.duration.0.saturating_add(OVERRUN_S)
    }
}

/// `YYYY/MM/DD HH:MM:SS` as seconds from a day long ago.
pub fn seconds_of(header_time: &str) -> Option<i64> {
    let numbers = header_time.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let numbers: Vec<i64> = numbers.map(|part| part.parse::<u16>().ok().map(i64::from)).collect::<Option<_>>()?;
    let [year, month, day, hour, minute, second] = numbers[..] else { return None };
    // With the year starting in March, the leap day comes last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some(((days * 24 + hour) * 60 + minute) * 60 + second)
}

impl Pairing {
    pub fn of(servers: &[Outline], clients: Vec<ClientLog>) -> Pairing {
        let mut pairing = Pairing::default();
        for client in clients {
            let mut candidates: Vec<&Outline> = servers.iter().filter(|it| it.folder == client.folder).collect();
            if candidates.is_empty() {
                candidates = servers.iter().collect();
            }
            let places = places_among(&candidates, &client.matches);
            for (verdict, place) in client.matches.into_iter().zip(places) {
                let list = match place {
                    Some(place) => pairing.paired.entry(candidates[place].number).or_default(),
                    None => &mut pairing.unpaired,
                };
                list.push((client.name.clone(), verdict));
            }
        }
        pairing
    }

    pub fn is_empty(&self) -> bool {
        self.paired.is_empty()
    }

    /// Passes all on to `observer`, with the clients' matches joined to the server's.
    pub fn joining<'a>(&'a mut self, observer: &'a mut dyn Observer) -> impl Observer {
        Joining { pairing: self, observer }
    }
}

/// For each of one client's matches, the place of the server's match among the candidates.
fn places_among(candidates: &[&Outline], matches: &[MatchVerdict]) -> Vec<Option<usize>> {
    let mut places = Vec::new();
    let mut later: Option<(usize, &MatchVerdict)> = None;
    for of_one_start in matches.chunk_by(|a, b| a.process_started == b.process_started).rev() {
        let range = range_by_start(candidates, of_one_start);
        for client in of_one_start.iter().rev() {
            let last_fit = |end: usize, test: &dyn Fn(&Outline) -> bool| {
                (range.start..end.min(range.end)).rfind(|&at| candidates[at].fits(client) && test(candidates[at]))
            };
            let end = later.map_or(range.end, |(place, later)| place + usize::from(is_rejoined(client, later)));
            // A client that joined twice in a match's first minute has two starts in it.
            let place = last_fit(end, &|server| server.is_long_enough_for(client))
                .or_else(|| last_fit(end + 1, &|server| server.is_long_enough_for(client)))
                .or_else(|| last_fit(end + 1, &|_| true));
            later = place.map(|place| (place, client)).or(later);
            places.push(place);
        }
    }
    places.reverse();
    places
}

/// The later match picks up the clock where the earlier one left it.
fn is_rejoined(earlier: &MatchVerdict, later: &MatchVerdict) -> bool {
    let is_late = |first: Clock| first >= earlier.duration_s && first.0 > OVERRUN_S;
    earlier.duration_s > Clock(0) && later.first_time_s.is_some_and(is_late)
}

/// The server's matches in which a client can have played, by the time at which it was started.
fn range_by_start(candidates: &[&Outline], matches: &[MatchVerdict]) -> Range<usize> {
    let client_s = matches[0].process_started.as_deref().and_then(seconds_of);
    let starts = || candidates.iter().filter_map(|server| server.started_s);
    let (Some(client_s), Some(earliest_s)) = (client_s, starts().min()) else { return 0..candidates.len() };
    let running_s = starts().filter(|&start_s| start_s <= client_s + EARLY_START_S).max().unwrap_or(earliest_s);
    let is_of_start = |server: &&Outline| server.started_s == Some(running_s);
    let first = candidates.iter().position(is_of_start).unwrap_or(0);
    let count = candidates[first..].iter().take_while(|server| is_of_start(server)).count();
    let played_s: i64 = candidates[first..][..count].iter().map(|server| i64::from(server.duration.0)).sum();
    if !(running_s - TIME_ZONES_S..=running_s + played_s + TIME_ZONES_S).contains(&client_s) {
        return 0..0;
    }
    // A client with more matches than that start of the server has outlived it.
    first..candidates.len().min(first + count.max(matches.len()))
}

struct Joining<'a> {
    pairing: &'a mut Pairing,
    observer: &'a mut dyn Observer,
}

impl Observer for Joining<'_> {
    fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>) {
        self.observer.on_event(time, event);
    }

    fn verdict(&mut self, mut verdict: MatchVerdict) {
        for (log, client) in self.pairing.paired.remove(&verdict.number).unwrap_or_default() {
            join(&mut verdict, log, client);
        }
        self.observer.verdict(verdict);
    }

    fn draws_map(&self) -> bool {
        self.observer.draws_map()
    }
}

fn join(server: &mut MatchVerdict, log: String, mut client: MatchVerdict) {
    let logs_of_errors = client.script_errors.iter_mut().map(|site| &mut site.log);
    let logs_of_findings = client.findings.iter_mut().map(|finding| &mut finding.log);
    let logs_of_damage = client.damaged.lines.iter_mut().map(|damage| &mut damage.log);
    for named in logs_of_errors.chain(logs_of_findings).chain(logs_of_damage) {
        *named = Some(log.clone());
    }
    server.script_error_count += client.script_error_count;
    server.script_errors.append(&mut client.script_errors);
    super::script_errors::rank(&mut server.script_errors);
    server.script_errors.truncate(LIST_MAX);
    server.findings.append(&mut client.findings);
    server.findings.sort_by_key(|finding| finding.check);
    server.damaged.count += client.damaged.count;
    server.damaged.lines.append(&mut client.damaged.lines);
    server.health.join(&client.health);
    server.already_known = server.already_known.map(|count| count + client.already_known.unwrap_or(0));
    let MatchVerdict { machine, first_line, last_line, .. } = client;
    server.joined.push(Joined { log, machine, first_line, last_line });
}
