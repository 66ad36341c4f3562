package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"

	"github.com/modhost/modhost/internal/problem"
)

// Limits on one file.
const (
	MaxSize   = 4 << 20
	maxDepth  = 128
	MaxValues = 250_000
)

// ReadFile parses the file name of fsys, which problems call shown. It returns
// nil after recording an error.
func ReadFile(fsys fs.FS, name, shown string, problems *problem.List) *Node {
	data, err := ReadBytes(fsys, name, MaxSize)
	if err != nil {
		problems.Errorf(problem.Place{File: shown}, "cannot read the file: %v", err)
		return nil
	}
	return Parse(shown, data, problems)
}

// Parse returns the value in data, without comments of either sort. It returns
// nil after recording an error.
func Parse(file string, data []byte, problems *problem.List) *Node {
	at := problem.Place{File: file, Line: 1}
	if len(data) > MaxSize {
		problems.Errorf(at, "the file is larger than the limit of %d MiB", MaxSize>>20)
		return nil
	}
	text, ok := Text(file, data, problems)
	if !ok {
		return nil
	}
	if offset, err := checkLimits(text); err != nil {
		at.Line = lineAt(text, offset)
		problems.Errorf(at, "%v", err)
		return nil
	}
	value, err := hujson.Parse(text)
	if err == nil {
		b := builder{text: text, copy: string(text), at: at}
		root := &Node{}
		b.fill(root, &value, value.StartOffset)
		return root
	}
	if hujson.Extra(text).IsValid() {
		problems.Errorf(at, "the file is empty; write {} in it, at least")
		return nil
	}
	var column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &at.Line, &column) // failing that, line 1
	at.Line = min(at.Line, lineAt(text, len(text)-1))
	problems.Errorf(at, "invalid JSON: %s", explain(errors.Unwrap(err)))
	return nil
}

// explain adds the likely cause to a syntax error.
func explain(err error) string {
	message := err.Error()
	literal, badLiteral := strings.CutPrefix(message, "invalid literal: ")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the file ends too soon; a closing bracket, quote or */ is missing"
	case badLiteral && strings.HasPrefix(literal, `"`):
		literal, _, _ = strings.Cut(literal, "\n")
		return fmt.Sprintf(`cannot read the text %s; close its quotes on the same line, and write \\ for a backslash and \t for a tab`, shorten(literal))
	case badLiteral:
		return fmt.Sprintf("cannot read %s; put keys and text in double quotes, write numbers like 0.5, and true, false and null in lower case", shorten(literal))
	case strings.Contains(message, `'\''`) || strings.ContainsAny(message, "“”‘’„"):
		return message + `; use straight double quotes (")`
	case strings.Contains(message, "'`'"):
		return message + "; delete any ``` lines that were pasted in with the JSON"
	case strings.Contains(message, `'#'`):
		return message + "; comments start with //"
	case strings.Contains(message, `'\u`):
		return message + "; delete this invisible character"
	case strings.Contains(message, "expecting ','"):
		return message + "; is a comma missing before it?"
	case strings.Contains(message, "at start of object name"):
		return message + "; keys go in double quotes, and decimals take a point, not a comma"
	}
	return message
}

// checkLimits returns the offset at which text passes a limit. It runs before
// hujson, which has none, and takes hundreds of bytes for each value.
func checkLimits(text []byte) (int, error) {
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			if depth++; depth > maxDepth {
				return i, fmt.Errorf("lists and objects are nested deeper than the limit of %d levels", maxDepth)
			}
			fallthrough
		case ',':
			if values++; values > MaxValues {
				return i, fmt.Errorf("the file has more than the limit of %d values; split it up", MaxValues)
			}
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLength(text[i:]) - 1
		}
	}
	return 0, nil
}

// commentLength returns the length of the comment that text starts with, or 1.
func commentLength(text []byte) int {
	end := "\n"
	if bytes.HasPrefix(text, []byte("/*")) {
		end = "*/"
	} else if !bytes.HasPrefix(text, []byte("//")) {
		return 1
	}
	_, after, _ := bytes.Cut(text[2:], []byte(end))
	return len(text) - len(after)
}

// builder turns hujson's tree into nodes in file order, counting lines as it goes.
type builder struct {
	text   []byte
	copy   string // of text; the nodes' strings are slices of it
	at     problem.Place
	offset int
}

func (b *builder) fill(n *Node, v *hujson.Value, start int) {
	b.at.Line += bytes.Count(b.text[b.offset:start], []byte("\n"))
	b.offset = start
	n.Place = b.at
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Children = Object, make([]*Node, 0, len(value.Members))
		nodes := make([]Node, len(value.Members))
		for i := range value.Members {
			member := &value.Members[i]
			if nodes[i].Key = b.unquote(&member.Name); !strings.HasPrefix(nodes[i].Key, "$") {
				b.fill(&nodes[i], &member.Value, member.Name.StartOffset)
				n.Children = append(n.Children, &nodes[i])
			}
		}
	case *hujson.Array:
		n.Kind, n.Children = Array, make([]*Node, len(value.Elements))
		nodes := make([]Node, len(value.Elements))
		for i := range value.Elements {
			b.fill(&nodes[i], &value.Elements[i], value.Elements[i].StartOffset)
			n.Children[i] = &nodes[i]
		}
	case hujson.Literal:
		n.Text = b.copy[v.StartOffset:v.EndOffset]
		switch value.Kind() {
		case '"':
			n.Kind, n.Text = String, b.unquote(v)
		case '0':
			n.Kind = Number
		case 't', 'f':
			n.Kind = Bool
		}
	}
}

// unquote composes accents, so that two names that look the same are the same.
func (b *builder) unquote(v *hujson.Value) string {
	text := b.copy[v.StartOffset+1 : v.EndOffset-1]
	if strings.Contains(text, `\`) {
		text = v.Value.(hujson.Literal).String()
	}
	return norm.NFC.String(text)
}
