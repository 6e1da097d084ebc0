#compdef cockpit
# In ~/.zshrc, after compinit: eval "$(cockpit completions zsh)"

# Adds to `offered` what may follow a place on the command line. Fails if there is no such place.
_cockpit_offer() {
  case $1 in
  # PLACES
  *) return 1 ;;
  esac
}

_cockpit() {
  local place='' awaited='' word
  local -a offered
  for word in "${(@)words[2,CURRENT-1]}"; do
    if [[ $word == -- ]]; then
      # The rest is a command line of its own.
      compset -N -- && _normal
      return
    elif [[ -n $awaited ]]; then
      awaited=''
    elif [[ $word == --* ]]; then
      _cockpit_offer "* $word" && awaited="* $word"
      _cockpit_offer "$place $word" && awaited="$place $word"
    else
      _cockpit_offer "$place $word" && place="$place $word"
    fi
  done
  offered=()
  _cockpit_offer "${awaited:-$place}"
  [[ -n $awaited ]] || _cockpit_offer '*'
  [[ $PREFIX == -* ]] || offered=(${offered:#-*})
  _describe cockpit offered || _files
}

if [[ $funcstack[1] == _cockpit ]]; then _cockpit "$@"; else compdef _cockpit cockpit; fi
