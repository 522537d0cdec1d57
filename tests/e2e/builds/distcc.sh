#!/bin/bash
# Through distcc the result is the local one, also when the server dies mid-run.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
configure local -DSMARTEST_BUDGET=20 -DSMARTEST_OUTPUT_DIR="$work/local-tuning" -DCMAKE_C_COMPILER=gcc
build local smartest

port=$(python3 -c 'import socket as s; x = s.socket(); x.bind(("127.0.0.1", 0)); print(x.getsockname()[1])')
export DISTCC_DIR=$work/distcc DISTCC_HOSTS=127.0.0.1:$port/4
mkdir distcc
touch server.log
chmod a+rx . && chmod a+w server.log  # Started as root, distccd becomes another user.
# It leads a process group of its own, and ends by itself should this test fail.
distccd --daemon --no-detach --lifetime 300 --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" \
  --enable-tcp-insecure --jobs 4 --log-level info --log-file "$work/server.log" &>/dev/null &
server=$!
served() { [ "$(grep -c COMPILE_OK server.log)" -ge "$1" ]; }
until (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do kill -0 $server && sleep 0.1; done

remotely() {
  configure "$1" -DSMARTEST_BUDGET=20 -DSMARTEST_OUTPUT_DIR="$work/$1-tuning" -DCMAKE_C_COMPILER=gcc \
    -DCMAKE_C_COMPILER_LAUNCHER=distcc -DSMARTEST_JOBS=4 -DSMARTEST_CACHE_DIR="$work/$1-cache"
  build "$1" smartest
  diff -r local-tuning "$1-tuning"
}
remotely remote
served 10 || fail "the server got no candidates"

whole_run=$(grep -c COMPILE_OK server.log)
: >server.log
(until served 6 || ! kill -0 $server; do sleep 0.02; done; kill -KILL -- -$server) &
remotely dying
served 6
wait $!
if served "$whole_run"; then fail "the server did not die mid-run"; fi
