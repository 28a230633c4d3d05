# Both hooks lint the whole repository on every commit. Any file can change what an Application renders, and pre-commit
# never passes the names of deleted files. They are verbose so that warnings and gaps show when the commit passes, and
# synclint is quiet so that a clean commit shows nothing.
- id: synclint
  name: synclint
  description: Find Argo CD Applications that will stay OutOfSync, loop or fail to sync. Builds synclint from source.
  entry: synclint check --quiet
  language: golang
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: synclint-system
  name: synclint
  description: Find Argo CD Applications that will stay OutOfSync, loop or fail to sync. Runs the synclint on PATH.
  entry: synclint check --quiet
  language: system
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
