//! Export and erasure.

mod personal_data;
