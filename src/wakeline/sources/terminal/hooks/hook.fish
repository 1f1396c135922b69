# Wakeline records each command's folder, exit code and duration. A leading space opts out.
set -g _wakeline_pipe @PIPE@

function _wakeline_starting --on-event fish_preexec
    set -g _wakeline_folder $PWD
end

function _wakeline_finished --on-event fish_postexec
    set -l code $status
    set -q _wakeline_folder; and test -z "$fish_private_mode"; and test -p $_wakeline_pipe
    and test (string sub --length 1 -- "$argv[1]")x != ' x'
    and test (string length -- "$argv[1]") -le 16000
    or return 0
    # fish cannot open a pipe without waiting for its reader, but sh can. The time is read before
    # going into the background, or two quick runs of one command could get the same one.
    printf '%s\037%s\037%s\037%s' $CMD_DURATION $code $_wakeline_folder $argv[1] |
        command sh -c 'trap "" HUP; exec 3<&0; ended=$(date +%s.%N)
            printf "\036%s\037%s\000" "$ended" "$(cat <&3)" 1<>"$0" &
        ' $_wakeline_pipe >/dev/null 2>&1
end
