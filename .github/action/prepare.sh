#!/usr/bin/env bash
# Checks the inputs, and works out what to compare with and where to cache.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

require_boolean() {
  [[ $2 == true || $2 == false ]] || fail "The input $1 must be true or false, not '$2'."
}

repository() {
  git -C "$root" "$@"
}

# git_online tries the checkout's own credentials and then the token, for checkouts with persist-credentials: false.
git_online() {
  local fetch=(git -C "$root" "$@") login
  export GIT_TERMINAL_PROMPT=0
  if inert "${fetch[@]}"; then return; fi
  [[ -n $INPUT_TOKEN ]] || return 1
  login=$(printf 'x-access-token:%s' "$INPUT_TOKEN" | base64 | tr -d '\n')
  echo "::add-mask::$login"
  # The header goes to this GitHub server alone, and is neither on a command line nor on the disk.
  GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_VALUE_0="Authorization: Basic $login" \
    inert "${fetch[@]}"
}

git_fetch() {
  git_online fetch --quiet --no-tags --no-recurse-submodules "$@"
}

# A partial clone, which a sparse checkout is too, gets the base's files only when git reads them.
download_base() {
  local base
  repository config --get-regexp '^remote\..*\.promisor$' >/dev/null 2>&1 || return 0
  base=$(repository merge-base --end-of-options HEAD "$since" 2>/dev/null) || return 0
  # If this fails, synclint says what is missing.
  git_online diff --shortstat --no-ext-diff --no-textconv --no-renames "$base" HEAD || true
}

has_merge_base() {
  repository merge-base HEAD "$since" >/dev/null 2>&1
}

# find_base sets since to the commit that the change is based on, and fetches as little as will reach it.
find_base() {
  local head parents cure="Give actions/checkout 'fetch-depth: 0', or set 'only-new: false' to report every finding."
  head=$(repository rev-parse --verify --quiet HEAD 2>/dev/null) ||
    fail "Cannot tell which findings are new, because '$INPUT_PATH' is not in a git clone. Run actions/checkout first, with git installed, or set 'only-new: false'."

  # A shallow clone hides the parents of its oldest commit from everything but cat-file.
  read -r -a parents <<<"$(repository cat-file commit HEAD | sed -n -e '/^$/,$d' -e 's/^parent //p' | tr '\n' ' ')"
  since=$EVENT_BASE
  if [[ ${#parents[@]} == 2 && ${parents[1]} == "$EVENT_HEAD" ]]; then
    # This is GitHub's trial merge. The event's base may be older, which would blame the change for others' commits.
    since=${parents[0]}
  fi
  [[ $since =~ ^[0-9a-f]{40,64}$ ]] || fail "The event names no base commit. Set 'since', or 'only-new: false'."

  if has_merge_base; then return; fi
  if [[ $(repository rev-parse --is-shallow-repository) != true ]]; then
    git_fetch origin "$since" || true
  else
    if [[ ${parents[0]:-} == "$since" ]]; then git_fetch --depth=2 origin "$head" || true; fi
    has_merge_base || git_fetch --unshallow origin "$head" "$since" || true
  fi
  has_merge_base || fail "Cannot tell which findings are new: the clone lacks the base commit $since, and fetching it failed. $cure"
}

# download_commits gets the messages of a shallow pull request, as any of them may accept a deletion.
download_commits() {
  [[ $EVENT_COMMITS =~ ^[0-9]+$ && $(repository rev-parse --is-shallow-repository) == true ]] || return 0
  (($(repository rev-list --count "$EVENT_HEAD" 2>/dev/null || echo 0) < EVENT_COMMITS)) || return 0
  git_fetch "--depth=$EVENT_COMMITS" origin "$EVENT_HEAD" || true
}

require_boolean fail-on-gaps "$INPUT_FAIL_ON_GAPS"
require_boolean only-new "$INPUT_ONLY_NEW"
require_boolean comment "$INPUT_COMMENT"
require_boolean fetch "$INPUT_FETCH"
require_boolean cache "$INPUT_CACHE"
require_boolean upload-sarif "$INPUT_UPLOAD_SARIF"

untrusted=$INPUT_UNTRUSTED
case $untrusted:$GITHUB_EVENT_NAME in
auto:pull_request* | auto:merge_group | auto:workflow_run) untrusted=true ;;
auto:*) untrusted=false ;;
esac
[[ $untrusted == true || $untrusted == false ]] || fail "The input untrusted must be true, false or auto, not '$untrusted'."

[[ -e $INPUT_PATH ]] || fail "The path '$INPUT_PATH' does not exist. Run actions/checkout first."
directory=$INPUT_PATH
[[ -d $directory ]] || directory=$(dirname -- "$directory")
root=$(git -C "$directory" rev-parse --show-toplevel 2>/dev/null) || root=$directory

since=$INPUT_SINCE
# Not on pull_request_target, where the checkout is the base itself and so nothing would ever be new.
if [[ -z $since && $INPUT_ONLY_NEW == true && $GITHUB_EVENT_NAME =~ ^(pull_request|merge_group)$ ]]; then
  find_base
  download_commits
fi
if [[ -n $since ]]; then download_base; fi

set_output root "$root"
set_output since "$since"
set_output untrusted "$untrusted"
set_output cache-dir "${SYNCLINT_CACHE_DIR:-$RUNNER_TEMP/synclint/cache}"
# Jobs that lint different paths keep their own charts.
set_output cache-prefix "synclint-fetched-$RUNNER_OS-$(printf '%s' "$INPUT_PATH" | sha256 | cut -c 1-8)-"
