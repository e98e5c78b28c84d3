//! Stands between the product and Dovecot, to record what they say and to add a provider's quirk.

use std::sync::{Arc, Mutex};

use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

#[derive(Clone, Copy)]
pub enum Quirk {
    None,
    /// Opens no folder before `ID`, as NetEase does.
    DemandsId,
    /// Answers `ID` as an unknown command.
    LacksId,
}

#[derive(Clone, Default)]
pub struct Transcript {
    pub commands: Vec<String>,
    pub responses: Vec<String>,
}

pub struct Relay {
    pub port: u16,
    transcript: Arc<Mutex<Transcript>>,
}

impl Relay {
    pub async fn start(dovecot: u16, quirk: Quirk) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let relay =
            Self { port: listener.local_addr().unwrap().port(), transcript: Arc::default() };
        let transcript = relay.transcript.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let server = TcpStream::connect(("127.0.0.1", dovecot)).await.unwrap();
                client.set_nodelay(true).unwrap();
                let (from_client, to_client) = client.into_split();
                let (from_server, to_server) = server.into_split();
                let (up, down, mut has_id) = (transcript.clone(), transcript.clone(), false);
                tokio::spawn(pass_on(from_client, to_server, move |line| {
                    up.lock().unwrap().commands.push(line.clone());
                    has_id |= line.contains(" ID (");
                    // The command is spoilt, so that Dovecot refuses it.
                    match quirk {
                        Quirk::DemandsId if !has_id => line.replace(" EXAMINE \"", " EXAMINE \"no"),
                        Quirk::LacksId => line.replace(" ID (", " UNKNOWN ("),
                        _ => line,
                    }
                }));
                tokio::spawn(pass_on(from_server, to_client, move |line| {
                    down.lock().unwrap().responses.push(line.clone());
                    line
                }));
            }
        });
        relay
    }

    pub fn transcript(&self) -> Transcript {
        self.transcript.lock().unwrap().clone()
    }
}

async fn pass_on(
    from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut edit: impl FnMut(String) -> String,
) {
    let mut lines = BufReader::new(from).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        if to.write_all(format!("{}\r\n", edit(line)).as_bytes()).await.is_err() {
            break;
        }
    }
}
