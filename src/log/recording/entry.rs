//! One whole record: a head with its kind and time, then rows.

use smol_str::SmolStr;

use super::row::Items;
use super::{Held, Row, notation};
use crate::wasp::model::Function;
use crate::wasp::world::{Kind, Pos, Side, TIME_S_MAX, Value};

pub enum RecorderEntry {
    Start,
    State {
        is_full: bool,
        rows: Vec<Row>,
    },
    /// The state that a pass of the collector begins with.
    Before {
        is_full: bool,
        rows: Vec<Row>,
    },
    After {
        frames: u32,
        rows: Vec<Row>,
    },
    Call(Asked),
    Death(Pos),
    Probing,
    /// Each rule, and its reading on this server.
    Probed(Vec<(SmolStr, SmolStr)>),
}

/// A getter's call, with what the machine that made it could see.
pub struct Asked {
    pub function: Function,
    pub args: Value,
    /// `None` if the call never came back.
    pub answer: Option<Value>,
    pub frames: u32,
    /// The place of a death, with its height over the sea.
    pub spot: Option<Pos>,
    /// Whether the game is three-way, and the first of the settings, as the caller had them.
    pub rules: Option<(bool, Vec<Value>)>,
    pub towns: Vec<Held>,
    /// Who stood at the camps. One without a kind of vehicle is on foot.
    pub bystanders: Vec<(Option<Kind>, Side, Pos)>,
}

fn opened(array: &[Value]) -> (&str, Items<'_>) {
    let mut items = Items(array.iter());
    (items.text().unwrap_or_default(), items)
}

/// The kind is named only if it is one that no user's text can pass for.
fn unreadable(kind: &str) -> String {
    let is_word = kind.len() <= 8 && kind.bytes().all(|byte| byte.is_ascii_lowercase());
    format!("a row {}cannot be read", if is_word { format!("of the kind {kind:?} ") } else { String::new() })
}

impl RecorderEntry {
    /// The entry and its mission time.
    pub fn read(text: &str) -> Result<(f32, RecorderEntry), String> {
        let arrays = notation::arrays(text)?;
        let (head, body) = arrays.split_first().ok_or("it is empty")?;
        let (kind, mut head) = opened(head);
        let time = head.number().filter(|time| (0.0..=TIME_S_MAX).contains(time)).ok_or("it has no time")?;
        let rows = || {
            let row = |(kind, mut items): (&str, Items<'_>)| items.row(kind).ok_or_else(|| unreadable(kind));
            body.iter().map(|array| row(opened(array))).collect::<Result<Vec<Row>, String>>()
        };
        let rule = |array: &Vec<Value>| {
            let mut items = opened(array).1;
            Some((items.text()?.into(), items.text()?.into()))
        };
        let entry = match kind {
            "start" => Some(RecorderEntry::Start),
            "state" => head.flag().zip(Some(rows()?)).map(|(is_full, rows)| RecorderEntry::State { is_full, rows }),
            "before" => head.flag().zip(Some(rows()?)).map(|(is_full, rows)| RecorderEntry::Before { is_full, rows }),
            "after" => head
                .number()
                .zip(Some(rows()?))
                .map(|(frames, rows)| RecorderEntry::After { frames: frames as u32, rows }),
            "call" => Asked::read(body).map(RecorderEntry::Call),
            "death" => {
                head.number().and(head.number().zip(head.number())).map(|(x, y)| RecorderEntry::Death(Pos::flat(x, y)))
            }
            "probing" => Some(RecorderEntry::Probing),
            "probed" => body.iter().map(rule).collect::<Option<_>>().map(RecorderEntry::Probed),
            _ => None,
        };
        Ok((time, entry.ok_or_else(|| unreadable(kind))?))
    }

    /// A player's machine writes most of a call, and no later record builds on it.
    pub fn is_call(text: &str) -> bool {
        text.starts_with("['call',")
    }
}

impl Asked {
    fn read(body: &[Vec<Value>]) -> Option<Asked> {
        use Function::*;
        let mut rows = body.iter().map(|array| opened(array));
        let (("answer", mut answer), ("ask", mut ask)) = (rows.next()?, rows.next()?) else { return None };
        let getters = [GetFriendlyCamps, GetRespawnCamps, GetRespawnThreeway, GetTotalCamps, GetTotalCampsOnSide];
        let mut asked = Asked {
            function: ask.text()?.parse().ok().filter(|function| getters.contains(function))?,
            args: ask.0.next()?.clone(),
            frames: answer.number()? as u32,
            answer: answer.next(Value::as_list)?.first().cloned(),
            spot: None,
            rules: None,
            towns: Vec::new(),
            bystanders: Vec::new(),
        };
        for (kind, mut items) in rows {
            match kind {
                "spot" => asked.spot = Some(items.pos()?),
                "rules" => asked.rules = Some((items.flag()?, items.values()?)),
                "held" => asked.towns.push(items.held()?),
                "beside" => {
                    let kind = items.named();
                    let side = items.next(Value::as_side).unwrap_or(Side::Civilian);
                    asked.bystanders.push((kind, side, items.pos()?));
                }
                _ => return None,
            }
        }
        Some(asked)
    }
}
