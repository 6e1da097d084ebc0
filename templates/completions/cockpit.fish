# cockpit completions fish > ~/.config/fish/completions/cockpit.fish

# Prints what may follow a place on the command line. Fails if there is no such place.
function __cockpit_offer --argument-names place
  switch "$place"
    # PLACES
    case '*'
      return 1
  end
end

function __cockpit_complete
  set -l current (commandline --current-token)
  set -l place ''
  set -l awaited ''
  for word in (commandline --tokenize --cut-at-cursor --current-process)[2..]
    if test "$word" = --
      set awaited "$word"
      break
    else if test -n "$awaited"
      set awaited ''
    else if string match -q -- '--*' "$word"
      __cockpit_offer "* $word" >/dev/null; and set awaited "* $word"
      __cockpit_offer "$place $word" >/dev/null; and set awaited "$place $word"
    else
      __cockpit_offer "$place $word" >/dev/null; and set place "$place $word"
    end
  end
  set -l offered (if test -n "$awaited"; __cockpit_offer $awaited; else; __cockpit_offer $place; __cockpit_offer '*'; end)
  string match -q -- '-*' "$current"; or set offered (string match -v -- '-*' $offered)
  if set -q offered[1]
    printf '%s\n' $offered
  else
    __fish_complete_path "$current"
  end
end

complete --command cockpit --no-files --arguments '(__cockpit_complete)'
