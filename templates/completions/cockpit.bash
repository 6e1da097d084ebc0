# In ~/.bashrc: eval "$(cockpit completions bash)"

# Adds to `offered` what may follow a place on the command line. Fails if there is no such place.
_cockpit_offer() {
  case $1 in
  # PLACES
  *) return 1 ;;
  esac
}

_cockpit() {
  local current=${COMP_WORDS[COMP_CWORD]} place='' awaited='' word
  local -a offered=()
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == -- ]]; then
      return
    elif [[ $awaited ]]; then
      [[ $word == = ]] || awaited=''
    elif [[ $word == --* ]]; then
      _cockpit_offer "* $word" && awaited="* $word"
      _cockpit_offer "$place $word" && awaited="$place $word"
    else
      _cockpit_offer "$place $word" && place="$place $word"
    fi
  done
  offered=()
  [[ $current == = ]] && current=''
  _cockpit_offer "${awaited:-$place}"
  [[ $awaited ]] || _cockpit_offer '*'
  for word in "${offered[@]}"; do
    [[ $word == "$current"* && ($word != -* || $current == -*) ]] && COMPREPLY+=("$word")
  done
  return 0
}

complete -o default -F _cockpit cockpit
