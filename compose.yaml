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

volumes:
  database:
  keys:
