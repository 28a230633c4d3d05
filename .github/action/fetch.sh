#!/usr/bin/env bash
# Fills the cache. What cannot be fetched becomes a gap in the report, so this never fails the job.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

arguments=(fetch)
if [[ -n $INPUT_CONFIG ]]; then arguments+=("--config=$INPUT_CONFIG"); fi
if [[ -n $INPUT_ARGOCD_VERSION ]]; then arguments+=("--argocd-version=$INPUT_ARGOCD_VERSION"); fi
if [[ -n $SINCE ]]; then arguments+=("--since=$SINCE"); fi
if [[ $UNTRUSTED == true ]]; then arguments+=(--untrusted); fi

inert "$BINARY" "${arguments[@]}" -- "$INPUT_PATH" ||
  annotate warning "Not everything could be fetched, so some Applications may not be checked. The log and the job summary say which."

# A key can be written only once, so it is named after the contents. An unchanged cache is then not saved again.
fetched=$SYNCLINT_CACHE_DIR/fetched
if [[ -d $fetched && -n $(find "$fetched" -type f) ]]; then
  set_output cache-key "$CACHE_PREFIX$(hash_files "$fetched")"
fi
