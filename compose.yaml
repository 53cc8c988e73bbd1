# docker compose up -d
# docker compose exec osagent osagent access-key
# Then open http://127.0.0.1:18780. docs/server.md has the rest.
name: osagent

services:
  osagent:
    build: .
    restart: unless-stopped
    ports:
      # The page is not encrypted, so only this computer reaches it.
      - 127.0.0.1:18780:18780
    environment:
      # Each is passed on if it is set in your shell or in .env.
      - OSAGENT_ACCESS_KEY
      - OSAGENT_GATEWAY_NAME
      - TZ
    volumes:
      - data:/data
      - files:/home/osagent/Documents
    extra_hosts:
      # For a model's server on this computer.
      - host.docker.internal:host-gateway
    # Landlock, the sandbox here, needs no privilege.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

volumes:
  data:
  files:
