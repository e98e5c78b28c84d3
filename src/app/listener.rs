//! Takes the address in `BIND`, or says why it cannot.

use std::{
    io::{self, ErrorKind},
    net::SocketAddr,
};

use tokio::net::TcpListener;

/// The error keeps its kind, so that a caller can try another port.
pub async fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        let why = match error.kind() {
            ErrorKind::AddrInUse => {
                "the port is taken; stop the program that has it, or choose another port".into()
            }
            ErrorKind::PermissionDenied => {
                "this user may not open that port; choose one from 1024 up".into()
            }
            ErrorKind::AddrNotAvailable => {
                "the address is not this machine's; use 127.0.0.1, or 0.0.0.0 for all".into()
            }
            _ => format!("{error}; choose another address"),
        };
        io::Error::new(error.kind(), format!("BIND: cannot listen on {address}: {why}"))
    })
}
