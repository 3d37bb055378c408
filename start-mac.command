#!/bin/sh
# Double-click this on a Mac to start essaygrader.
cd "$(dirname "$0")" || exit
# The Python that macOS brings is too old. 3.14 comes late, because some methods for research cannot be installed on it.
for python in python3.13 python3.12 python3.11 python3.14 python3; do
  if "$python" -c "" 2>/dev/null; then
    exec "$python" run.py "$@"
  fi
done
echo "Install Python 3.13 from https://www.python.org/downloads/ and start again."
echo "上のサイトから Python 3.13 を入れて、起動し直してください。"
exit 1
