//! `recorder simulate`.

use std::io::Write;
use std::path::PathBuf;

use super::Probe;
use crate::cli::convert::Shape;
use crate::cli::options::{Assuming, Format, WhichMap};
use crate::cli::progress::Progress;
use crate::cli::{Done, Exit, Failure, files, print, say};
use crate::log::{Event, Reader, Record, server_lines};
use crate::mission::MissionFiles;
use crate::replay::{Cost, RecorderCheck, Stop, simulate};
use crate::report;
use crate::wasp::recorder::{self, Installation};
use crate::wasp::world::Assumptions;
use crate::wasp::{Map, Scripts};

/// Record a simulated match in the interpreter, and say what the recorder cost. The mission is not changed
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  wasp-replay recorder simulate a2waspwarfare@HEAD --groups 300 --hours 2 -o match.rpt"
)]
pub struct Simulate {
    /// A mission's folder or REPO@REV, with the recorder or without it
    mission: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    /// The RPT to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    shape: Shape,
    /// Play the first match of this replay, in place of a new one
    #[arg(long, value_name = "REPLAY", conflicts_with_all = ["seed", "hours", "groups"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    probe: Probe,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Simulate {
    pub fn run(self) -> Done {
        if self.output.as_os_str() == "-" {
            return Err(Failure("--output: name a file, since the report takes standard output".into()));
        }
        let open = || MissionFiles::open(&self.mission, self.which.map.as_deref());
        let records = self.records(&self.which.open(&self.mission)?)?;
        let scripts = |wanted| Scripts::new(recorder::edited(open()?, wanted)?);
        let missions = [&scripts(Installation::Nothing)?, &scripts(self.probe.installation())?];
        let (mut cost, mut is_unknown) = (Cost::default(), false);
        let written = files::write_log(&self.output, |output| {
            cost =
                Progress::during("recording", || self.rehearse(missions, &records, output))?.map_err(
                    |stop| match stop {
                        Stop::BadWorld(cause) => Failure(cause),
                        Stop::Unknown(cause) => {
                            is_unknown = true;
                            Failure(cause)
                        }
                    },
                )?;
            Ok(())
        });
        match written {
            Err(Failure(cause)) if is_unknown => {
                say(format_args!("unknown: the match could not be played to its end: {cause}"));
                Ok(Exit::Undecided)
            }
            Err(failure) => Err(failure),
            Ok(()) => {
                print(&if self.format == Format::Json { report::json(&cost)? } else { report::recorder::cost(&cost) })?;
                Ok(Exit::of(cost.difference.is_some(), false))
            }
        }
    }

    fn records(&self, mission: &MissionFiles) -> Result<Vec<Record>, Failure> {
        if let Some(path) = &self.from {
            let records = Reader::new(files::open(path)?).and_then(Iterator::collect);
            return records.map_err(|error| Failure::in_file(files::label(path), error));
        }
        let (map, mut records) = (mission.get("mission.sqm").map(|_| Map::of(mission)).transpose()?, Vec::new());
        simulate(&self.shape.simulation(map.as_ref()), &mut |record| {
            records.push(record);
            Ok(())
        })?;
        Ok(records)
    }

    fn rehearse(
        &self,
        missions: [&Scripts; 2],
        records: &[Record],
        output: &mut dyn Write,
    ) -> Result<Result<Cost, Stop>, Failure> {
        let mut write = |event: &Event| -> Result<(), Failure> {
            let written = server_lines(event)?.iter().try_for_each(|line| write!(output, "{line}\r\n"));
            written.map_err(|error| Failure::in_file(self.output.display(), error))
        };
        let (mut title, mut named) = ("A scenario", Assumptions::default());
        let mut events = records.iter().map(|record| &record.event);
        let spec = events.find_map(|event| {
            if let Event::Match(start) = event {
                (title, named) = (if start.title.is_empty() { title } else { &start.title }, start.assume);
            }
            if let Event::World(spec) = event { Some(spec) } else { None }
        });
        let spec = spec.ok_or_else(|| Failure("--from: the replay holds no world to start from".into()))?;
        let engine = named.iter().chain(self.assuming.assumptions().iter()).collect();
        // The probe is to find the readings out, so it is not told them.
        write(&RecorderCheck::label(title, if self.probe.probe { Assumptions::default() } else { engine }))?;
        let mut recorder_check = match RecorderCheck::start(missions, spec, engine) {
            Ok(recorder_check) => recorder_check,
            Err(stop) => return Ok(Err(stop)),
        };
        for event in
            events.take_while(|event| !matches!(event, Event::Match(_) | Event::World(_))).chain([&Event::Wait(0.0)])
        {
            match recorder_check.play(event) {
                Ok(log) => log.iter().try_for_each(&mut write)?,
                Err(stop) => return Ok(Err(stop)),
            }
        }
        Ok(Ok(recorder_check.finish()))
    }
}
