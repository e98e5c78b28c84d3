pub(crate) mod plan;
pub(crate) mod reply;
pub mod tool;
