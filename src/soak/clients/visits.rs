//! Who is on the server, and when.

/// The first headless client is there from the start. Each further one joins this much later.
const HEADLESS_INTERVAL_S: f32 = 20.0;
/// One player of each side is there from the start. Each further one joins this much later.
const PLAYERS_AT_START: u8 = 3;
const PLAYER_INTERVAL_S: f32 = 120.0;
/// Each player loses the connection once: the first this long after joining, and each further one a little later.
const FIRST_STAY_S: f32 = 900.0;
const STAY_INTERVAL_S: f32 = 120.0;
const ABSENCE_S: f32 = 60.0;

/// Each kind is numbered from 1. Players take the sides in turn: west, east, resistance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Client {
    Headless(u8),
    Player(u8),
}

/// One connection, in match time. A client that comes back has a second visit, and a new machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub client: Client,
    /// At 0 it is in the lobby when the match starts.
    pub joins_at: f32,
    pub leaves_at: Option<f32>,
}

impl Visit {
    pub fn lasting(client: Client, joins_at: f32) -> Visit {
        Visit { client, joins_at, leaves_at: None }
    }

    /// All are in the lobby, and stay.
    pub fn from_the_start(headless_clients: u8, players: u8) -> Vec<Visit> {
        let clients = (1..=headless_clients).map(Client::Headless).chain((1..=players).map(Client::Player));
        clients.map(|client| Visit::lasting(client, 0.0)).collect()
    }

    /// The visits of a match without chaos. They do not depend on its length, so a short match is the start of a long one.
    pub fn usual(headless_clients: u8, players: u8) -> Vec<Visit> {
        let headless = (1..=headless_clients)
            .map(|number| Visit::lasting(Client::Headless(number), f32::from(number - 1) * HEADLESS_INTERVAL_S));
        headless.chain((1..=players).flat_map(player_visits)).collect()
    }
}

fn player_visits(number: u8) -> [Visit; 2] {
    let client = Client::Player(number);
    let joins_at = f32::from(number.saturating_sub(PLAYERS_AT_START)) * PLAYER_INTERVAL_S;
    let leaves_at = joins_at + FIRST_STAY_S + f32::from(number - 1) * STAY_INTERVAL_S;
    [Visit { client, joins_at, leaves_at: Some(leaves_at) }, Visit::lasting(client, leaves_at + ABSENCE_S)]
}

/// As a log's file and a finding call it.
impl std::fmt::Display for Client {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Client::Headless(number) => write!(formatter, "hc-{number}"),
            Client::Player(number) => write!(formatter, "player-{number}"),
        }
    }
}
