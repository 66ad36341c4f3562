# Where modhost has no word to offer, fish offers paths.
function __modhost_words
    set -l flag (string match -r -- '^--[^=]*=' (commandline -ct); or echo '')
    set -l found (COMP_LINE=(commandline -cp | string collect) COMP_POINT=-1 modhost __complete)
    string join \n -- $flag$found
    set -q found[1]
end
complete -c modhost -n '__modhost_words >/dev/null' -f -a '(__modhost_words)'
