//! A page that is a list of findings.

use serde::Serialize;

use super::shell::{escaped, page};

pub struct Findings {
    pub title: String,
    pub summary: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Serialize)]
pub struct Section {
    pub heading: String,
    /// A word or two, such as "differs".
    pub status: String,
    pub tone: Tone,
    pub lines: Vec<String>,
    pub answers: Option<[Column; 2]>,
}

/// Gives the status its colour and its sign.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Bad,
    Unknown,
    Fine,
}

/// One of two answers that stand side by side.
#[derive(Serialize)]
pub struct Column {
    pub label: String,
    pub lines: Vec<String>,
}

fn paragraphs(lines: &[String]) -> String {
    lines.iter().flat_map(|text| text.lines()).map(|line| format!("<p>{}</p>\n", escaped(line))).collect()
}

impl Findings {
    pub fn html(&self) -> String {
        let sections: String = self.sections.iter().map(Section::html).collect();
        let (title, summary) = (escaped(&self.title), paragraphs(&self.summary));
        page(&self.title, "", &format!("<header>\n<h1>{title}</h1>\n{summary}</header>\n<main>\n{sections}</main>\n"))
    }
}

impl Section {
    fn html(&self) -> String {
        let column = |it: &Column| format!("<div><h4>{}</h4>\n{}</div>\n", escaped(&it.label), paragraphs(&it.lines));
        let answers = self.answers.iter().map(|pair| pair.each_ref().map(column).concat());
        format!(
            "<section class=\"finding {}\">\n<h3><span class=\"status\">{}</span> {}</h3>\n{}{}</section>\n",
            self.tone,
            escaped(&self.status),
            escaped(&self.heading),
            paragraphs(&self.lines),
            answers.map(|columns| format!("<div class=\"answers\">\n{columns}</div>\n")).collect::<String>(),
        )
    }
}

#[cfg(test)]
#[test]
fn every_text_stays_text() {
    let text = || String::from("<img src=x>&");
    let column = || Column { label: text(), lines: vec![text()] };
    let answers = Some([column(), column()]);
    let section = Section { heading: text(), status: text(), tone: Tone::Bad, lines: vec![text()], answers };
    let html = Findings { title: text(), summary: vec![text()], sections: vec![section] }.html();
    assert_eq!((html.matches("<img").count(), html.matches("&lt;img src=x&gt;&amp;").count()), (0, 10));
}
