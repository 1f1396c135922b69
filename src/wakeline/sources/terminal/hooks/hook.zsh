# Wakeline records each command's folder, exit code and duration. A leading space opts out.
typeset -g _wakeline_pipe=@PIPE@ _wakeline_line= _wakeline_folder= _wakeline_started=
zmodload zsh/datetime
autoload -Uz add-zsh-hook

_wakeline_starting() {
    _wakeline_line=$1 _wakeline_folder=$PWD _wakeline_started=$EPOCHREALTIME
}

_wakeline_finished() {
    local code=$? line=$_wakeline_line
    emulate -L zsh -o no_bg_nice
    _wakeline_line=
    [[ -n $line && $line != ' '* && $#line -le 16000 && -p $_wakeline_pipe ]] || return 0
    local ended=$EPOCHREALTIME
    local -i elapsed=$(((ended - _wakeline_started) * 1000))
    (trap '' HUP; builtin printf '\036%s\037%s\037%s\037%s\037%s\000' "$ended" "$elapsed" "$code" \
        "$_wakeline_folder" "$line" 1<>"$_wakeline_pipe" &) 2>/dev/null
}

add-zsh-hook preexec _wakeline_starting
add-zsh-hook precmd _wakeline_finished
