# shellcheck shell=bash
# What the action's scripts share. They must also run on macOS's bash 3.2 and in Git Bash.

set -euo pipefail

# annotate LEVEL MESSAGE
annotate() {
  local message=${2//%/%25}
  message=${message//$'\r'/%0D}
  printf '::%s title=synclint::%s\n' "$1" "${message//$'\n'/%0A}"
}

fail() {
  annotate error "$1"
  exit 2
}

random_token() {
  od -An -N16 -tx1 /dev/urandom | tr -d ' \n'
}

# set_output NAME VALUE
set_output() {
  local delimiter
  delimiter=$(random_token)
  printf '%s<<%s\n%s\n%s\n' "$1" "$delimiter" "$2" "$delimiter" >>"$GITHUB_OUTPUT"
}

# inert COMMAND... runs a command whose output may quote the repository, with workflow commands turned off.
inert() {
  local token status=0
  token=$(random_token)
  echo "::stop-commands::$token"
  "$@" 2>&1 || status=$?
  # The newline ends a last line that the command left open.
  printf '\n::%s::\n' "$token"
  return "$status"
}

if command -v sha256sum >/dev/null; then
  sha256_command=(sha256sum)
else
  sha256_command=(shasum -a 256)
fi

# sha256 prints the hash of its input.
sha256() {
  "${sha256_command[@]}" | cut -d ' ' -f 1
}

# hash_files DIRECTORY [FIND-EXPRESSION...] prints one hash of the names and contents of the files there.
hash_files() (
  cd "$1"
  shift
  find . "$@" -type f -exec "${sha256_command[@]}" {} + | LC_ALL=C sort | sha256
)
