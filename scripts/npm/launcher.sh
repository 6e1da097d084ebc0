# The npm package's launcher on POSIX systems. cockpit.cjs puts $cockpit_runtime and $cockpit_built above this text.

@START_FUNCTIONS@
# Deno runs the compiled code that it finds in its cache. Given a folder that cannot exist, it does without.
cockpit_cache=${XDG_CACHE_HOME:-${HOME:-.}/.cache}/cockpit
case $cockpit_cache in
/*) [ -d "$cockpit_cache" ] || (umask 077 && PATH=/usr/bin:/bin:$PATH mkdir -p "$cockpit_cache") 2>/dev/null ;;
*) cockpit_cache=/dev/null ;;
esac
cockpit_owns "$cockpit_cache" || cockpit_cache=/dev/null

cockpit_start "$cockpit_runtime" "$cockpit_built/bundle/@ENTRY_CHUNK@" "$cockpit_cache/npm" "$@"
