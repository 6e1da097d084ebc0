case $0 in
/*) COCKPIT_EXECUTABLE=$0 ;;
*) COCKPIT_EXECUTABLE=$PWD/${0#./} ;;
esac

# A shared temporary folder lets anyone prepare a name, so only a real folder of our own is trusted.
cockpit_owns() { [ -d "$1" ] && [ -O "$1" ] && [ ! -L "$1" ]; }

# dash drops variables whose names it cannot hold, such as functions exported from bash, and a command that cockpit runs
# may need them. Linux still has the environment that this shell was given. Reading it takes a process, so only the
# subcommands that start programs do.
cockpit_save_dropped() {
  case " $* " in *" run "* | *" launch "* | *" rerun "* | *" verify "* | *" done "* | *" mcp "*) ;; *) return ;; esac
  [ -z "${BASH_VERSION-}" ] && [ -r /proc/$$/environ ] && cockpit_find_dropped -q || return
  COCKPIT_DROPPED=$(cockpit_find_dropped | PATH=/usr/bin:/bin base64)
  # Linux refuses to start a program with a variable of more than 128 KB.
  [ ${#COCKPIT_DROPPED} -gt 130000 ] || export COCKPIT_DROPPED
}

cockpit_find_dropped() {
  PATH=/usr/bin:/bin LC_ALL=C grep "$@" -azvE '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ 2>/dev/null
}

# cockpit_start RUNTIME SCRIPT CACHE_FOLDER ARGUMENT...
cockpit_start() {
  # Settings meant for the user's own Deno or Node are hidden from this one. The program puts them back as it starts.
  COCKPIT_HIDDEN="@HIDDEN_VARIABLES@"
  for cockpit_name in $COCKPIT_HIDDEN; do
    eval "[ -z \"\${$cockpit_name+set}\" ] || export COCKPIT_HIDDEN_$cockpit_name=\"\$$cockpit_name\""
    unset "$cockpit_name"
  done
  export COCKPIT_EXECUTABLE COCKPIT_HIDDEN DENO_DIR="$3" @DENO_SETTINGS@
  cockpit_runtime=$1
  cockpit_entry=$2
  shift 3
  cockpit_save_dropped "$@"
  # The runtime would put /dev/null in place of a closed standard output, and no write would fail.
  { true 9>&1; } 2>&- || export COCKPIT_OUTPUT_CLOSED=1
  exec "$cockpit_runtime" @DENO_ARGUMENTS@ "$cockpit_entry" "$@"
}
