#!/usr/bin/env bash
# Puts the impact of the merge in the job summary. It never fails the job: that is for the check to do.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

report=$(mktemp "$RUNNER_TEMP/synclint/impact.XXXXXX")

arguments=(impact --format=markdown "--since=$SINCE")
if [[ -n $INPUT_CONFIG ]]; then arguments+=("--config=$INPUT_CONFIG"); fi
if [[ -n $INPUT_ARGOCD_VERSION ]]; then arguments+=("--argocd-version=$INPUT_ARGOCD_VERSION"); fi
if [[ $UNTRUSTED == true ]]; then arguments+=(--untrusted); fi

predict() {
  "$BINARY" "${arguments[@]}" -- "$INPUT_PATH" >"$report"
}

if ! inert predict; then
  annotate warning "synclint could not work out the impact of this merge. The log says why."
  # A comment from an earlier push must not go on saying that all is well.
  printf '## Impact of this merge\n\nIt could not be worked out. The log of the job says why.\n' >"$report"
fi
cat "$report" >>"$GITHUB_STEP_SUMMARY"
set_output impact-file "$report"
