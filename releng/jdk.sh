# Sourced by ./build and ./cuspid, with $root set: exports JAVA_HOME as a JDK 25, or exits.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
  on_path=$(command -v javac) && on_path=$(readlink -f "$on_path" 2>/dev/null) || on_path=
  for jdk in "${JAVA_HOME:-}" "${on_path%/bin/javac}" "$root/.tools/jdk/lib/jvm" \
    /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    "/c/Program Files"/*/jdk-25*; do
    if is_jdk_25 "$jdk"; then
      JAVA_HOME=$jdk
      return 0
    fi
  done
  return 1
}

if ! find_jdk; then
  if conda=$(command -v micromamba || command -v conda); then
    echo "No JDK 25 was found. Installing conda-forge's into $root/.tools/jdk" >&2
    "$conda" create --quiet --yes --prefix "$root/.tools/jdk" \
      --override-channels --channel conda-forge openjdk=25 >&2 || true
  fi
  if ! find_jdk; then
    echo "Cuspid needs a JDK 25. Install one, such as Eclipse Temurin 25, and set JAVA_HOME to it." >&2
    exit 2
  fi
fi
export JAVA_HOME
