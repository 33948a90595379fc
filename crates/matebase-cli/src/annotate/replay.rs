//! Plays through a game's main line.
//!
//! This runs on shakmaty's board, which is quicker than a `Position` that names every move, and castles in Chess960.

use anyhow::{Context, anyhow, bail, ensure};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position, PositionError};

use super::game::Game;
use super::notation::read_move;
use super::tokens::Kind;
use crate::input::{quote, read_position};

/// The longest game that the rules allow has 17,697.
const MOST_PLIES: usize = 20_000;

pub struct Ply {
    /// Of its token.
    pub place: usize,
    /// Of the last comment, glyph or variation that belongs to it.
    pub end: usize,
    pub san: String,
}

pub struct Replay {
    pub plies: Vec<Ply>,
    /// Of the result's token.
    pub result: Option<usize>,
    /// The positions with few enough men, which are the last ones.
    pub ending: Vec<matebase::Position>,
    pub final_fen: String,
    pub notes: Vec<String>,
}

pub fn replay(game: &Game, men: usize) -> anyhow::Result<Replay> {
    let main_line = game.main_line()?;
    ensure!(
        game.tokens
            .iter()
            .any(|token| !matches!(token.kind, Kind::Comment | Kind::Glyph | Kind::Number)),
        "it has no tags and no moves"
    );
    let (mut board, notes) = start(game)?;
    let mut replay = Replay {
        plies: Vec::new(),
        result: None,
        ending: Vec::new(),
        final_fen: String::new(),
        notes,
    };
    replay.arrive(&board, men)?;
    let mut legal = board.legal_moves();
    for place in main_line {
        let token = &game.tokens[place];
        match token.kind {
            Kind::Move => {
                ensure!(
                    replay.plies.len() < MOST_PLIES,
                    "it has more than {MOST_PLIES} plies"
                );
                let played = read_move(&token.text, &legal).with_context(|| {
                    format!(
                        "line {}, move {}{} {}",
                        token.line,
                        board.fullmoves(),
                        board.turn().fold_wb(".", "..."),
                        quote(&token.text)
                    )
                })?;
                let san = San::disambiguate(played, &legal);
                board.play_unchecked(played);
                legal = board.legal_moves();
                let suffix = if !board.is_check() {
                    ""
                } else if legal.is_empty() {
                    "#"
                } else {
                    "+"
                };
                replay.plies.push(Ply {
                    place,
                    end: place,
                    san: format!("{san}{suffix}"),
                });
                replay.arrive(&board, men)?;
            }
            Kind::Result => replay.result = Some(place),
            Kind::Tag | Kind::Number => {}
            _ => replay
                .plies
                .last_mut()
                .into_iter()
                .filter(|_| replay.result.is_none())
                .for_each(|ply| ply.end = place),
        }
    }
    replay.final_fen = fen(&board);
    Ok(replay)
}

impl Replay {
    fn arrive(&mut self, board: &VariantPosition, men: usize) -> anyhow::Result<()> {
        if board.board().occupied().count() <= men {
            self.ending
                .push(fen(board).parse().with_context(|| fen(board))?);
        }
        Ok(())
    }
}

fn fen(board: &VariantPosition) -> String {
    Fen::from_position(board, EnPassantMode::Legal).to_string()
}

fn start(game: &Game) -> anyhow::Result<(VariantPosition, Vec<String>)> {
    let variant = game
        .tag("Variant")
        .or(game.tag("Rules"))
        .unwrap_or("standard");
    let mode = match &*variant.to_lowercase().replace([' ', '-', '_'], "") {
        "standard" | "chess" | "normal" | "classical" | "fromposition" | "?" => {
            CastlingMode::Standard
        }
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "freestyle" | "wild/fr" => CastlingMode::Chess960,
        _ => bail!("the variant {} is not solved", quote(variant)),
    };
    let Some(text) = game.tag("FEN") else {
        return Ok((VariantPosition::new(Variant::Chess), Vec::new()));
    };
    let (text, notes) = match mode {
        CastlingMode::Chess960 => (text.into(), Vec::new()),
        CastlingMode::Standard => read_position(text)
            .map(|(position, notes)| (position.to_string(), notes))
            .context("its FEN tag")?,
    };
    let setup = text.parse::<Fen>().context("its FEN tag")?.into_setup();
    // Horde has the moves of a side with no king.
    let rules = if setup.board.kings().count() == 1 {
        Variant::Horde
    } else {
        Variant::Chess
    };
    let board = VariantPosition::from_setup(rules, setup, mode)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material);
    Ok((
        board.map_err(|error| anyhow!("its FEN tag: {error}"))?,
        notes,
    ))
}
