#!/usr/bin/env bash
# Stands in for synclint. It records its arguments, and writes "FORMAT: new" or "FORMAT: all" as each report.
set -eu
printf '%s\0' "$@" >>"$STANDIN_LOG/synclint"
printf '\1' >>"$STANDIN_LOG/synclint"

if [[ $1 == impact ]]; then
  printf '%s' "${STANDIN_IMPACT:-}"
  printf '%s' "${STANDIN_SAYS:-}" >&2
  exit "${STANDIN_IMPACT_EXIT:-0}"
fi

printf '%s' "${STANDIN_SAYS:-}"

if [[ $1 == fetch ]]; then
  mkdir -p "$SYNCLINT_CACHE_DIR/fetched"
  if [[ -n ${STANDIN_CHART:-} ]]; then echo chart >"$SYNCLINT_CACHE_DIR/fetched/$STANDIN_CHART"; fi
  exit "${STANDIN_FETCH_EXIT:-0}"
fi

scope=all status=${STANDIN_CHECK_EXIT:-0} files=()
for argument; do
  case $argument in
  --) break ;;
  --since=*) scope=new ;;
  --fail-on=never) status=${STANDIN_NEVER_EXIT:-0} ;;
  --format=*=*) files+=("${argument#--format=}") ;;
  esac
done
if [[ -n ${STANDIN_NO_REPORTS:-} ]]; then exit "$status"; fi
for file in ${files[@]+"${files[@]}"}; do
  text="${file%%=*}: $scope"
  if [[ $file == github=* ]]; then text="::notice::$text"; fi
  echo "$text" >"${file#*=}"
done
exit "$status"
