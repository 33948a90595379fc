//! Maps as SVG, with White at the bottom. They use no style sheet, and read as well in black and white.

use matebase::{Color, Correspondence, Man, Map, Position, Role, Square};

use super::numbering::{NUMBERS_MEAN, Numbering, no_zugzwang_in_words};
use super::signs::{Mark, Sign, caption, legend, marks};
use crate::diagram::{self, SQUARE, corner, empty_board};
use crate::words::count;

/// Where the first line under the board stands, and the step to the next.
const FIRST_LINE: u32 = 890;
const LINE: u32 = 42;
const MIDDLE: u32 = SQUARE / 2;

/// A map as a whole SVG file. `pieces` is SVG with symbols named `k`, `q`, `r`, `b`, `n` and `p`.
pub fn map_svg(map: &Map, pieces: &str) -> String {
    draw_map(map, &shapes(pieces))
}

/// As [`map_svg`], for a page that has the shapes already.
pub(crate) fn map_figure(map: &Map) -> String {
    draw_map(map, "")
}

/// The corresponding squares as a whole file, as for [`map_svg`]. The kings are left off, as they would hide numbers.
pub fn correspondence_svg(found: &Correspondence, pieces: &str) -> String {
    let numbering = Numbering::new(found.pairs());
    let men = found.position().men();
    let men = men.filter(|man| man.role() != Role::King).map(man);
    let labels = Square::all().map(|square| numbers(&numbering, square));
    let mut lines = match found.pairs() {
        [] => vec![no_zugzwang_in_words(found).into()],
        _ => vec![
            "White's squares are white, and Black's black".into(),
            NUMBERS_MEAN.into(),
        ],
    };
    if !found.open().is_empty() {
        let open = count(found.open().len(), "placement");
        lines.push(format!("Not settled: {open} of the kings"));
    }
    let body = String::from_iter(men.chain(labels));
    picture("Corresponding squares", &shapes(pieces), &body, &lines)
}

/// A position alone as a whole file, as for [`map_svg`], with a title and some lines below it.
pub fn position_svg(position: &Position, title: &str, lines: &[String], pieces: &str) -> String {
    let text = |line: &str| html_escape::encode_text(line).into_owned();
    let lines = Vec::from_iter(lines.iter().map(|line| text(line)));
    let men = String::from_iter(position.men().map(man));
    picture(&text(title), &shapes(pieces), &men, &lines)
}

fn draw_map(map: &Map, shapes: &str) -> String {
    let (marks, own) = (marks(map), map.man());
    let men = map.position().men().map(man);
    let signs = marks.iter().map(|&mark| sign(mark, own));
    let meaning = |sign: &Sign| format!("{} {}", sign.symbol(), sign.meaning(own.color()));
    let mut lines = Vec::from_iter(legend(&marks).chunks(3).map(|signs| {
        // Ordinary spaces would collapse into one.
        Vec::from_iter(signs.iter().map(meaning)).join("\u{2003}\u{2003}")
    }));
    if marks.iter().any(|mark| mark.mate_in.is_some()) {
        lines.push("Small numbers are moves to mate, with the clock ignored".into());
    }
    picture(
        &caption(map),
        shapes,
        &String::from_iter(men.chain(signs)),
        &lines,
    )
}

fn man(man: Man) -> String {
    let (body, carving) = match man.color() {
        Color::White => ("#fff", "#000"),
        Color::Black => ("#000", "#fff"),
    };
    format!(
        r##"<g fill="{body}" color="{carving}" stroke="#000" stroke-width="3" stroke-linejoin="round">{}</g>"##,
        diagram::man(man)
    )
}

fn shapes(pieces: &str) -> String {
    // Not every program that sets books finds a symbol within a nested `svg`.
    let symbols = pieces.find("<symbol").zip(pieces.rfind("</svg>"));
    let symbols = symbols.map_or("", |(start, end)| &pieces[start..end]);
    format!("<defs>{symbols}{}</defs>\n", empty_board())
}

