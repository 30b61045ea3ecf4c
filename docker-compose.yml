# Needs POSTGRES_PASSWORD and TREECAST_API_KEY, in the environment or in .env: see docs/operations.md.
name: treecast

x-database: &database
  TREECAST_DATABASE_URL: postgresql://treecast@postgres/treecast
  # Apart from the URL, a password may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a secret of your own}

x-treecast: &treecast
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  environment: *database

x-after-migration: &after-migration
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: treecast
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a secret of your own}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that initialises the volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, treecast]
      interval: 2s
      timeout: 5s
      retries: 30

  migrate:
    <<: *treecast
    command: [migrate]
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: [*treecast, *after-migration]
    command: [serve, --host, 0.0.0.0, --no-worker]
    environment:
      <<: *database
      TREECAST_API_KEY: ${TREECAST_API_KEY:?set TREECAST_API_KEY to a secret of your own}
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: [*treecast, *after-migration]
    command: [worker]
    healthcheck:
      disable: true

volumes:
  postgres:
