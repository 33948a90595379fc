//! A book's errata as one HTML file to print.

use super::erratum::{Errata, Erratum};
use crate::diagram::diagram;
use crate::printed::{moves, page, text};
use crate::words::count;

const STYLE: &str = include_str!("../cases.css");
/// The most open questions of a game that are printed.
const MOST_OPEN: usize = 6;

/// Gathers the errata of a file, game by game.
#[derive(Default)]
pub struct ErrataPage {
    cases: String,
    open: String,
    games: usize,
    errata: usize,
    proved: usize,
}

impl ErrataPage {
    /// Adds a game, under its title.
    pub fn add(&mut self, title: &str, errata: &Errata) {
        let title = text(title);
        for erratum in &errata.errata {
            self.errata += 1;
            self.cases += &case(self.errata, &title, erratum);
        }
        if errata.is_open() {
            let shown = errata.open.iter().take(MOST_OPEN);
            let mut items = Vec::from_iter(shown.map(|question| moves(question)));
            let more = errata.open.len() - items.len();
            items.extend((more > 0).then(|| format!("and {more} more")));
            self.open += &format!("<li><b>{title}</b><br>{}</li>\n", items.join("<br>"));
        }
        self.games += 1;
        self.proved += errata.proved_count();
    }

    /// Adds a game that could not be checked.
    pub fn add_refusal(&mut self, title: &str, error: &str) {
        self.open += &format!("<li><b>{}</b><br>{}</li>\n", text(title), text(error));
    }

    /// The whole page, with no script and no link. `pieces` is as for [`sheet`](crate::puzzles::sheet).
    pub fn to_html(&self, title: &str, pieces: &str) -> String {
        let cases = match &*self.cases {
            "" => "<p>Nothing is proved to be false.</p>\n",
            cases => cases,
        };
        let open = match &*self.open {
            "" => "<p>Nothing.</p>".into(),
            open => format!("<ul>\n{open}</ul>"),
        };
        let body = format!(
            "<p>{} checked, with the fifty-move rule ignored.</p>\n<h2>What is false</h2>\n{cases}\
             <h2>What is proved</h2>\n<p>{} true as given.</p>\n<h2>What stays open</h2>\n{open}",
            count(self.games, "game"),
            match self.proved {
                1 => "1 move or verdict is".into(),
                proved => format!("{proved} moves and verdicts are"),
            },
        );
        page(title, STYLE, pieces, &body)
    }
}

fn case(number: usize, title: &str, erratum: &Erratum) -> String {
    let lines = [
        ("Right", &erratum.right_line),
        ("Refutation", &erratum.refutation),
    ];
    let lines = lines.into_iter().filter_map(|(label, line)| {
        Some(format!("<p><i>{label}:</i> {}</p>", moves(line.as_ref()?)))
    });
    let place = match erratum.line {
        0 => String::new(),
        line => format!("Line {line} of the file. "),
    };
    let (first, rest) = erratum.text.split_at(erratum.text.ceil_char_boundary(1));
    format!(
        "<div class=\"case\">{}<div><h3>{number}. {title}</h3><p>{}.</p>{}\
         <p class=\"small\">{place}{} to move.<br>{}</p></div></div>\n",
        diagram(&erratum.position),
        moves(&(first.to_uppercase() + rest)),
        String::from_iter(lines),
        erratum.position.turn(),
        erratum.position,
    )
}