/// A whole picture: the board with `body` on it, and the title and the lines below. The title and the lines must hold
/// no markup.
fn picture(title: &str, shapes: &str, body: &str, lines: &[String]) -> String {
    let below = |line: usize| FIRST_LINE + line as u32 * LINE;
    let notes = lines.iter().zip(1..).map(|(text, line)| {
        let y = below(line);
        format!("<text x=\"400\" y=\"{y}\" font-size=\"24\">{text}</text>\n")
    });
    let (notes, height) = (String::from_iter(notes), below(lines.len()) + 35);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-55 -15 880 {height}" width="440" height="{}" role="img" font-family="sans-serif" text-anchor="middle">
<title>{title}</title>
{shapes}<rect x="-55" y="-15" width="880" height="{height}" fill="#fff"/><use href="#board"/>
{body}
<text x="400" y="{FIRST_LINE}" font-size="26" font-weight="bold">{title}</text>
{notes}</svg>
"##,
        height / 2
    )
}

/// Draws a square's sign: a win is a dark disc, a loss a ring and a draw a bare sign. The man's own square has its sign
/// in a corner.
fn sign(mark: Mark, own: Man) -> String {
    let (disc, ink) = match mark.sign {
        Sign::Win => (r##"fill="#1d5c45""##, "#fff"),
        Sign::Loss => (
            r##"fill="#fff" stroke="#a8321f" stroke-width="5""##,
            "#a8321f",
        ),
        Sign::Draw if mark.square != own.square() => (r#"fill="none""#, "#000"),
        Sign::Draw => (r##"fill="#fff" stroke="#000" stroke-width="2""##, "#000"),
        _ => (
            r##"fill="#fff" stroke="#000" stroke-width="2" stroke-dasharray="5""##,
            "#000",
        ),
    };
    let symbol = mark.sign.symbol();
    let size = if symbol.contains('/') { 26 } else { 48 };
    let [x, y] = corner(mark.square);
    let place = match mark.square == own.square() {
        true => format!("translate({} {}) scale(.6)", x + SQUARE - 21, y + 21),
        false => format!("translate({} {})", x + MIDDLE, y + MIDDLE),
    };
    let mate = mark.mate_in.map_or(String::new(), |moves| {
        let (x, y) = (x + SQUARE - 3, y + SQUARE - 4);
        format!(r#"<text x="{x}" y="{y}" font-size="20" text-anchor="end">{moves}</text>"#)
    });
    format!(
        "\n<g transform=\"{place}\"><circle r=\"29\" {disc}/><text y=\"{}\" font-size=\"{size}\" font-weight=\"bold\" fill=\"{ink}\">{symbol}</text></g>{mate}",
        size / 3
    )
}

/// Draws a square's numbers. Where it has some for both kings, Black's are above White's.
fn numbers(numbering: &Numbering, square: Square) -> String {
    let sides = [
        (Color::Black, "#000", "#fff"),
        (Color::White, "#fff", "#000"),
    ];
    let labels = sides.map(|(side, paper, ink)| (numbering.label(side, square), paper, ink));
    let labels = Vec::from_iter(labels.into_iter().filter(|(label, ..)| !label.is_empty()));
    let [x, y] = corner(square);
    let (height, top) = if labels.len() == 1 { (56, 22) } else { (44, 5) };
    let draw = |((label, paper, ink), row): (&(String, &str, &str), u32)| {
        let characters = label.len() as u32;
        let size = (150 / characters).min(38);
        let width = (size * characters * 3 / 5 + 8).clamp(height, SQUARE - 4);
        let (x, y) = (x + MIDDLE, y + top + row * (height + 2));
        format!(
            "\n<rect x=\"{}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"20\" fill=\"{paper}\" stroke=\"#000\" stroke-width=\"2\"/><text x=\"{x}\" y=\"{}\" font-size=\"{size}\" font-weight=\"bold\" fill=\"{ink}\">{label}</text>",
            x - width / 2,
            y + height / 2 + size * 7 / 20
        )
    };
    labels.iter().zip(0..).map(draw).collect()
}
