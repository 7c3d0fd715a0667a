#!/bin/sh
# Gives a new Debian CI machine the ordinary programs that `make test` takes for granted.
set -eu

for program in cc git make nm perl bzip2 patch chromium; do
    command -v "$program" >/dev/null || missing=yes
done
python3 -c 'import ensurepip' 2>/dev/null || missing=yes
if [ "${missing:-}" ]; then
    apt-get update
    apt-get install -y --no-install-recommends \
        build-essential bzip2 ca-certificates chromium git patch perl python3-venv
fi
