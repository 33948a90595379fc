//! Probes through the library, beside shakmaty-syzygy's `probe_dtz` on the same positions.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use matebase::{Category, Color, Man, Material, Options, Position, Role, Square, Tablebase};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

use crate::process::store;

const RANDOM: usize = 50_000;
/// Few enough for their rows to stay in the cache.
const REPEATED: usize = 1_000;

pub fn compare(endings: &[Material], syzygy: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let options = Options::default().folder(folder.path());
    let mut peer = shakmaty_syzygy::Tablebase::<Chess>::new();
    peer.add_directory(syzygy)?;

    println!(
        "\n| Ending | Rows | `probe_dtz` | Matebase | Ours over theirs |\n|---|---|--:|--:|--:|"
    );
    for &ending in endings {
        store(ending, folder.path())?;
        let positions = random_positions(ending);
        let repeated = positions[..REPEATED]
            .iter()
            .cycle()
            .take(10 * RANDOM)
            .cloned()
            .collect();
        // With room for one row, every probe reads and decodes.
        for (rows, cache, positions) in [("cold", 0, positions), ("cached", 64 << 20, repeated)] {
            let ours = Tablebase::new(options.clone().cache(cache));
            positions[..REPEATED]
                .iter()
                .try_for_each(|(position, _)| ours.value(position).map(drop))?;
            let (our_time, values) = time(&positions, |(position, _)| Ok(ours.value(position)?))?;
            let (their_time, dtzs) = time(&positions, |(_, chess)| {
                Ok(peer.probe_dtz(chess)?.ignore_rounding().0)
            })?;
            for (((position, _), value), dtz) in positions.iter().zip(values).zip(dtzs) {
                // Syzygy's DTZ may be a ply short, and is -1 when mated.
                let close = value
                    .dtz()
                    .is_some_and(|plies| plies.abs_diff(dtz.unsigned_abs()) <= 1);
                let agree = match value.category() {
                    Category::Win => dtz > 0 && close,
                    Category::CursedWin => dtz >= 100,
                    Category::Draw => dtz == 0,
                    Category::BlessedLoss => dtz <= -100,
                    Category::Loss => dtz < 0 && close,
                };
                ensure!(agree, "{position}: we have {value:?}, and Syzygy {dtz}");
            }
            println!(
                "| {ending} | {rows} | {their_time:.2} µs | {our_time:.2} µs | {:.2} |",
                our_time / their_time
            );
        }
    }
    Ok(())
}

/// Microseconds for each, and the answers.
pub fn time<P, T>(positions: &[P], probe: impl Fn(&P) -> Result<T>) -> Result<(f64, Vec<T>)> {
    let start = Instant::now();
    let answers = positions.iter().map(probe).collect::<Result<Vec<T>>>()?;
    Ok((
        start.elapsed().as_secs_f64() * 1e6 / positions.len() as f64,
        answers,
    ))
}

pub fn random_positions(ending: Material) -> Vec<(Position, Chess)> {
    let (name, mut random) = (ending.to_string(), fastrand::Rng::with_seed(1));
    let attempt = || {
        let mut men = Vec::new();
        for (color, letters) in [Color::White, Color::Black]
            .into_iter()
            .zip(name.split('v'))
        {
            for letter in letters.chars() {
                men.push(Man::new(
                    color,
                    Role::from_letter(letter)?,
                    Square::new(random.u8(..64))?,
                ));
            }
        }
        let position = Position::from_men(
            men,
            if random.bool() {
                Color::White
            } else {
                Color::Black
            },
        )
        .ok()?;
        let chess = position
            .to_string()
            .parse::<Fen>()
            .ok()?
            .into_position(CastlingMode::Standard)
            .ok()?;
        Some((position, chess))
    };
    std::iter::repeat_with(attempt)
        .flatten()
        .take(RANDOM)
        .collect()
}
