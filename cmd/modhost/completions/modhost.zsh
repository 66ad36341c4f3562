#compdef modhost
# Where modhost has no word to offer, zsh offers paths.
_modhost() {
	local -a found
	found=(${(f)"$(COMP_LINE="${words[1,CURRENT-1]} $PREFIX" COMP_POINT=-1 modhost __complete)"})
	compset -P '--*='
	compadd -a found || _files
}
# This file is either sourced, or loaded from fpath as the function's body.
if [[ $funcstack[1] == _modhost ]]; then _modhost; else compdef _modhost modhost; fi
