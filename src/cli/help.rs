//! The program's `--help`. clap lists all commands under one heading, and we want the daily ones first.

use clap::Command;

const DAILY: [&str; 8] = ["replay", "check", "soak", "test", "diff", "snapshot", "night", "explain"];
const NAME_WIDTH: usize = 12;

pub fn with_grouped_commands(program: Command) -> Command {
    let daily = DAILY.iter().filter_map(|name| program.find_subcommand(name));
    let others = program.get_subcommands().filter(|command| !DAILY.contains(&command.get_name()));
    let template = [
        "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned(),
        section(&program, "Daily commands", daily),
        section(&program, "Other commands", others),
        heading(&program, "Options"),
        "{options}{after-help}".to_owned(),
    ];
    program.help_template(template.concat())
}

fn heading(program: &Command, title: &str) -> String {
    let style = program.get_styles().get_header();
    format!("{style}{title}:{style:#}\n")
}

fn section<'a>(program: &Command, title: &str, commands: impl Iterator<Item = &'a Command>) -> String {
    let style = program.get_styles().get_literal();
    let mut text = heading(program, title);
    for command in commands {
        let name = command.get_name();
        let about = command.get_about().unwrap_or_default();
        text += &format!("  {style}{name:<NAME_WIDTH$}{style:#} {about}\n");
    }
    text + "\n"
}
