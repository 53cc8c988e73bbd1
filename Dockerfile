# `osagent serve` with its web page, and no window. docs/server.md says how to run it.

FROM node:24-slim AS page
WORKDIR /src/frontend
COPY frontend/package.json frontend/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY assets/icons ../assets/icons
COPY frontend ./
RUN npm run build

FROM golang:1.26 AS core
# go.mod may ask for a later patch release than the image has.
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=page /src/frontend frontend
RUN go run ./build package docker

FROM debian:13-slim
# llama.cpp needs libgomp1. From git on, they are for the model's commands.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libgomp1 tini tzdata git procps python3 unzip \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 --shell /bin/bash osagent \
    && install -d -o osagent -g osagent -m 700 /data /home/osagent/Documents
COPY --from=core /src/build/bin/release/linux/osagent-core/osagent /usr/local/lib/osagent
RUN ln -s ../lib/osagent/osagent /usr/local/bin/osagent
USER 1000:1000
WORKDIR /home/osagent/Documents
# A published port leads to the container's own address, so loopback would not do.
ENV HOME=/home/osagent LANG=C.UTF-8 OSAGENT_HOME=/data OSAGENT_KEYRING=off OSAGENT_GATEWAY_IP=0.0.0.0
VOLUME ["/data", "/home/osagent/Documents"]
EXPOSE 18780
HEALTHCHECK --start-period=2m CMD ["curl", "--fail", "--silent", "--noproxy", "*", "--output", "/dev/null", "http://127.0.0.1:18780/"]
ENTRYPOINT ["tini", "--", "osagent"]
CMD ["serve"]
