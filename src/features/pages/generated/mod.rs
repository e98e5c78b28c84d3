//! Pages that a model writes. A [`Draft`] is checked before it is stored, and a stored page runs
//! only inside the [`Sandbox`].

mod cut_off;
pub mod draft;
mod inert;
mod sandbox;

pub use draft::Draft;
pub use sandbox::Sandbox;

/// In bytes of JSON. A browser finishes a request of this size even after its tab is closed.
pub const LARGEST_STATE: usize = 64_000;
