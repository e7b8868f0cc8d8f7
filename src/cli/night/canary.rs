//! Runs each kind of job on a copy of the mission that has a fault planted in it.

use std::path::{Component, Path};

use super::jobs::{Effort, Jobs};
use super::process::JobError;
use crate::cli::{Failure, files};
use crate::hunt::Shard;
use crate::mission::MissionFiles;
use crate::night::{Job, Part, Progress, has_caught_canary, planted_file, with_canary_hook};

const TESTED_JOBS: [Job; 4] = [Job::Check, Job::Diff, Job::Hunt, Job::Soak];
const MINUTES: f32 = 1.0;
const HUNT_RUNS: u64 = 1_000;
const DIFF_RUNS: u64 = 50;

pub fn run(night: &Jobs<'_>, mission: &MissionFiles, part: &mut Part) -> Result<(), JobError> {
    let broke = |Failure(message)| JobError::Broke(format!("the mission cannot be copied: {message}"));
    let scratch = tempfile::tempdir().map_err(|error| broke(error.into()))?;
    let sound = scratch.path().join(format!("sound.{}", mission.world_name));
    let faulty = scratch.path().join(format!("faulty.{}", mission.world_name));
    for (path, bytes) in with_canary_hook(mission) {
        write(&sound, path, &bytes).and_then(|()| write(&faulty, path, &bytes)).map_err(broke)?;
    }
    let jobs = Jobs {
        mission: &faulty,
        base: Some(&sound),
        map: None,
        effort: Effort {
            seeds: 1,
            minutes: MINUTES,
            hunt_runs: HUNT_RUNS,
            diff_runs: Some(DIFF_RUNS),
            shrink_matches: Some(0),
            ..night.effort
        },
        shard: Shard::WHOLE,
        out: scratch.path(),
        ..night.clone()
    };
    let mut blind_jobs = Vec::new();
    for job in TESTED_JOBS {
        let (path, text) = planted_file(job);
        write(&faulty, path, text.as_bytes()).map_err(broke)?;
        let mut trial = Part::unfinished(job, String::new(), Shard::WHOLE);
        jobs.run(&mut trial)?;
        match trial.progress {
            Progress::Finished if has_caught_canary(&trial) => part.counts.tried += 1,
            Progress::Finished => blind_jobs.push(job.to_string()),
            _ => return Err(JobError::Interrupted),
        }
    }
    if !blind_jobs.is_empty() {
        return Err(JobError::Broke(format!("the planted fault was missed by {}.", blind_jobs.join(" and "))));
    }
    part.progress = Progress::Finished;
    Ok(())
}

fn write(folder: &Path, mission_path: &str, bytes: &[u8]) -> Result<(), Failure> {
    let relative = mission_path.replace('\\', "/");
    // A PBO can name any path.
    if !Path::new(&relative).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Failure::in_file(mission_path, "this path leads out of the mission"));
    }
    let path = folder.join(relative);
    files::create_folder(path.parent().unwrap_or(folder))?;
    files::write_own(&path, bytes, |_| true)
}
