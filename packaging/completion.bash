# shellcheck shell=bash
# Completion for poolbench. Options and names come from the program, so they never go stale.

_poolbench() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} names
    if ((COMP_CWORD == 1)); then
        names="list run verify compare report advise new mutate --help --version"
    elif [[ $before == --pools || $before == --workloads || $before == --suite ]]; then
        names=$("$1" list --names "${before#--}" 2>/dev/null)
    elif [[ $before == --engines ]]; then
        names="stress tsan explore"
    elif [[ $word == -* ]]; then
        names=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)
    else
        return
    fi
    # Only the last item of a comma-separated list is completed.
    local last=${word##*,}
    mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$names" -- "$last")
}
complete -o default -F _poolbench poolbench
