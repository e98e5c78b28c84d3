//! Skills and their files.

mod files;
mod using;
