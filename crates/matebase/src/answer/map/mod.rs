//! The one question, asked of many placements of the same men.

mod corresponding;
mod relay;
mod squares;
mod survey;

pub use self::corresponding::Correspondence;
pub use self::squares::Map;
pub use self::survey::Survey;
