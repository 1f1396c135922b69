# Wakeline records each command's folder, exit code and duration. A leading space opts out.
_wakeline_pipe=@PIPE@

_wakeline_latest() { HISTTIMEFORMAT='%s:' builtin history 1; }

_wakeline_finished() {
    local code=$? ended=${EPOCHREALTIME-} entry number line elapsed=
    [[ -n ${_wakeline_folder-} ]] || return "$code"
    entry=$(_wakeline_latest)
    # A line that bash kept out of its history leaves the latest entry as it was.
    if [[ -n $entry && $entry != "$_wakeline_before" ]]; then
        line=${entry#*:} number=${entry#"${entry%%[0-9]*}"}
        if [[ -n ${_wakeline_ignoredups-} && $line == "${_wakeline_before#*:}" ]]; then
            builtin history -d "${number%%[!0-9]*}"
        fi
        [[ -n $ended && $_wakeline_started != 0 ]] &&
            elapsed=$(((${ended//[!0-9]/} - _wakeline_started) / 1000))
        if [[ $line != ' '* && ${#line} -le 16000 && -p $_wakeline_pipe ]]; then
            (trap '' HUP; builtin printf '\036%s\037%s\037%s\037%s\037%s\000' "$ended" "$elapsed" "$code" \
                "$_wakeline_folder" "$line" 1<>"$_wakeline_pipe" &) 2>/dev/null
        fi
    fi
    _wakeline_folder=
    return "$code"
}

_wakeline_ready() {
    local code=$?
    # To bash's history a repeated command would look like a hidden one, so repeats are
    # let in here and taken out again above.
    if [[ ${HISTCONTROL-} == *ignoredups* || ${HISTCONTROL-} == *ignoreboth* ]]; then
        _wakeline_ignoredups=1
        HISTCONTROL=${HISTCONTROL//ignoreboth/ignorespace}
        HISTCONTROL=${HISTCONTROL//ignoredups/}
    fi
    _wakeline_before=$(_wakeline_latest) _wakeline_folder=$PWD _wakeline_started=0
    return "$code"
}

if [[ $- == *i* && ${PROMPT_COMMAND[*]-} != *_wakeline_finished* ]]; then
    PROMPT_COMMAND=$'_wakeline_finished\n'${PROMPT_COMMAND-}$'\n_wakeline_ready'
    # PS0 is expanded just before a command runs. This notes the time and prints nothing.
    [[ -z ${EPOCHREALTIME-} ]] ||
        PS0=${PS0-}'${_wakeline_nothing[_wakeline_started=${EPOCHREALTIME//[!0-9]/}]-}'
fi
