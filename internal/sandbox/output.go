package sandbox

import (
	"bytes"
	"strings"
	"unicode"
)

const (
	maxLineBytes = 2048
	keptLines    = 64 // enough for a Go panic and its traceback

	outputByteFuel = 4
	outputLineFuel = 2000
)

// output gathers a guest's stdout and stderr into lines.
type output struct {
	line   []byte
	cut    bool     // whether line has lost its end
	recent []string // of this call
}

func (o *output) write(in *Instance, text []byte) error {
	if err := in.Charge(int64(len(text)) * outputByteFuel); err != nil {
		return err
	}
	for len(text) > 0 {
		part, rest, complete := bytes.Cut(text, []byte{'\n'})
		fits := min(len(part), maxLineBytes-len(o.line))
		o.line, o.cut = append(o.line, part[:fits]...), o.cut || fits < len(part)
		if text = rest; complete {
			if err := in.Charge(outputLineFuel); err != nil {
				return err
			}
			o.emit(in.host)
		}
	}
	return nil
}

func (o *output) emit(host Host) {
	line := printable(strings.TrimSuffix(string(o.line), "\r"))
	if o.cut {
		line += "…"
	}
	o.line, o.cut = o.line[:0], false
	if len(o.recent) == keptLines {
		o.recent = append(o.recent[:0], o.recent[1:]...)
	}
	o.recent = append(o.recent, line)
	host.Log(line)
}

// finish ends a call's output and returns its last lines, valid until the next write.
func (o *output) finish(host Host) []string {
	if len(o.line) > 0 {
		o.emit(host)
	}
	recent := o.recent
	o.recent = o.recent[:0]
	return recent
}

// printable keeps a guest's text from steering a terminal or forging a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
