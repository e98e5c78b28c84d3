//! A poor connection between the service and Postgres, on loopback.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::World;

/// Postgres's message that a commit is done.
const COMMITTED: &[u8] = b"C\0\0\0\x0bCOMMIT\0";

pub struct DatabaseLine {
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

struct Shared {
    postgres: String,
    words: &'static str,
    has_broken: AtomicBool,
    stays_down: bool,
    is_down: AtomicBool,
}

impl DatabaseLine {
    /// Restarts the service on a line that breaks once, when Postgres has committed `words` and
    /// before the service hears of it. If it `stays_down`, it carries nothing until it is mended.
    pub async fn breaking_after(world: &mut World, words: &'static str, stays_down: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = Url::parse(&world.database.url).unwrap();
        let postgres = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        let (has_broken, is_down) = Default::default();
        let shared = Arc::new(Shared { postgres, words, has_broken, stays_down, is_down });
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.query_pairs_mut().append_pair("sslmode", "disable");
        let line = shared.clone();
        let server = AbortOnDropHandle::new(tokio::spawn(async move {
            while let Ok((service, _)) = listener.accept().await {
                tokio::spawn(relay(service, line.clone()));
            }
        }));
        world.settings.insert("DATABASE_URL".into(), url.into());
        world.restart().await;
        Self { shared, _server: server }
    }

    pub fn has_broken(&self) -> bool {
        self.shared.has_broken.load(SeqCst)
    }

    pub fn mend(&self) {
        self.shared.is_down.store(false, SeqCst);
    }
}

async fn relay(mut service: TcpStream, line: Arc<Shared>) -> io::Result<()> {
    let mut postgres = TcpStream::connect(&line.postgres).await?;
    service.set_nodelay(true)?;
    postgres.set_nodelay(true)?;
    let holds = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|it| it == part);
    let (mut asked, mut answered, mut has_written) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        let (read, bytes, is_answer) = tokio::select! {
            read = service.read(&mut asked) => (read?, &asked, false),
            read = postgres.read(&mut answered) => (read?, &answered, true),
        };
        let bytes = &bytes[..read];
        if read == 0 || line.is_down.load(SeqCst) {
            return Ok(());
        }
        has_written |= !is_answer && holds(bytes, line.words.as_bytes());
        if has_written && holds(bytes, COMMITTED) && !line.has_broken.swap(true, SeqCst) {
            line.is_down.store(line.stays_down, SeqCst);
            return Ok(());
        }
        if is_answer { &mut service } else { &mut postgres }.write_all(bytes).await?;
    }
}
