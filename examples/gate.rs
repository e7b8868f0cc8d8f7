//! Fails if a server's log holds a finding: `cargo run --example gate -- replays/example.rpt`.

use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a log")?;
    let verdict = wasp_replay::replay(std::fs::File::open(path)?)?;
    print!("{}", verdict.json());
    Ok(if verdict.has_findings() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
