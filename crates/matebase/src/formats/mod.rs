//! File formats. They turn solved slices into bytes and back, and know nothing of the solver or of folders.

pub mod mtb;
pub mod syzygy;
