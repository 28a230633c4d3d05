#!/usr/bin/env bash
# Stands in for "go build -o FILE PACKAGE": it records how it was called, and copies the stand-in for synclint to FILE.
set -eu
printf '%s\0' "GOOS=${GOOS:-}" "CGO_ENABLED=${CGO_ENABLED:-}" "$@" >>"$STANDIN_LOG/go"
printf '\1' >>"$STANDIN_LOG/go"
while [[ $1 != -o ]]; do shift; done
cp "$3/main.go" "$2"
chmod +x "$2"
