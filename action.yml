name: mcp-referee
description: Check captured Model Context Protocol traffic, with annotations and a job summary
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Capture files or folders, one on each line
    required: true
  config:
    description: Configuration file (default is mcp-referee.json, if present)
    default: ""
  baseline:
    description: File of known findings to accept
    default: ""
  side:
    description: Report findings against this side only, server or client
    default: ""
  strict:
    description: Set to true to fail on warnings and unchecked messages
    default: "false"
  sarif:
    description: Also write a SARIF report to this file
    default: ""
  junit:
    description: Also write a JUnit report to this file
    default: ""
  args:
    description: Further arguments for check, one on each line
    default: ""

outputs:
  verdict:
    description: pass, fail or incomplete
    value: ${{ steps.check.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Build mcp-referee
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent bundle
    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SIDE: ${{ inputs.side }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        summary=$(mktemp "$RUNNER_TEMP/mcp-referee.XXXXXX")
        words=(check --format github "--report=markdown=$summary")
        if [ -n "$INPUT_CONFIG" ]; then words+=("--config=$INPUT_CONFIG"); fi
        if [ -n "$INPUT_BASELINE" ]; then words+=("--baseline=$INPUT_BASELINE"); fi
        if [ -n "$INPUT_SIDE" ]; then words+=("--side=$INPUT_SIDE"); fi
        if [ "$INPUT_STRICT" = true ]; then words+=(--strict); fi
        if [ -n "$INPUT_SARIF" ]; then words+=("--report=sarif=$INPUT_SARIF"); fi
        if [ -n "$INPUT_JUNIT" ]; then words+=("--report=junit=$INPUT_JUNIT"); fi
        while IFS= read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<< "$INPUT_ARGS"$'\n--\n'"$INPUT_PATHS"

        status=0
        node "$GITHUB_ACTION_PATH/bin/mcp-referee.js" "${words[@]}" || status=$?
        cat "$summary" >> "$GITHUB_STEP_SUMMARY"
        case $status in 0) verdict=pass ;; 1) verdict=fail ;; *) verdict=incomplete ;; esac
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        exit "$status"
