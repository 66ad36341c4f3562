package tags

import (
	"fmt"
	"strings"
)

// Problem is a mistake in a definition.
type Problem struct {
	Kind Kind
	ID   string
	// Path leads to the value at fault: object keys, and list positions in
	// decimal. It is empty for the asset as a whole.
	Path    []string
	Message string
	// Warning is set if the asset can be used as it is.
	Warning bool
}

func (p Problem) String() string {
	where := fmt.Sprintf("%s %q", p.Kind, p.ID)
	if len(p.Path) > 0 {
		where += ", " + strings.Join(p.Path, ".")
	}
	if p.Warning {
		where += ": warning"
	}
	return where + ": " + p.Message
}
