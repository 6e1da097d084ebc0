#!/bin/sh
# cockpit as one self-unpacking file: this header, a tar of the program, then the Deno runtime.
# Once unpacked, a start runs only shell built-ins. Names are prefixed so that none of the caller's is overwritten.

@START_FUNCTIONS@
# Hashing 100 MB at each start would take longer than most commands do. So every file is unpacked with the same old
# time as the stamp, and whatever writes, cuts or replaces one gives it another.
cockpit_intact() {
  [ -s "$1" ] && [ ! "$1" -nt "$cockpit_stamp" ] && [ ! "$1" -ot "$cockpit_stamp" ]
}

cockpit_runtime_intact() { [ -f "$cockpit_stamp" ] && [ -x "$cockpit_runtime" ] && cockpit_intact "$cockpit_runtime"; }

cockpit_ready() {
  cockpit_runtime=$1/deno-@RUNTIME_HASH@
  cockpit_stamp=$1/stamp
  cockpit_program=$1/@PROGRAM_HASH@
  # Deno loads files under node_modules one by one as they are imported, and with no need of read permission.
  # Anywhere else it would read and hash every chunk at each start.
  cockpit_chunks=$cockpit_program/node_modules/cockpit
  cockpit_owns "$1" && cockpit_runtime_intact || return 1
  for cockpit_name in @CHUNKS@; do
    cockpit_intact "$cockpit_chunks/$cockpit_name" || return 1
  done
}

# For a subshell that writes in the cache folder $1. It gets a $scratch folder there, which goes when it ends.
cockpit_begin_work() {
  PATH=/usr/bin:/bin:$PATH
  umask 077
  mkdir -p "$1" && cockpit_owns "$1" && scratch=$(mktemp -d "$1/unpack.XXXXXX") || exit 1
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
}

# Each file arrives whole and by rename, so starts may race, or be killed, and do no harm.
cockpit_unpack() (
  cockpit_begin_work "$1"
  unset TAR_OPTIONS
  [ "$(wc -c <"$COCKPIT_EXECUTABLE")" -eq @FILE_BYTES@ ] || exit 3
  [ -d "$cockpit_program" ] || cockpit_remove_unused "$1"
  # The empty file says which runtime this version needs.
  mkdir -p "$cockpit_chunks" && : >"$cockpit_program/${cockpit_runtime##*/}" || exit 1
  : >"$scratch/stamp" && cockpit_place "$1" "$scratch/stamp" || exit 1
  if ! cockpit_runtime_intact; then
    runtime=$scratch/${cockpit_runtime##*/}
    tail -c +@RUNTIME_START@ "$COCKPIT_EXECUTABLE" >"$runtime" && chmod 700 "$runtime" && [ -x "$runtime" ] &&
      cockpit_place "$1" "$runtime" || exit 1
  fi
  mkdir -p "$scratch/chunks" &&
    tail -c +@PROGRAM_START@ "$COCKPIT_EXECUTABLE" | tar -xmof - -C "$scratch/chunks" &&
    cockpit_place "$cockpit_chunks" "$scratch"/chunks/*
) </dev/null >/dev/null 2>&1

# Each upgrade would leave a version behind. One goes once it has been neither unpacked nor read for two weeks, unless a
# process still runs it: a server loads its files late. If it is wanted after all, its executable unpacks it again.
cockpit_remove_unused() {
  running=$(ps -A -ww -o args=; cat /proc/[0-9]*/cmdline | tr '\0' ' ')
  [ -n "$running" ] || return
  for old in "$1"/*/node_modules/cockpit "$1"/unpack.* "$1"/deno-*; do
    old=${old%/node_modules/cockpit}
    name=${old##*/}
    case $running in *"$name"*) continue ;; esac
    [ -e "$old" ] && [ "$old" != "$cockpit_runtime" ] || continue
    [ -z "$(find "$old" -mtime -14 -o -type f -atime -14)" ] || continue
    for needed in "$1"/*/"$name"; do [ -e "$needed" ] && continue 2; done
    mv "$old" "$scratch"
  done
}

# cockpit_place FOLDER FILE...
cockpit_place() {
  folder=$1
  shift
  cockpit_seal "$@" && mv -f "$@" "$folder"
}

# Gives files the time of the stamp.
cockpit_seal() {
  TZ=UTC0 touch -t 202001010000 "$@" || return 1
  # Or a power cut could leave the right name and time on part of a file.
  sync "$@" || :
}

# One damaged byte of compiled code can crash every start, and V8's own checksums take a quarter of Deno's start-up.
# So all is compiled at once, and the database is then checked like the other files. Whatever Deno adds to it later
# goes to SQLite's log, which has checksums.
cockpit_find_compiled() {
  for cockpit_compiled in "$cockpit_program"/compiled.*; do
    cockpit_intact "$cockpit_compiled/v8_code_cache_v2" && return
  done
  # Given a folder that cannot exist, Deno does without.
  cockpit_compiled=/dev/null
  return 1
}

# A database must stay with its log, so a damaged one is replaced with its whole folder, under a new name.
cockpit_compile() (
  cockpit_begin_work "${cockpit_program%/*}"
  made=$scratch/compiled.${scratch##*.}
  (cockpit_start "$cockpit_runtime" "$cockpit_chunks/compile_chunks.js" "$made" --version) &&
    [ -s "$made/v8_code_cache_v2" ] && cockpit_seal "$made/v8_code_cache_v2" && mv "$made" "$cockpit_program" &&
    cockpit_find_compiled || exit 1
  for folder in "$cockpit_program"/compiled.*; do
    [ "$folder" = "$cockpit_compiled" ] || rm -rf "$folder"
  done
) </dev/null >/dev/null 2>&1

cockpit_use() {
  case $1 in /*) ;; *) return 1 ;; esac
  cockpit_ready "$1" && return
  cockpit_unpack "$1"
  if [ $? -eq 3 ]; then
    echo "cockpit: $COCKPIT_EXECUTABLE is incomplete. Copy or build it again." >&2
    exit 1
  fi
  cockpit_ready "$1"
}

cockpit_cache=${XDG_CACHE_HOME:-${HOME:-.}/.cache}/cockpit
cockpit_ready "$cockpit_cache" || {
  cockpit_spare=${TMPDIR:-/tmp}/cockpit-cache-${USER:-$(PATH=/usr/bin:/bin:$PATH id -u)}
  cockpit_ready "$cockpit_spare" || cockpit_use "$cockpit_cache" || cockpit_use "$cockpit_spare"
} || {
  echo "cockpit: cannot unpack into $cockpit_cache or $cockpit_spare." >&2
  echo "Set XDG_CACHE_HOME to a folder of your own that has 150 MB free and allows programs to run." >&2
  exit 1
}

cockpit_find_compiled || { cockpit_compile && cockpit_find_compiled; }
cockpit_start "$cockpit_runtime" "$cockpit_chunks/@ENTRY_CHUNK@" "$cockpit_compiled" "$@"
