# shellcheck shell=bash
# Runs before each released command line, in a fresh copy of testdata/.
set -o pipefail
export LC_ALL=C
unset SAMPLY_RATE SERVE_PORT PROFILE_KEEP

names='"l_A_b","l_Lean_Meta_whnf___boxed","Java_a_B_c","int a.B.c(Ljava/lang/String;)","La/B;c(I)V","main"'
echo '{"meta":{"preprocessedProfileVersion":49},"threads":[{"stringArray":['"$names"']}]}' >small.json
head -c 60 small.json >bad.json
mkdir -p tree/deep recorders
cp small.json tree/a.json
gzip -c small.json >tree/deep/b.json.gz
echo '{"name":"l_A_b"}' >tree/other.json

# A recording with a sidecar. Its libc gets another identity, lest this machine's be taken for it.
disguise() { sed 's/[eE][cC]61[aA][cC]93/00000000/; s/93ac61ec/00000000/'; }
gzip -dc demo-samply-v49.json.gz | disguise >raw.json
disguise <demo-samply-v49.json.syms.json >raw.syms.json

# Stand-ins for samply and perf: they run what follows --, and save small.json where -o says.
cat >recorders/samply <<'END'
#!/bin/sh
echo "$*" >>recorders.log
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  [ "$1" = -o ] && out=$2
  shift
done
[ $# -gt 0 ] && shift
"$@"
status=$?
[ -n "$out" ] && cp small.json "$out"
exit $status
END
chmod +x recorders/samply
cp recorders/samply recorders/perf
PATH=$PWD/recorders:$PATH

# Later releases mark lower bounds and noise, and explain that in a last line. The figures must stay the same.
figures() { sed -E '/^(≥|~) marks/d; /^$/d; s/≥|~/ /g; s/ +/ /g; s/^ //'; }

# Starts a server, prints the profile that its link leads to, and stops it.
fetch_from() {
  local link server
  mkfifo printed
  "$@" >printed &
  server=$!
  exec 3<printed
  read -r link <&3
  [[ $link =~ ^https://profiler.firefox.com/from-url/http%3A%2F%2F127.0.0.1%3A([0-9]+)(%2F[^/]*)/($|\?) ]] || return
  exec 4<>"/dev/tcp/127.0.0.1/${BASH_REMATCH[1]}"
  printf 'GET %s HTTP/1.0\r\nHost: 127.0.0.1:%s\r\n\r\n' "${BASH_REMATCH[2]//%2F//}" "${BASH_REMATCH[1]}" >&4
  sed $'1,/^\r$/d' <&4 | gzip -dcf
  kill "$server"
  wait "$server" || true
}
