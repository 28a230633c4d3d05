name: synclint
description: Find the Argo CD Applications that will stay OutOfSync, loop or fail to sync, before the merge.
branding:
  icon: refresh-cw
  color: orange

inputs:
  path:
    description: A path in the repository to lint.
    default: .
  config:
    description: The configuration file. The default is .synclint.yaml.
    default: ""
  argocd-version:
    description: The version of Argo CD, as X.Y.
    default: ""
  fail-on:
    description: The lowest severity that fails the job, one of error, warning, note and never.
    default: error
  fail-on-gaps:
    description: Also fail the job unless every Application was checked in full.
    default: "false"
  only-new:
    description: On a pull request or in a merge queue, report only what the change introduces.
    default: "true"
  since:
    description: Report only what is new since this revision, on any event. It must be in the clone.
    default: ""
  baseline:
    description: A file of known findings to leave out.
    default: ""
  comment:
    description: "Keep one comment on the pull request up to date with the impact of the merge. This needs the permission pull-requests: write."
    default: "false"
  untrusted:
    description: Refuse configuration that reads folders outside the repository. One of true, false and auto, which means on pull requests.
    default: auto
  fetch:
    description: Download charts and other remote sources first.
    default: "true"
  cache:
    description: Keep what was fetched in the Actions cache, which pull requests from forks can read.
    default: "true"
  upload-sarif:
    description: "Upload all findings to code scanning. This needs the permission security-events: write."
    default: "false"
  sarif-category:
    description: The code scanning category.
    default: synclint
  version:
    description: The release to install, such as v1.2.3, or source to build one. The default is the version of the action itself.
    default: ""
  token:
    description: The token with which to deepen a shallow clone, comment and upload SARIF.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 1 when a finding reaches fail-on or fail-on-gaps meets a gap, 2 when synclint could not do its job, and otherwise 0.
    value: ${{ steps.check.outputs.exit-code }}
  json-file:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.json-file }}
  sarif-file:
    description: The path of the SARIF report. It is empty when only new findings were wanted and upload-sarif is false.
    value: ${{ steps.check.outputs.sarif-file }}
  impact-file:
    description: The path of the impact of the merge, as Markdown. It is empty when there is no base revision.
    value: ${{ steps.impact.outputs.impact-file }}
  binary:
    description: The path of the synclint program.
    value: ${{ steps.install.outputs.binary }}

# An expression is pasted into a script before the shell reads it, so values reach the scripts only through env.
runs:
  using: composite
  steps:
    - id: prepare
      name: Read the inputs and find the base revision
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON_GAPS: ${{ inputs.fail-on-gaps }}
        INPUT_ONLY_NEW: ${{ inputs.only-new }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_UNTRUSTED: ${{ inputs.untrusted }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_TOKEN: ${{ inputs.token }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        EVENT_COMMITS: ${{ github.event.pull_request.commits }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare.sh"

    - id: install
      name: Install a release
      shell: bash
      env:
        INPUT_VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"

    # Restore and save are separate steps, because actions/cache saves nothing when the job fails, as it does on findings.
    - id: restore-binary
      name: Restore an earlier build
      if: steps.install.outputs.build-key != ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.binary }}
        key: ${{ steps.install.outputs.build-key }}

    - id: setup-go
      name: Set up Go
      if: steps.install.outputs.build-key != '' && steps.restore-binary.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ steps.install.outputs.go-mod }}
        cache: false

    - id: build
      name: Build from source
      if: steps.install.outputs.build-key != '' && steps.restore-binary.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"

    - id: save-binary
      name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.binary }}
        key: ${{ steps.install.outputs.build-key }}

    - id: restore-charts
      name: Restore fetched charts
      if: inputs.cache == 'true' && inputs.fetch == 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.cache-dir }}/fetched
        key: ${{ steps.prepare.outputs.cache-prefix }}
        restore-keys: ${{ steps.prepare.outputs.cache-prefix }}

    - id: fetch
      name: Fetch charts
      if: inputs.fetch == 'true'
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        CACHE_PREFIX: ${{ steps.prepare.outputs.cache-prefix }}
        SINCE: ${{ steps.prepare.outputs.since }}
        UNTRUSTED: ${{ steps.prepare.outputs.untrusted }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ARGOCD_VERSION: ${{ inputs.argocd-version }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/fetch.sh"

    - id: save-charts
      name: Save fetched charts
      if: inputs.cache == 'true' && steps.fetch.outputs.cache-key != '' && steps.fetch.outputs.cache-key != steps.restore-charts.outputs.cache-matched-key
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.cache-dir }}/fetched
        key: ${{ steps.fetch.outputs.cache-key }}

    - id: impact
      name: Work out the impact of the merge
      if: steps.prepare.outputs.since != ''
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        SINCE: ${{ steps.prepare.outputs.since }}
        UNTRUSTED: ${{ steps.prepare.outputs.untrusted }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ARGOCD_VERSION: ${{ inputs.argocd-version }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/impact.sh"

    - id: comment
      name: Comment on the pull request
      if: inputs.comment == 'true' && steps.impact.outputs.impact-file != '' && github.event.pull_request.number != ''
      shell: bash
      env:
        REPORT: ${{ steps.impact.outputs.impact-file }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/comment.sh"

    - id: check
      name: Lint
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        SINCE: ${{ steps.prepare.outputs.since }}
        UNTRUSTED: ${{ steps.prepare.outputs.untrusted }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ARGOCD_VERSION: ${{ inputs.argocd-version }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_GAPS: ${{ inputs.fail-on-gaps }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"

    - id: upload
      name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@ff2f1c621b7f889edc0d3c761ac2e6a3f8cdb0dd # v4.37.7
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        checkout_path: ${{ steps.prepare.outputs.root }}
        category: ${{ inputs.sarif-category }}
        token: ${{ inputs.token }}

    - id: finish
      name: Fail on findings
      shell: bash
      env:
        EXIT_CODE: ${{ steps.check.outputs.exit-code }}
      run: exit "$EXIT_CODE"
