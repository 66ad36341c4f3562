# Where modhost has no word to offer, bash offers paths.
complete -o bashdefault -o default -C 'modhost __complete' modhost
