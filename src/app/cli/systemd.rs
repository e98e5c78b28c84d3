//! Tells systemd that the service is ready, so that `systemctl start` waits for that, and fails if
//! the service does.

use std::{env, os::unix::net::UnixDatagram};

pub fn report_ready() {
    let Some(path) = env::var_os("NOTIFY_SOCKET") else { return };
    let sent = UnixDatagram::unbound().and_then(|socket| socket.send_to(b"READY=1", path));
    if let Err(error) = sent {
        tracing::warn!("cannot tell systemd that the service is ready: {error}");
    }
}
