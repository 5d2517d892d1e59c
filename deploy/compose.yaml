# From the project's folder: docker compose -f deploy/compose.yaml up -d --build
name: casualty-war
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 15s
volumes:
  data:
