# Sourced with $product set. warm_up leaves caches in the product that shorten every later start.

warm_up() {
  scratch=$(mktemp -d)
  rm -f "$product/start.aot"
  # Equinox's record of the bundles, for the commands and for the window.
  for configuration in configuration workbench; do
    CUSPID_HOME=$scratch CUSPID_JAVA_OPTS=-Dcuspid.prime=$configuration \
      "$product/cuspid" --version >/dev/null 2>&1 </dev/null || true
  done
  # Java's record of what a run loads. The scan is a tetrahedron and is refused, but only after the
  # network engine has unpacked its libraries.
  printf 'v %s\n' '0 0 0' '50 0 0' '0 50 0' '0 0 15' >"$scratch/a.obj"
  printf 'f %s\n' '1 3 2' '1 2 4' '2 3 4' '3 1 4' >>"$scratch/a.obj"
  (cd "$scratch" && CUSPID_HOME=$scratch CUSPID_JAVA_OPTS=-XX:AOTCacheOutput=start.aot \
    "$product/cuspid" segment a.obj --out results) >/dev/null 2>&1 </dev/null || true
  # An empty file says that this was tried.
  touch "$scratch/start.aot"
  mv "$scratch/start.aot" "$product/start.part"
  mv "$product/start.part" "$product/start.aot"
  rm -rf "$scratch"
}
