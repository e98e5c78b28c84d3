//! Real servers, fakes of outside services, and the harness that runs the service.

pub mod browser;
pub mod google;
pub mod mail_servers;
pub mod model;
pub mod radicale;
pub mod telegram;
pub mod twilio;
