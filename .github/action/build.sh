#!/usr/bin/env bash
# Builds synclint from the action's own source.

set -euo pipefail

cd "$GITHUB_ACTION_PATH"
# The job may have set these for its own code.
unset GOOS GOARCH GOFLAGS
CGO_ENABLED=0 GOWORK=off go build -tags kustomize_disable_go_plugin_support \
  -trimpath -buildvcs=false -ldflags='-s -w' -o "$BINARY" ./cmd/synclint
