#!/bin/sh
# What the container runs: `regcourse` as the owner of the course folder, or the relay.
set -eu

# The marking page listens in a container that has no network. A second container, which has no
# course, passes the browser's requests to it through a socket file that the two share.
PORT=8642
SOCKET=/page/socket
socat_as_daemon() {
  exec setpriv --reuid daemon --regid daemon --clear-groups socat "$@"
}

if [ "${1-}" = relay ]; then
  echo "Passing port $PORT on to \`regcourse mark\`. Ctrl-C stops this."
  socat_as_daemon "TCP-LISTEN:$PORT,fork,reuseaddr" "UNIX-CONNECT:$SOCKET"
fi

if ! mountpoint -q .; then
  echo "regcourse: No folder is shared at $PWD, so nothing would be kept." >&2
  exit 1
fi

if [ "${1-}" = mark ]; then
  exec 9>/page/lock # or a second one would take the socket from the first
  if ! flock --nonblock 9; then
    echo "regcourse: \`regcourse mark\` is already running. Use its link, or stop it first." >&2
    exit 1
  fi
  socat_as_daemon "UNIX-LISTEN:$SOCKET,fork,unlink-early,unlink-close=0" "TCP:127.0.0.1:$PORT" &
fi

# Docker Desktop shows a Mac's or Windows's folder as root's, and gives new files to its real owner.
# On Linux and in WSL they would stay root's.
user=$(stat -c %u .)
group=$(stat -c %g .)
install -d -m 700 -o "$user" -g "$group" "$HOME" "$HOME/.cache"
ln -sfn /opt/regression-course "$HOME/.cache/regression-course"
exec setpriv --reuid "$user" --regid "$group" --clear-groups regcourse "$@"
