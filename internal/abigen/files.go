package abigen

import (
	"bytes"
	"fmt"
)

// emitters holds what writes each generated file, by its path in the checkout.
// Each emitter's own file adds it.
var emitters = map[string]func(*model) ([]byte, error){}

// Files returns the content that each generated file should have, by its path
// from root, the top of the checkout.
func Files(root string) (map[string][]byte, error) {
	m, err := load(root)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for path, emit := range emitters {
		if files[path], err = emit(m); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// file is what each emitter builds on: the model, and the text so far.
type file struct {
	*model
	bytes.Buffer
}

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }
