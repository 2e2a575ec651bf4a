#!/usr/bin/env bash
# Sourced by deploy/run and the test scripts: how to get the Debian packages, and the build.

# Runs as root. Debian starts a server as it installs it, unless policy-rc.d forbids that, and
# enables it for the next boot. The shop brings its own nginx and Redis, and wants neither.
install_without_services() (
  set -e
  policy=/usr/sbin/policy-rc.d
  if [[ ! -e $policy ]]; then
    trap 'rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod 755 "$policy"
  fi
  absent=()
  for service in nginx redis-server postgresql; do
    [[ -e /etc/init.d/$service ]] || absent+=("$service")
  done

  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
  for service in "${absent[@]}"; do
    [[ ! -e /etc/init.d/$service ]] || update-rc.d "$service" disable
  done
)

# install_packages LIST...: installs what is missing of the packages in these files.
install_packages() {
  local package packages missing=()
  mapfile -t packages < <(grep -hv -e '^#' -e '^$' "$@")
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID == 0)); then
    install_without_services "${missing[@]}" >&2
  elif command -v sudo >/dev/null; then
    sudo bash -c "$(declare -f install_without_services); install_without_services \"\$@\"" \
      install "${missing[@]}" >&2
  else
    echo "Only root can install them, and there is no sudo. Run this once as root." >&2
    return 1
  fi
}

# build_shop ROOT: the optimised programs, in ROOT/build/bin.
build_shop() {
  cmake -S "$1" -B "$1/build" -DCMAKE_BUILD_TYPE=Release -DSECKILL_TESTS=OFF >/dev/null
  cmake --build "$1/build" --parallel "$(nproc)" >/dev/null
}
