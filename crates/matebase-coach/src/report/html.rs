//! A report as one HTML file to print.

use super::Report;
use super::case::Case;
use super::record::{COLUMNS, HANDFUL, Record};
use crate::diagram::diagram;
use crate::printed::{link, moves, page, text};

const STYLE: &str = concat!(include_str!("../cases.css"), include_str!("report.css"));

impl Report {
    /// The whole page, with no script. `pieces` is as for [`sheet`](crate::puzzles::sheet).
    pub fn to_html(&self, title: &str, pieces: &str) -> String {
        let paragraph = |words: Option<String>| {
            words.map_or(String::new(), |words| format!("<p>{}</p>\n", text(&words)))
        };
        let mut body = paragraph(Some(self.basis().join(" ")));
        body += &format!("<p><b>{}</b></p>\n", text(&self.conclusion()));
        if self.total.games > 0 {
            let endings = self.endings();
            body += &format!(
                "<div class=\"charts\">\n{}{}</div>\n<h2>Wins and draws</h2>\n{}\
                 <p class=\"small\">A share needs {HANDFUL} chances or more.</p>\n",
                chart("The endings reached, in games", &endings, |record| (
                    record.games,
                    record.games.to_string()
                )),
                chart("The points lost in them", &endings, |record| {
                    (record.points_lost.0, record.points_lost.to_string())
                }),
                table(
                    "Ending",
                    &[endings.clone(), vec![("All", self.total)]].concat()
                ),
            );
            let (players, more) = self.shown_players();
            if !players.is_empty() {
                body += &format!(
                    "<h2>Players</h2>\n{}{}",
                    table("Player", &players),
                    paragraph(more)
                );
            }
            body += "<h2>Where the points went</h2>\n";
            body.extend(self.cases().zip(1..).map(case));
            body += &paragraph(self.unlisted());
        }
        page(title, STYLE, pieces, &body)
    }
}

/// A bar for each ending. `measure` gives its length, and its label.
fn chart(heading: &str, rows: &[(&str, Record)], measure: fn(&Record) -> (u64, String)) -> String {
    let longest = rows.iter().map(|(_, record)| measure(record).0).max();
    let bars = rows.iter().map(|(name, record)| {
        let (length, label) = measure(record);
        let share = length as f64 / longest.unwrap_or(0).max(1) as f64;
        format!(
            "<span>{name}</span>{}<span>{label}</span>\n",
            bar(share, "none")
        )
    });
    let bars = String::from_iter(bars);
    format!("<figure><h2>{heading}</h2><div class=\"chart\">\n{bars}</div></figure>\n")
}

/// A bar in SVG, as browsers print no backgrounds. `rest` is the colour of what the share leaves.
fn bar(share: f64, rest: &str) -> String {
    format!(
        "<svg viewBox=\"0 0 100 1\" preserveAspectRatio=\"none\" aria-hidden=\"true\">\
         <rect width=\"100\" height=\"1\" fill=\"{rest}\"/><rect width=\"{:.1}\" height=\"1\" fill=\"#444\"/></svg>",
        100.0 * share
    )
}

fn table(heading: &str, rows: &[(&str, Record)]) -> String {
    let rows = rows.iter().map(|(name, record)| {
        let mut cells = record.cells();
        for (cell, chances) in cells[1..].iter_mut().zip([record.wins, record.draws]) {
            cell.insert_str(
                0,
                &chances
                    .share()
                    .map_or(String::new(), |share| bar(share, "#ddd")),
            );
        }
        format!(
            "<tr><td>{}</td><td>{}</td></tr>\n",
            text(name),
            cells.join("</td><td>")
        )
    });
    format!(
        "<table>\n<thead><tr><th>{heading}</th><th>{}</th></tr></thead>\n{}</table>\n",
        COLUMNS.join("</th><th>"),
        String::from_iter(rows)
    )
}

fn case((case, number): (&Case, usize)) -> String {
    let drill = case.drill.as_ref().map(|address| link(address, "Drill it"));
    format!(
        "<div class=\"case\">{}<div><h3>{number}. {}</h3><p>{}.</p><p>{}</p>\
         <p class=\"small\">{}; {} to move.<br>{}</p><p>{}</p></div></div>\n",
        diagram(&case.position),
        text(&case.heading()),
        text(&case.cost()),
        moves(&case.text),
        case.ending,
        case.position.turn(),
        case.position,
        drill.unwrap_or_default(),
    )
}
