#!/bin/sh
# Installs the compilers and test runners that the second tier of tests starts, where they are missing. Needs Debian or Ubuntu.
set -eu

# The tests look here, after PATH, for the programs that Debian 12 does not package.
tools="${CTX_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ctx-test-tools}"
PATH="$PATH:$HOME/.cargo/bin:$tools/bin"

has() { command -v "$1" >/dev/null 2>&1; }
# Debian's Python libraries are seen only by Debian's Python, which need not be the first on PATH.
has_python_module() { /usr/bin/python3 -c "import $1" 2>/dev/null || python3 -c "import $1" 2>/dev/null; }

missing=''
need() { missing="$missing $*"; }

has git || need git
has strace || need strace
has dot || need graphviz
has script || need bsdutils
has setpriv && has prlimit || need util-linux
has make || need make
has zsh || need zsh
has cmake || need cmake
has cc || need gcc libc6-dev
has cargo || need cargo
has go || need golang-go
has ruby || need ruby
has rspec || need ruby-rspec
has phpunit || need phpunit
has javac || need default-jdk-headless
has mvn || need maven
has gradle || need gradle
has ant || need ant
[ -f /usr/share/ant/lib/ant-junit4.jar ] || need ant-optional
has bats || need bats
has busted || need lua-busted
has mix || need elixir
has_python_module pytest || need python3-pytest
has_python_module django || need python3-django
ruby -e 'require "minitest"' 2>/dev/null || need ruby-minitest
[ -d /usr/share/nodejs/mocha ] || need mocha

# Maven runs offline, from the repository that these packages fill.
plugins=/usr/share/maven-repo/org/apache/maven/plugins
[ -d "$plugins/maven-surefire-plugin" ] || need libsurefire-java
[ -d "$plugins/maven-compiler-plugin" ] || need libmaven-compiler-plugin-java
[ -d "$plugins/maven-resources-plugin" ] || need libmaven-resources-plugin-java
[ -f /usr/share/java/junit4.jar ] || need junit4

if [ -n "$missing" ]; then
  if ! has apt-get; then
    echo "The tests need programs that are missing. Install the equivalents of these Debian packages:$missing" >&2
    exit 1
  fi
  as_root=''
  [ "$(id -u)" -eq 0 ] || as_root=sudo
  echo "Installing$missing"
  $as_root apt-get update -qq
  # The list is split into words on purpose.
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

if ! has just || ! has cargo-nextest; then
  echo "Installing just and cargo-nextest into $tools"
  # conda-forge has them ready built. Cargo compiles them, which takes minutes and a recent Rust.
  if has micromamba; then
    action=create
    [ ! -d "$tools/conda-meta" ] || action=install
    micromamba "$action" -y -q -p "$tools" -c conda-forge just cargo-nextest
  else
    for crate in just cargo-nextest; do
      has "$crate" || cargo install --locked --root "$tools" "$crate"
    done
  fi
fi

# Debian has no PowerShell. Where it cannot be had, its one test is skipped.
if ! has pwsh && has micromamba; then
  action=create
  [ ! -d "$tools/conda-meta" ] || action=install
  micromamba "$action" -y -q -p "$tools" -c conda-forge powershell
fi

if [ ! -x "$tools/node_modules/.bin/playwright" ]; then
  echo "Installing Bun, Deno and Playwright into $tools"
  # Playwright's tests here need no browser.
  npm install --prefix "$tools" --no-audit --no-fund --loglevel error bun@1 deno@2 @playwright/test@1
fi

# It takes some minutes to compile, and needs Go 1.21 or later. Where it cannot be had, its tests are skipped.
if [ ! -x "$tools/bin/bd" ] && ! go version | grep -Eq 'go1\.(1?[0-9]|20)\b'; then
  echo "Installing bd into $tools"
  CGO_ENABLED=1 GOBIN="$tools/bin" go install -tags gms_pure_go github.com/steveyegge/beads/cmd/bd@v1.3.0
fi
