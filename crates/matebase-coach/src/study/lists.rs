//! The three lists with which a check ends: what is false, what is proved, and what stays open.

use std::fmt;

const HEADINGS: [&str; 3] = ["False", "Proved", "Open"];

pub(super) fn write_lists(f: &mut fmt::Formatter<'_>, lists: [&[String]; 3]) -> fmt::Result {
    for (heading, list) in HEADINGS.into_iter().zip(lists) {
        writeln!(
            f,
            "{heading}:{}",
            if list.is_empty() { " nothing" } else { "" }
        )?;
        list.iter().try_for_each(|item| writeln!(f, "  {item}"))?;
    }
    Ok(())
}

/// The studies of a collection by number: those with something false, those that are wholly proved, and those with
/// something open. It is displayed as three lines.
#[derive(Default)]
pub struct Standings([Vec<u64>; 3]);

impl Standings {
    /// Adds a study with a higher number than all before.
    pub fn add(&mut self, number: u64, is_false: bool, is_open: bool) {
        let belongs = [is_false, !is_false && !is_open, is_open];
        for (list, belongs) in self.0.iter_mut().zip(belongs) {
            list.extend(belongs.then_some(number));
        }
    }

    /// How many studies have something false.
    pub fn false_count(&self) -> usize {
        self.0[0].len()
    }

    /// How many studies have something open.
    pub fn open_count(&self) -> usize {
        self.0[2].len()
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, numbers) in HEADINGS.into_iter().zip(&self.0) {
            let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            let runs = Vec::from_iter(runs).join(", ");
            match numbers.len() {
                0 => writeln!(f, "{heading}: none"),
                1 => writeln!(f, "{heading}: study {runs}"),
                _ => writeln!(f, "{heading}: studies {runs}"),
            }?;
        }
        Ok(())
    }
}
