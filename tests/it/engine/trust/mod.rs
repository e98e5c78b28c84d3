//! The untrusted mark, the policy, approvals, and a model that obeys whatever it reads.

mod approvals;
mod injection;
mod links;
mod names;
mod orders;
mod policy;
mod stage;
