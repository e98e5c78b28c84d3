"""A real SMTP server for the tests, on loopback. It stops when its standard input closes.

Usage: smtp_server.py DIRECTORY USERNAME PASSWORD

Prints two ports: one that offers STARTTLS and one that is TLS from the start. Each mail that it
takes becomes a line of JSON in DIRECTORY/received. It refuses the recipient nobody@, and while
DIRECTORY/stall exists it takes mail without answering. While DIRECTORY/hang-up exists it takes
mail and then drops the connection. It defers the recipient busy@, hangs up at the recipient drop@,
and rejects mail for full@ after the final dot. While DIRECTORY/no-starttls exists it offers no
STARTTLS. It creates DIRECTORY/saw-password when it is given one.
"""

import asyncio
import json
import ssl
import sys
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Handler:
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if address.startswith("nobody@"):
            return "550 No such user"
        if address.startswith("busy@"):
            return "450 Try again later"
        if address.startswith("drop@"):
            server.transport.abort()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        if any(address.startswith("full@") for address in envelope.rcpt_tos):
            return "552 Mailbox full"
        mail = {
            "to": envelope.rcpt_tos,
            "raw": envelope.original_content.decode(),
            "encrypted": server.transport.get_extra_info("ssl_object") is not None,
        }
        with (self.directory / "received").open("a") as received:
            received.write(json.dumps(mail) + "\n")
        if (self.directory / "hang-up").exists():
            server.transport.abort()
        while (self.directory / "stall").exists():
            await asyncio.sleep(0.05)
        return "250 OK"


async def main(directory: Path, username: str, password: str) -> None:
    def authenticate(
        server: SMTP, session: Session, envelope: Envelope, mechanism: str, login: LoginPassword
    ) -> AuthResult:
        (directory / "saw-password").touch()
        correct = (login.login, login.password) == (username.encode(), password.encode())
        return AuthResult(success=correct, handled=False)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(directory / "cert.pem", directory / "key.pem")

    def smtp(starttls: ssl.SSLContext | None, without: str) -> SMTP:
        return SMTP(
            Handler(directory),
            hostname="localhost",
            tls_context=None if (directory / "no-starttls").exists() else starttls,
            authenticator=authenticate,
            auth_required=True,
            auth_require_tls=False,
            auth_exclude_mechanism=[without],
        )

    # One port offers only AUTH PLAIN and the other only AUTH LOGIN, so that both are used.
    loop = asyncio.get_running_loop()
    servers = [
        await loop.create_server(lambda: smtp(tls, "LOGIN"), "127.0.0.1", 0),
        await loop.create_server(lambda: smtp(None, "PLAIN"), "127.0.0.1", 0, ssl=tls),
    ]
    print(*(server.sockets[0].getsockname()[1] for server in servers), flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2], sys.argv[3]))
