//! Prints the value and the best moves of a position.
//!
//! cargo run --release --example best_moves -- '8/8/1QK2kr1/8/8/8/8/8 w'

use matebase::{Position, Tablebase};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position: Position = std::env::args().nth(1).ok_or("give a FEN")?.parse()?;
    let analysis = Tablebase::default().probe(&position)?;

    let value = analysis.value();
    println!("{} for {}", value.category(), position.turn());
    if let Some(plies) = value.dtm() {
        println!("mate in {plies} plies");
    }
    for best in analysis.best() {
        println!("{}", best.san());
    }
    Ok(())
}
