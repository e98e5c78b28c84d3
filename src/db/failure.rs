//! What to tell the operator when Postgres cannot be used. No part of `DATABASE_URL` is repeated,
//! since a password with a stray `@` or `/` ends up in the other parts.

use std::io::{self, ErrorKind};

use anyhow::{Error, anyhow};

/// The cause and the fix, if Postgres failed in a known way. Any other error stays as it is.
pub fn explained(error: Error) -> Error {
    let known = error.chain().find_map(|cause| cause.downcast_ref()).and_then(explanation);
    known.unwrap_or(error)
}

fn explanation(error: &sqlx::Error) -> Option<Error> {
    Some(match error {
        sqlx::Error::Database(said) => {
            anyhow!("Postgres says: {}; {}", said.message(), fix(&said.code()?)?)
        }
        sqlx::Error::Io(error) => unreached(error),
        sqlx::Error::Configuration(problem) => {
            anyhow!(
                "DATABASE_URL is wrong: {}; correct that part",
                problem.source().unwrap_or(&**problem)
            )
        }
        sqlx::Error::Tls(problem) => anyhow!(
            "no secure connection to Postgres: {problem}; check sslmode and sslrootcert in \
             DATABASE_URL"
        ),
        _ => return None,
    })
}

/// For an SQLSTATE.
fn fix(code: &str) -> Option<&'static str> {
    Some(match code {
        "28P01" => "correct the user and password in DATABASE_URL",
        "28000" => "correct the user in DATABASE_URL, or admit it in the server's pg_hba.conf",
        "3D000" => "create it with createdb, or correct its name in DATABASE_URL",
        "42501" => "make the user in DATABASE_URL the owner of the database",
        "25006" => "point DATABASE_URL at a server that takes writes",
        "53100" => "its disk is full, so free some space there",
        "53300" => "close other connections, or raise the server's max_connections",
        "57P03" => "start Textaide again once the server is up",
        _ => return None,
    })
}

fn unreached(error: &io::Error) -> Error {
    match error.kind() {
        // The second is a Unix socket that is not there.
        ErrorKind::ConnectionRefused | ErrorKind::NotFound => anyhow!(
            "no Postgres is listening at DATABASE_URL; start that server, or correct the host \
             and port"
        ),
        // A failed lookup has no kind of its own.
        _ if error.to_string().contains("lookup address") => {
            anyhow!("the host in DATABASE_URL cannot be found; correct its name, or check DNS")
        }
        _ => anyhow!(
            "the connection to Postgres failed: {error}; check that server, and the host and \
             port in DATABASE_URL"
        ),
    }
}
