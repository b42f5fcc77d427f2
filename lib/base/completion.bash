# One completion for every tool: it asks the tool for its options, and leaves the rest to file names.
_scaleutils() {
	COMPREPLY=()
	[[ $2 == -* ]] || return 0
	mapfile -t COMPREPLY < <(compgen -W "$("$1" --describe words)" -- "$2")
}
complete -o default -F _scaleutils "${BASH_SOURCE[0]##*/}"
