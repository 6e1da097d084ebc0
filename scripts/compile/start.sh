case $0 in
/*) COCKPIT_EXECUTABLE=$0 ;;
*) COCKPIT_EXECUTABLE=$PWD/${0#./} ;;
esac

# A shared temporary folder lets anyone prepare a name, so only a real folder of our own is trusted.
cockpit_owns() { [ -d "$1" ] && [ -O "$1" ] && [ ! -L "$1" ]; }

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
  exec "$cockpit_runtime" @DENO_ARGUMENTS@ "$cockpit_entry" "$@"
}
