name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TOPICLAB_DATA: ${{ github.workspace }}/build/corpora
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15" # for the run from the wheel
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Let bubblewrap make its namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  laptop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m pip install -r requirements.txt
      - run: python tools/compile_kernels.py
      - run: >-
          python -m pytest -q --nbval --nbval-current-env --nbval-cell-timeout 400
          -n auto --dist loadscope tests lectures solutions exercises --ignore lectures/papers
