#!/bin/sh
# Lists the commits since the newest tag, or all of them in a repository that has none.
set -eu
cd "${1:-.}"
tag=$(git describe --tags --abbrev=0 2>/dev/null || true)
git log --no-merges --format='%h %s' ${tag:+"$tag..HEAD"}
