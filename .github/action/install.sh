#!/usr/bin/env bash
# Installs a release and verifies its checksum. Where there is none, it sets build-key for the steps that build one.

# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$GITHUB_ACTION_PATH/.github/action/lib.sh"

release_pattern='^v?[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$'
program=synclint extension=tar.gz
case $RUNNER_OS in
Linux) os=linux ;;
macOS) os=darwin ;;
Windows) os=windows program=synclint.exe extension=zip ;;
*) os=unknown ;;
esac
case $RUNNER_ARCH in
X64) arch=amd64 ;;
ARM64) arch=arm64 ;;
*) arch=unknown ;;
esac

download() {
  curl --fail --silent --show-error --location --proto-redir =https --retry 3 --connect-timeout 30 --max-time 600 --output "$2" "$1"
}

# install_release VERSION returns 1 if the release cannot be downloaded. A download that is wrong ends the job.
install_release() {
  # .goreleaser.yaml makes these names.
  local url=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$1 archive=synclint_$1_${os}_$arch.$extension directory expected
  directory=$(mktemp -d "$RUNNER_TEMP/synclint/release.XXXXXX") || return 1
  download "$url/checksums.txt" "$directory/checksums.txt" || return 1
  download "$url/$archive" "$directory/$archive" || return 1

  expected=$(awk -v name="$archive" '$2 == name { print $1 }' <"$directory/checksums.txt")
  [[ -n $expected && $(sha256 <"$directory/$archive") == "$expected" ]] ||
    fail "$archive does not match its checksum in the release's checksums.txt, so it was not installed."
  if [[ $extension == zip ]]; then
    unzip -q "$directory/$archive" "$program" -d "$directory"
  else
    tar -xzf "$directory/$archive" -C "$directory" "$program"
  fi || fail "Cannot unpack $program from $archive."
  set_output binary "$directory/$program"
}

plan_build() {
  local sources
  # hashFiles cannot see the action's files, which are outside the workspace.
  sources=$(hash_files "$GITHUB_ACTION_PATH" '(' -name '.?*' -o -name testdata -o -name '*_test.go' -o -path ./docs ')' -prune -o)
  mkdir -p "$RUNNER_TEMP/synclint/build"
  set_output binary "$RUNNER_TEMP/synclint/build/$program"
  set_output build-key "synclint-binary-$RUNNER_OS-$RUNNER_ARCH-$sources"
  set_output go-mod "$GITHUB_ACTION_PATH/go.mod"
}

mkdir -p "$RUNNER_TEMP/synclint"
if [[ $INPUT_VERSION == source ]]; then
  plan_build
elif [[ -n $INPUT_VERSION ]]; then
  [[ $INPUT_VERSION =~ $release_pattern ]] || fail "The input version must be a release such as v1.2.3, or source, not '$INPUT_VERSION'."
  [[ -n $ACTION_REPOSITORY ]] || fail "An action used from a local path has no releases. Leave out the input version."
  install_release "${INPUT_VERSION#v}" || fail "Cannot download synclint $INPUT_VERSION for $RUNNER_OS on $RUNNER_ARCH from $ACTION_REPOSITORY."
elif [[ -z $ACTION_REPOSITORY || ! $ACTION_REF =~ $release_pattern ]]; then
  plan_build
elif ! install_release "${ACTION_REF#v}"; then
  echo "The release $ACTION_REF could not be downloaded, so it is built from source."
  plan_build
fi
