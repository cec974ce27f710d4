# The lint, and the quick tests and the demo on the systems that .ci/run cannot reach.
name: tests

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The runner has Node already, for the JavaScript's linter.
      - run: make lint

  quick:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
        # The oldest that the project supports, and the newest release.
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - id: install
        run: |
          python -m pip install --only-binary :all: -e ".[dev]"
      # Its output says whether student code can be confined on this system.
      - run: statml demo
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: pytest -n auto -m "not slow"
        env:
          # The tests read and write their own files without naming an encoding.
          PYTHONUTF8: "1"
