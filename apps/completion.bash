# shellcheck shell=bash
# Bash completion for csidh_mt and bsidh_mt. It asks the program, so it knows what that version does.

# The values that an option takes, given its line of the help.
_isomt_values() {
    local program=$1 line=$2
    case $line in
    *--params\ *)
        "$program" params | sed -nE 's/^([a-z0-9-]+): .*/\1/p; s/^ +([a-z0-9-]+) means .*/\1/p'
        ;;
    *--keyspace\ *) "$program" params | sed -nE 's/^  ([a-z0-9-]+) +[a-z-]+ +[0-9.]+$/\1/p' ;;
    *--name\ *) ;;
    *\ NAME\ * | *\ HOW\ * | *\ SIDE\ * | *\ STYLE\ * | *\ FORMAT\ * | *\ KIND\ *)
        sed -E 's/\(the default\)|CPUs:.*//g; s/,| or / /g' <<<"${line:29}"
        ;;
    esac
}

_isomt() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 words i
    local command=() overview help commands
    overview=$("$program" --help 2>/dev/null) || return
    commands=$(sed -nE 's/^  ([a-z][a-z-]*( [a-z]+)?)( .*)?$/\1/p' <<<"$overview")
    for ((i = 1; i < COMP_CWORD; i++)); do
        if grep -qxF -- "${command[*]:+${command[*]} }${COMP_WORDS[i]}" <<<"$commands"; then
            command+=("${COMP_WORDS[i]}")
        fi
    done
    # An option's further lines are joined to its first.
    help=$("$program" "${command[@]}" --help | sed -zE 's/\n {29}/ /g' | grep -E '^ {2,6}-')

    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]} # bash splits --option=value
    local line=''
    [[ $previous =~ ^-[a-z-]+$ ]] && line=$(grep -E -- "^ +((-., )?$previous|$previous, --[a-z-]+) [A-Z]" <<<"$help")
    if [[ -n $line ]]; then
        words=$(_isomt_values "$program" "$line")
    elif [[ $current == -* ]]; then
        words=$(sed -E 's/^ +(-., )?(--[a-z-]+).*/\2/' <<<"$help")
    elif ((${#command[@]} == 0)); then
        words=$(cut -d ' ' -f 1 <<<"$commands")
    else
        words=$(sed -n "s/^${command[*]} //p" <<<"$commands")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | sort -u)
}

# Where nothing matches, bash completes file names.
complete -o default -F _isomt csidh_mt bsidh_mt
