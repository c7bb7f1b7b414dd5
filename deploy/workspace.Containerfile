# An image for workspaces on Kubernetes. Copy it, and add your project's toolchain.
#   podman build --file deploy/workspace.Containerfile --tag REGISTRY/roost-workspace:VERSION deploy
FROM docker.io/library/node:22-bookworm-slim

# roost needs sh and git, and brings its own Python. Agents reach for the rest.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends git ca-certificates curl less procps ripgrep \
 && rm -rf /var/lib/apt/lists/*

# Keep the agents that you use.
RUN npm install --global @anthropic-ai/claude-code @openai/codex \
 && npm cache clean --force

# A pod doesn't run as root, so a new version comes from a new build.
ENV DISABLE_AUTOUPDATER=1
USER 1000:1000
