//! Numbers corresponding squares, as the textbooks do.

use matebase::{Color, Correspondence, Square};

/// What the numbers of a diagram say.
pub const NUMBERS_MEAN: &str = "Kings on the same number are in mutual zugzwang";

/// What is said in place of the numbers, where no pair of squares was found.
pub fn no_zugzwang_in_words(found: &Correspondence) -> &'static str {
    match found.open() {
        [] => "There is no mutual zugzwang",
        _ => "No mutual zugzwang is proved",
    }
}

/// The numbers of corresponding squares. Two kings are in mutual zugzwang just if their squares share a number. A
/// square may have several.
#[derive(Clone, Debug)]
pub struct Numbering(Vec<Group>);

/// The squares that have one number: White's, and then Black's.
pub type Group = [Vec<Square>; 2];

impl Numbering {
    /// Numbers the pairs of squares, which are in order and have White's square first. The numbers start where the
    /// kings are nearest each other.
    pub fn new(pairs: &[[Square; 2]]) -> Numbering {
        let [by_white, by_black] = [0, 1].map(|side| groups(pairs, side));
        let labels = |groups: &[Group]| groups.iter().flatten().map(Vec::len).sum::<usize>();
        let groups = std::cmp::min_by_key(by_white, by_black, |groups| labels(groups));
        let gap = |[white, black]: &Group| {
            let to_black = |from: &Square| black.iter().map(|&to| from.distance(to)).min();
            white.iter().filter_map(to_black).min()
        };
        let with_gap = |steps| groups.iter().filter(move |group| gap(group) == Some(steps));
        Numbering((0..8).flat_map(with_gap).cloned().collect())
    }

    /// The squares of each number, with number 1 first.
    pub fn groups(&self) -> &[Group] {
        &self.0
    }

    /// The numbers of a square for one side's king, as in `3` or `3,7`. It is empty if there is none.
    pub fn label(&self, side: Color, square: Square) -> String {
        let numbered = self.0.iter().zip(1..);
        let found = numbered.filter(|(group, _)| group[side as usize].contains(&square));
        Vec::from_iter(found.map(|(_, number): (_, usize)| number.to_string())).join(",")
    }
}

/// Groups the pairs by one side's squares. Squares with the same partners share a number, so each square of that side
/// has only one.
fn groups(pairs: &[[Square; 2]], side: usize) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for square in Square::all() {
        let own = pairs.iter().filter(|pair| pair[side] == square);
        let partners = Vec::from_iter(own.map(|pair| pair[1 - side]));
        match groups.iter_mut().find(|group| group[1 - side] == partners) {
            Some(group) => group[side].push(square),
            None if partners.is_empty() => {}
            None => {
                let mut group = [vec![square], partners];
                group.rotate_left(side);
                groups.push(group);
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_squares_share_a_number_just_if_they_are_a_pair() {
        let mut random = fastrand::Rng::with_seed(1);
        for density in [2, 10, 40] {
            let all =
                Square::all().flat_map(|white| Square::all().map(move |black| [white, black]));
            let pairs = Vec::from_iter(all.clone().filter(|_| random.u32(..400) < density));
            let numbering = Numbering::new(&pairs);
            let labels = [Color::White, Color::Black]
                .map(|side| Vec::from_iter(Square::all().map(|at| numbering.label(side, at))));
            for pair in all {
                let [white, black] = [0, 1].map(|side| &labels[side][pair[side].index() as usize]);
                let is_blacks = |number| black.split_terminator(',').any(|other| other == number);
                let is_shared = white.split_terminator(',').any(is_blacks);
                assert_eq!(is_shared, pairs.contains(&pair), "{pair:?}");
            }
        }
    }
}
