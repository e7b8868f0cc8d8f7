//! The rules of `check`, for `explain` and for the manual.

use crate::check::Explained;

const TEXT_WIDTH: usize = 100;
const PAGE_WIDTH: usize = 120;
const PAGE_HEAD: &str = "# The rules of `check`

`wasp-replay explain CODE` shows one of these. [Checking a mission](checking.md) says how to run them, and how often
they are right. This page is the output of `wasp-replay explain --format markdown`.
";

pub fn list(codes: &[Explained]) -> String {
    let width = codes.iter().map(|it| it.code.len()).max().unwrap_or_default();
    codes.iter().map(|it| format!("{:width$}  {}\n", it.code, it.summary)).collect()
}

pub fn text(explained: &Explained) -> String {
    let head = wrapped(&format!("{}: {}", explained.code, explained.summary), TEXT_WIDTH);
    let Some(rule) = &explained.rule else { return head };
    let indented = |code: &str| code.lines().map(|line| format!("    {line}\n")).collect::<String>();
    format!(
        "{head}\n{}\nFlagged:\n{}\nBetter:\n{}\nTo accept a finding, end its line with: // wasp-replay: accept {}\n",
        wrapped(rule.reason, TEXT_WIDTH),
        indented(rule.example),
        indented(rule.better),
        explained.code
    )
}

pub fn section(explained: &Explained) -> String {
    let head = format!("## {}\n\n", explained.code);
    let Some(rule) = &explained.rule else { return head + &wrapped(explained.summary, PAGE_WIDTH) };
    let words = wrapped(&format!("{} {}", explained.summary, rule.reason), PAGE_WIDTH);
    format!("{head}{words}\n```sqf\n// Flagged\n{}\n\n// Better\n{}\n```\n", rule.example, rule.better)
}

pub fn page(codes: &[Explained]) -> String {
    let (rules, others): (Vec<_>, Vec<_>) = codes.iter().partition(|it| it.rule.is_some());
    let mut page = format!("{PAGE_HEAD}\n| Code | Finds |\n|---|---|\n");
    page.extend(rules.iter().map(|it| format!("| [{0}](#{0}) | {1} |\n", it.code, it.summary)));
    page += "\nReading the files and running the scripts can give these:\n\n| Code | Means |\n|---|---|\n";
    page.extend(others.iter().map(|it| format!("| {} | {} |\n", it.code, it.summary.replace('\n', " "))));
    page.extend(rules.iter().map(|it| format!("\n{}", section(it))));
    page
}

fn wrapped(text: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n") + "\n"
}
