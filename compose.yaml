# Textaide beside its own Postgres. Settings come from .env, if there is one.
services:
  textaide:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://textaide:${POSTGRES_PASSWORD:-textaide}@postgres/textaide
      DATA_DIR: /data
      BIND: 0.0.0.0:8080
      # Docker picks its networks from these. Only this host and the containers here can connect.
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - keys:/data
    depends_on:
      postgres:
        condition: service_healthy

  # Publishes no port, so only the service above can reach it.
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: textaide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-textaide}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=textaide]
      interval: 2s
      retries: 30

  # HTTPS at PUBLIC_URL: docker compose --profile https up -d
  caddy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    environment:
      PUBLIC_URL: ${PUBLIC_URL:-}
      TEXTAIDE_UPSTREAM: textaide:8080
    # Caddy would take a slash at the end to mean that one path alone.
    command:
      - sh
      - -c
      - |
        : "$${PUBLIC_URL:?set it in .env, such as https://aide.example.com}"
        PUBLIC_URL=$${PUBLIC_URL%/} exec caddy run --config /etc/caddy/Caddyfile
    # IPv4 alone, since Docker would give all IPv6 clients its gateway's address.
    ports:
      - 0.0.0.0:80:80
      - 0.0.0.0:443:443
    volumes:
      - ./packaging/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      - textaide

volumes:
  certificates:
  database:
  keys:
