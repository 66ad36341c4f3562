# Where modhost has no word to offer, bash offers paths.
_modhost() {
	# Only bash knows whether COMP_POINT counts bytes or characters.
	COMPREPLY=($(COMP_LINE=${COMP_LINE:0:COMP_POINT} COMP_POINT=-1 modhost __complete))
}
complete -o bashdefault -o default -F _modhost modhost
