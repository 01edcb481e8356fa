name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - name: Fetch the real data
        run: |
          make .venv/installed
          folder=$(.venv/bin/python -c "from course import data_files; print(data_files.download())")
          echo "REGCOURSE_DATA=$folder" >> "$GITHUB_ENV"
      - name: Install Chromium, and run every check
        run: bash .ci/run

  # Nothing is confined here, and each graded notebook starts a new Python, so these take longer.
  # They use the simulated data, and the Chrome that the runners come with.
  macos:
    runs-on: macos-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test

  windows:
    runs-on: windows-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        run: |
          python -m venv .venv
          .venv\Scripts\python -m pip install --quiet -c constraints.txt -e ".[dev]"
      - name: Run every test and notebook, as make test does
        run: |
          .venv\Scripts\Activate.ps1
          pytest -n 2 --dist loadfile --nbval-current-env --nbval-lax tests notebooks/lectures solutions
