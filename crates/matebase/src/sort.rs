//! Stable sorting that is compiled once, for lists whose sorting takes no time worth counting.
//!
//! The standard library compiles its sort anew for each type and key. Thirty such copies would be a twentieth of the
//! static site's download. Hot loops still call the standard library's own.

use std::cmp::Ordering;

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is followed once. A place that holds its item is marked as its own source.
    for first in 0..items.len() {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_order_is_the_standard_librarys() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut ours = Vec::from_iter((0..count).map(|place| (random.u8(..20), place)));
            let mut standard = ours.clone();
            super::by_key(&mut ours, |&(key, _)| key);
            standard.sort_by_key(|&(key, _)| key);
            assert_eq!(ours, standard);
        }
    }
}
