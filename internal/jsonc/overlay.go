package jsonc

// Rules say how [Overlay] merges objects.
type Rules struct {
	// Key returns the form in which keys are compared.
	Key func(string) string
	// Whole reports whether the object that these keys lead to replaces the parent's, and does not merge.
	Whole func(path []string) bool
}

// Overlay returns child laid over parent. Objects merge key by key, a null
// removes its key, and anything else replaces the parent's value.
func Overlay(parent, child *Node, rules Rules) *Node { return rules.overlay(parent, child, nil) }

func (r Rules) overlay(parent, child *Node, path []string) *Node {
	if parent == nil || parent.Kind != Object || child.Kind != Object || len(path) > 0 && r.Whole(path) {
		return child
	}
	own := make(map[string]*Node, len(child.Children)) // the child's keys, each with the parent's value
	for _, member := range child.Children {
		own[r.Key(member.Key)] = nil
	}
	merged := *child
	merged.Children = make([]*Node, 0, len(parent.Children)+len(child.Children))
	for _, member := range parent.Children {
		key := r.Key(member.Key)
		if _, replaced := own[key]; replaced {
			own[key] = member
		} else {
			merged.Children = append(merged.Children, member)
		}
	}
	done := make(map[string]*Node, len(child.Children))
	for _, member := range child.Children {
		key := r.Key(member.Key)
		switch first, repeated := done[key]; {
		case repeated && !sameValue(first, member):
			merged.Children = append(merged.Children, member) // for the decoder to report
		case !repeated:
			done[key] = member
			if member.Kind != Null {
				merged.Children = append(merged.Children, r.overlay(own[key], member, append(path, member.Key)))
			}
		}
	}
	return &merged
}
