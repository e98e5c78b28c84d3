//! radicale
