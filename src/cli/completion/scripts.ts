// Each script asks `kitbag __complete <words>`, so none holds a command's name and none goes stale. The answer's first
// line is `files` or `words`, and each further one a word, a tab and its description. No script evaluates any of it.

const BASH = `# In ~/.bashrc: eval "$(kitbag completion bash)"
_kitbag() {
  local line=\${COMP_LINE:0:COMP_POINT} words kind word rest lead=
  read -a words <<<"$line"
  [[ $line == *[!\\\\]' ' ]] && words+=('')
  # bash replaces only what follows a = or a :
  word=\${words[\${#words[@]}-1]}
  [[ $word == *"$2" ]] && lead=\${word%"$2"}
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\\t' read -r word rest; do
      printf -v word %q "\${word#"$lead"}"
      COMPREPLY+=("$word")
    done
  } < <(command kitbag __complete "\${words[@]:1}" 2>/dev/null)
  [[ $kind == files ]] || compopt +o default 2>/dev/null
  return 0
}
complete -o default -F _kitbag kitbag
`;

const ZSH = `#compdef kitbag
# In ~/.zshrc, after compinit: eval "$(kitbag completion zsh)"
_kitbag() {
  local -a lines found
  local line word
  lines=("\${(@f)$(command kitbag __complete "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)}")
  if [[ $lines[1] == files ]]; then
    compset -P '--*='
    _files
    return
  fi
  for line in "\${(@)lines[2,-1]}"; do
    word=\${line%%$'\\t'*}
    found+=("\${word//:/\\\\:}\${\${line#*$'\\t'}:+:\${line#*$'\\t'}}")
  done
  _describe kitbag found
}
if [[ $funcstack[1] == _kitbag ]]; then _kitbag; else compdef _kitbag kitbag; fi
`;

const FISH = `# Save as ~/.config/fish/completions/kitbag.fish
function __kitbag_complete
    set -l typed (commandline --current-token | string collect)
    set -l word (string unescape -- "$typed")
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l lines (command kitbag __complete $words[2..] "$word" 2>/dev/null)
    if test "$lines[1]" = files
        # fish offers files to a command that it does not know.
        complete --do-complete "__kitbag_file $typed"
    else
        string join -- \\n $lines[2..]
    end
end
complete --command kitbag --no-files --arguments '(__kitbag_complete)'
`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };
