name: turnwire
description: Checks a turnwire worker or host, an ACP agent or client, or recordings, and says what to fix.
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: >-
      What follows "turnwire" on the command line, such as "check worker --strict -- node worker.js".
      It is split into words at spaces and quotes, and no shell sees it. A check of a worker or an ACP agent runs
      your own code against a local model, so it needs no key.
    required: true
  working-directory:
    description: Where the command runs.
    default: .
  upload:
    description: Whether the reports and replay files are kept as an artifact, "true" or "false".
    default: "true"

outputs:
  verdict:
    description: '"pass" or "fail". Empty if nothing could be judged.'
    value: ${{ steps.judge.outputs.verdict }}
  reports:
    description: The folder with report.html, report.json, junit.xml, badge.svg and the replay files.
    value: ${{ steps.judge.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build turnwire
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/build.js"

    # Inputs go by the environment. One that is written into `run` would be code.
    - name: Judge
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TURNWIRE_ACTION_ARGS: ${{ inputs.args }}
        TURNWIRE_ACTION_UPLOAD: ${{ inputs.upload }}
      run: exec node "$GITHUB_ACTION_PATH/scripts/action.js"

    - name: Keep the reports
      if: ${{ !cancelled() && steps.judge.outputs.artifact != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.judge.outputs.artifact }}
        path: ${{ steps.judge.outputs.reports }}
