# What .ci/run and .ci/full share: it installs what they need, and runs the static checks.
set -euo pipefail
cd "$(dirname "$0")/.."

# Runs a suite for at most $1 minutes, and says how long it took, so that one that hangs is named.
suite() {
  local minutes=$1 began=$SECONDS status=0 mode=--verbose
  shift
  # `timeout` moves the suite to a process group of its own, where a terminal's Ctrl-C would not reach it.
  if [ -t 0 ]; then mode=--foreground; fi
  timeout "$mode" --kill-after 30 "${minutes}m" "$@" </dev/null || status=$?
  echo "$*: exit code $status after $((SECONDS - began)) s, $SECONDS s in all"
  return "$status"
}

if ! hash bzip2 chromium direnv git-crypt git-lfs ip ps ssh tmux unshare xz zstd 2>/dev/null || [ ! -x /usr/sbin/sshd ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq bzip2 chromium direnv git-crypt git-lfs iproute2 \
    openssh-client openssh-server procps tmux util-linux xz-utils zstd
fi
# Where no service manager has started sshd, the empty folder that it needs is missing.
mkdir -p /run/sshd
# npm waits for ever on a download that stalls half way.
suite 5 npm ci || suite 5 npm ci
if [ ! -x /usr/bin/gh ]; then
  micromamba create --quiet --yes --prefix "$PWD/node_modules/.cache/gh" --channel conda-forge gh
fi

if ! hash actionlint 2>/dev/null; then
  tools=$(mktemp -d)
  trap 'rm -rf "$tools"' EXIT
  micromamba create --quiet --yes --prefix "$tools/env" --channel conda-forge actionlint
  PATH=$PATH:$tools/env/bin
fi
actionlint

npx oxfmt --check
npm run lint
npm run typecheck
