#!/usr/bin/env bash
# Gradescope runs this once, as root. Its harness needs the image's own Python left as it is.
set -euo pipefail
source=${AUTOGRADER_ROOT:-/autograder}/source
home=${AUTOGRADER_HOME:-/opt/statml}
export PIP_NO_CACHE_DIR=1 PIP_ONLY_BINARY=:all: PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
umask 022 # Student code runs as another user, who must be able to read the libraries.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An image's build may leave its copy of the zip, hidden results and all.
[[ ! -f /tmp/autograder.zip ]] || chmod go-rwx /tmp/autograder.zip

apt_install() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# The default image has Python 3.10, which would reject right answers written for a newer one.
python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
python3 -m pip install --quiet --no-deps --target "$scratch" -r "$source/pins/fetcher.txt"
python=$home/python/bin/python
if ! PYTHONPATH=$scratch RATTLER_CACHE_DIR=$scratch/cache \
  python3 "$source/fetch_python.py" "$source/pins/python.txt" "$home/python"; then
  python=/usr/bin/python3
  if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Python could not be fetched from conda-forge, and this image's own is older than 3.11." >&2
    echo "Build the autograder again, or choose a base image that has a newer one." >&2
    exit 1
  fi
  echo "Python could not be fetched from conda-forge, so this image's own is used." >&2
  # A package that grading never calls asks for a later patch release than distributions ship.
  export PIP_IGNORE_REQUIRES_PYTHON=1
  "$python" -m ensurepip --version >/dev/null 2>&1 || apt_install python3-venv
fi

"$python" -m venv --clear "$home/env"
python=$home/env/bin/python
# Otter asks for a browser driver, to make PDFs. Without dependencies, only the pins are installed.
"$python" -m pip install --quiet --no-deps -r "$source/pins/packages.txt"
if [[ -f $source/pins/course.txt ]]; then
  install=("$python" -m pip install --quiet -c "$source/pins/packages.txt")
  if ! "${install[@]}" -r "$source/pins/course_exact.txt"; then
    echo "The course's packages do not install here at the builder's versions. Trying others." >&2
    "${install[@]}" -r "$source/pins/course.txt"
  fi
fi
site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$source/runner/autograder" "$source/files/course_utils" "$site"
"$python" -m compileall -q "$site/autograder" "$site/course_utils"
chmod -R a+rX,go-w "$home"
"$python" -I -c 'import otter.test_files, autograder.gradescope.__main__, course_utils.engine.runner.child.agent'
