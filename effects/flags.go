package effects

// FlagsOf returns the flags that are set, given in the order of their constants.
func FlagsOf(set ...bool) (flags Flags) {
	for i, is := range set {
		if is {
			flags |= 1 << i
		}
	}
	return flags
}
