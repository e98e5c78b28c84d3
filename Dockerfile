FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    TEXTAIDE_PORTABLE=1 cargo build --release --locked && cp target/release/textaide /textaide

# `--build-context binary=DIRECTORY` takes a ready binary from there, and compiles nothing.
FROM scratch AS binary
COPY --from=build /textaide /textaide

FROM debian:bookworm-slim
# With Postgres's binaries the image also runs alone, on its private database.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates curl postgresql-15 tini \
    && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/15 \
    && useradd --uid 10001 --home-dir /data --no-create-home textaide \
    && install -d -o textaide -g textaide -m 0700 /data
COPY --from=binary --chmod=755 /textaide /usr/local/bin/textaide
USER 10001
WORKDIR /data
ENV DATA_DIR=/data BIND=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${BIND##*:}/ready" || exit 1
ENTRYPOINT ["tini", "--", "textaide"]
CMD ["serve"]
