# shellcheck shell=bash
# Runs before each command of the manual, in a directory that holds testdata/ and big.json.gz.
export HOME=$PWD PATH=$PWD/tools:$PATH
unset LC_ALL LC_CTYPE LANG # The manual shows block characters.

# The files and programs that the manual's reader is taken to have.
make_stand_ins() {
  local name
  mkdir -p runs archive src tools .lake/build/bin toolchain/lib/lean
  for name in profile before after old new base runs/{1,2} archive/{a,b}; do cp big.json.gz "$name.json.gz"; done
  printf '#!/bin/sh\n' | tee benchmark tools/{xdg-open,open} >.lake/build/bin/myprogram
  printf '#!/bin/sh\necho toolchain\n' >tools/lean
  # These run what follows --, and save a profile where -o says. record_test.cpp runs the real ones.
  tee tools/samply >tools/perf <<'END'
#!/bin/sh
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  [ "$1" = -o ] && cp "$HOME/big.json.gz" "$2"
  shift
done
[ $# -eq 0 ] || { shift && exec "$@"; }
END
  chmod +x benchmark tools/* .lake/build/bin/myprogram
}

# A server has done its job once it prints its link.
profilt() {
  [[ ($1 == serve || $1 == record) && " $* " != *" --no-serve "* && " $* " != *" --runs "* ]] || { command profilt "$@"; return; }
  local link server
  rm -f printed && mkfifo printed
  (exec profilt "$@" >printed) &
  server=$!
  read -r link <printed
  kill "$server"
  wait "$server" || true
  [[ $link == https://profiler.firefox.com/* ]]
}
