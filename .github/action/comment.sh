#!/usr/bin/env bash
# Keeps one comment on the pull request up to date with the impact. It never fails the job.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

page_size=100
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
# Jobs that lint different paths keep their own comments.
marker="<!-- synclint impact $(printf '%s\n%s' "$INPUT_PATH" "$INPUT_CONFIG" | sha256 | cut -c 1-8) -->"

give_up() {
  annotate notice "synclint could not comment on the pull request, so the impact is in the job summary alone. A comment needs jq, curl and the permission pull-requests: write, which a fork does not get."
  exit 0
}

# api METHOD URL [CURL-OPTION...] keeps the token off the command line.
api() {
  printf 'Authorization: Bearer %s\n' "$INPUT_TOKEN" |
    curl --silent --show-error --fail --max-time 60 --header @- --header 'Accept: application/vnd.github+json' --request "$@"
}

# find_comment prints the id of the earlier comment, if there is one. Anyone can copy the marker, so the author counts too.
find_comment() {
  local login comments id page=1
  # The job's own token belongs to no user, and comments as a bot.
  login=$(api GET "$GITHUB_API_URL/user" 2>/dev/null | jq -r .login) || login=
  while true; do
    comments=$(api GET "$issues/$PULL_REQUEST/comments?per_page=$page_size&page=$page") || return
    id=$(jq -r --arg marker "$marker" --arg login "$login" '
      map(select(.body | startswith($marker)))
      | map(select(if $login == "" then .user.type == "Bot" else .user.login == $login end))
      | .[0].id // empty' <<<"$comments") || return
    if [[ -n $id || $(jq length <<<"$comments") -lt $page_size ]]; then break; fi
    page=$((page + 1))
  done
  printf '%s' "$id"
}

[[ -n $INPUT_TOKEN ]] || give_up
id=$(find_comment) || give_up
request=$REPORT.json
jq --raw-input --slurp --arg marker "$marker" '{body: ($marker + "\n" + .)}' <"$REPORT" >"$request" || give_up
if [[ -n $id ]]; then
  target=(PATCH "$issues/comments/$id")
else
  target=(POST "$issues/$PULL_REQUEST/comments")
fi
api "${target[@]}" --header 'Content-Type: application/json' --data-binary "@$request" --output /dev/null || give_up
