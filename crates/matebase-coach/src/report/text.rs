//! A report as text.

use std::fmt;

use super::Report;
use super::case::Case;
use super::record::{COLUMNS, Record};
use crate::diagram::in_letters;
use crate::words::printable;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for sentence in self.basis().into_iter().chain([self.conclusion()]) {
            writeln!(f, "{sentence}")?;
        }
        if self.total.games == 0 {
            return Ok(());
        }
        write_table(
            f,
            "Ending",
            &[self.endings(), vec![("All", self.total)]].concat(),
        )?;
        let (players, more) = self.shown_players();
        if !players.is_empty() {
            write_table(f, "Player", &players)?;
        }
        more.iter().try_for_each(|more| writeln!(f, "{more}"))?;
        writeln!(f, "\nWhere the points went")?;
        for (case, number) in self.cases().zip(1..) {
            write_case(f, number, case)?;
        }
        (self.unlisted().iter()).try_for_each(|unlisted| writeln!(f, "\n{unlisted}"))
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, heading: &str, rows: &[(&str, Record)]) -> fmt::Result {
    let line =
        |name: &str, cells: [String; 6]| Vec::from_iter([printable(name)].into_iter().chain(cells));
    let mut lines = vec![line(heading, COLUMNS.map(String::from))];
    lines.extend(rows.iter().map(|(name, record)| line(name, record.cells())));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths = Vec::from_iter((0..=COLUMNS.len()).filter_map(width));
    writeln!(f)?;
    for line in &lines {
        write!(f, "{:1$}", line[0], widths[0])?;
        for (cell, &width) in line.iter().zip(&widths).skip(1) {
            write!(f, "  {cell:>width$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

/// Writes a case, with its words beside the diagram.
fn write_case(f: &mut fmt::Formatter<'_>, number: usize, case: &Case) -> fmt::Result {
    writeln!(f, "\n{number}. {}", printable(&case.heading()))?;
    let turn = format!("{}; {} to move.", case.ending, case.position.turn());
    let mut words = [case.cost() + ".", turn, case.text.clone()].into_iter();
    for rank in in_letters(&case.position).lines() {
        match words.next() {
            Some(words) => writeln!(f, "{rank}    {}", printable(&words))?,
            None => writeln!(f, "{rank}")?,
        }
    }
    (case.drill.iter()).try_for_each(|drill| writeln!(f, "Drill: {}", printable(drill)))
}
