# shellcheck shell=bash
# Completion for poolbench. Commands, options and names come from the program, so they never go stale.

_poolbench() {
    local program=${1/#\~/$HOME} word=$2 names
    # Bash splits words at "=" and ":", so the option that is being given is read from the line.
    local in_list=' --(pools|workloads|suite|engines)(=| +)([^ ]*,)?[^ ,:]*$'
    if ((COMP_CWORD == 1)); then
        names="$("$program" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p') --help --version"
    elif [[ ${COMP_LINE:0:COMP_POINT} =~ $in_list ]]; then
        case ${BASH_REMATCH[1]} in
        engines) names="stress tsan explore" ;;
        *) names=$("$program" list --names "${BASH_REMATCH[1]}") ;;
        esac
    elif [[ $word == -* ]]; then
        names=$("$program" "${COMP_WORDS[1]}" --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    fi 2>/dev/null
    # Only the last item of a comma-separated list is completed.
    local last=${word##*,}
    mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "${names:-}" -- "$last")
}
complete -o default -F _poolbench poolbench
