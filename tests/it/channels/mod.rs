//! Formatting, the providers' wires, and delivery to real phones.

mod formatting;
mod signatures;
mod splitting;
mod twilio_wire;
