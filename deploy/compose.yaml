# From the project's folder: docker compose -f deploy/compose.yaml up -d --build
name: casualty-war
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      # Raw, or Compose would expand a $ in a password. This needs Compose 2.30 or later.
      - path: ../.env
        format: raw
    volumes:
      - data:/data
    # The image's command pauses for two minutes after a failure, which keeps the logins within Discord's limit.
    restart: unless-stopped
    stop_grace_period: 15s
volumes:
  data:
