//! A starting world and its steps: what the generators make and the shrinker cuts down.

use crate::log::{self, Event, Form, LogError, MatchStart, Record};
use crate::wasp::model::Quirk;
use crate::wasp::world::{Assumptions, Edit, WorldSpec};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub engine: Assumptions,
    pub world: WorldSpec,
    pub steps: Vec<Event>,
}

impl Scenario {
    /// Reads a replay of one match. What is no step is left out.
    pub fn from_records(records: impl IntoIterator<Item = Result<Record, LogError>>) -> Result<Scenario, LogError> {
        let (mut scenario, mut has_world) = (Scenario::default(), false);
        for record in records {
            let Record { line, event } = record?;
            match event {
                Event::Match(_) | Event::World(_) if has_world || !scenario.steps.is_empty() => {
                    return Err(LogError::at(line, "a second match starts here, and only one can be taken"));
                }
                Event::Match(start) => scenario.engine = start.assume,
                Event::World(world) => (scenario.world, has_world) = (*world, true),
                Event::Edit(_) | Event::Wait(_) | Event::Ask(_) => scenario.steps.push(event),
                _ => {}
            }
        }
        Ok(scenario)
    }

    pub fn example_of(quirk: Quirk) -> Scenario {
        let read = log::Reader::new(quirk.entry().example.as_bytes()).and_then(Scenario::from_records);
        read.expect("a snapshot test replays every example")
    }

    /// As the lines of a text replay, after its header.
    pub fn records(&self, title: &str) -> Vec<Record> {
        let start = MatchStart { title: title.into(), simulated: false, assume: self.engine };
        let events =
            [Event::Match(start), Event::World(Box::new(self.world.clone()))].into_iter().chain(self.steps.clone());
        (2..).zip(events).map(|(line, event)| Record { line, event }).collect()
    }

    /// As an ordinary text replay.
    pub fn replay(&self, title: &str) -> Result<Vec<u8>, LogError> {
        written(&self.records(title), Form::Text)
    }

    pub fn entities(&self) -> usize {
        let WorldSpec { towns, camps, groups, units, vehicles, .. } = &self.world;
        let added =
            self.steps.iter().map(|step| if let Event::Edit(Edit::Add(new)) = step { new.names().count() } else { 0 });
        towns.len() + camps.len() + groups.len() + units.len() + vehicles.len() + added.sum::<usize>()
    }
}

pub fn written(records: &[Record], form: Form) -> Result<Vec<u8>, LogError> {
    let mut bytes = Vec::new();
    let mut writer = log::writer(form, &mut bytes)?;
    records.iter().try_for_each(|record| writer.write(record))?;
    writer.finish()?;
    drop(writer);
    Ok(bytes)
}

/// Says what went wrong, if the records do not come back the same from each form.
pub fn check_forms(records: &[Record]) -> Result<(), String> {
    [Form::Text, Form::Rpt, Form::Binary].into_iter().try_for_each(|form| {
        let read =
            written(records, form).and_then(|bytes| log::Reader::new(&bytes[..])?.collect::<Result<Vec<_>, _>>());
        match read {
            Ok(read) if read == records => Ok(()),
            Ok(read) => {
                let changed = records.iter().zip(&read).find(|(wrote, read)| wrote != read);
                Err(format!(
                    "the {form:?} form gives {} events for {}; first change: {changed:?}",
                    read.len(),
                    records.len()
                ))
            }
            Err(error) => Err(format!("the {form:?} form does not read back: {error}")),
        }
    })
}
