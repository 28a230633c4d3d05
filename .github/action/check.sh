#!/usr/bin/env bash
# Lints, annotates and writes the job summary. It leaves failing the job to the last step, so that SARIF is uploaded first.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

reports=$(mktemp -d "$RUNNER_TEMP/synclint/reports.XXXXXX")

common=(check)
if [[ -n $INPUT_CONFIG ]]; then common+=("--config=$INPUT_CONFIG"); fi
if [[ -n $INPUT_ARGOCD_VERSION ]]; then common+=("--argocd-version=$INPUT_ARGOCD_VERSION"); fi
if [[ -n $INPUT_BASELINE ]]; then common+=("--baseline=$INPUT_BASELINE"); fi
if [[ $UNTRUSTED == true ]]; then common+=(--untrusted); fi

arguments=(--format=text "--format=github=$reports/annotations.txt" "--format=markdown=$reports/summary.md" "--format=json=$reports/synclint.json")
if [[ -n $INPUT_FAIL_ON ]]; then arguments+=("--fail-on=$INPUT_FAIL_ON"); fi
if [[ $INPUT_FAIL_ON_GAPS == true ]]; then arguments+=(--fail-on-gaps); fi
if [[ -n $SINCE ]]; then
  arguments+=("--since=$SINCE")
else
  arguments+=("--format=sarif=$reports/synclint.sarif")
fi

# give_up leaves sarif-file unset: uploading a failed run would close every open alert.
give_up() {
  annotate error "synclint could not do its job (exit code $1). The log says why."
  set_output exit-code 2
  exit 0
}

status=0
inert "$BINARY" "${common[@]}" "${arguments[@]}" -- "$INPUT_PATH" || status=$?
# Exit code 1 without a report comes from something else, such as a program that cannot start.
if [[ $status -gt 1 || ! -s $reports/summary.md ]]; then give_up "$status"; fi

echo "::group::Annotations"
cat "$reports/annotations.txt"
echo "::endgroup::"
cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
set_output json-file "$reports/synclint.json"

# Code scanning closes the alerts that an upload lacks, so it gets the old findings too.
if [[ -n $SINCE && $INPUT_UPLOAD_SARIF == true ]]; then
  echo "::group::All findings, for code scanning"
  full=0
  inert "$BINARY" "${common[@]}" --format=text "--format=sarif=$reports/synclint.sarif" --fail-on=never -- "$INPUT_PATH" || full=$?
  echo "::endgroup::"
  if ((full != 0)); then give_up "$full"; fi
fi
if [[ -f $reports/synclint.sarif ]]; then set_output sarif-file "$reports/synclint.sarif"; fi
set_output exit-code "$status"
