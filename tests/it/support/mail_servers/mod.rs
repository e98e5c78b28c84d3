//! mail_servers
