package command

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/suggest"
)

// Mistake says what is wrong with a line, for its author's language.
type Mistake struct {
	// Phrase is a key of chat.lang, and the other texts are its parameters.
	Phrase                   string
	Word, Argument, Min, Max string
	// Suggestion is what they may have meant, and Usage holds the commands that they were after. Either may be empty.
	Suggestion string
	Usage      []*Command
}

// Caller is whoever typed a line.
type Caller struct {
	// May reports whether they may run a command. They are told nothing about the others.
	May func(*Command) bool
	Names
}

// Parse reads a line without its slash, and returns the command with its event's value, or a mistake.
func (t *Table) Parse(text string, caller Caller) (*Command, []byte, *Mistake) {
	in := line(text)
	cmd, mistake := t.find(&in, caller.May)
	if mistake != nil {
		return nil, nil, mistake
	}
	usage := cmd.Runnable(caller.May)
	var row []byte
	if len(usage) == 0 || usage[0] != cmd {
		mistake = &Mistake{Phrase: "incomplete"}
	} else if row, mistake = cmd.read(in, caller.Names); mistake == nil {
		return cmd, row, nil
	}
	if word, _, _ := in.next(); word != "" && len(cmd.Subcommands) > 0 {
		mistake.Suggestion = cmp.Or(mistake.Suggestion, suggest.Nearest(word, namesOf(cmd.Subcommands, caller.May)))
	}
	mistake.Usage = usage
	return nil, nil, mistake
}

// Find returns the command that some words name.
func (t *Table) Find(words string, may func(*Command) bool) (*Command, *Mistake) {
	return t.find(new(line(words)), may)
}

// find takes the name of a command from a line, and those of its subcommands.
func (t *Table) find(in *line, may func(*Command) bool) (*Command, *Mistake) {
	name, _, _ := in.next()
	cmd := t.byName[strings.ToLower(name)].Command
	if cmd == nil {
		mistake := &Mistake{Phrase: "unknown", Word: name}
		if near := suggest.Nearest(name, namesOf(t.All, may)); near != "" && name != "" {
			mistake.Suggestion = "/" + t.byName[near].Path
		}
		return nil, mistake
	}
	for {
		rest := *in
		word, quoted, _ := rest.next()
		i := slices.IndexFunc(cmd.Subcommands, func(sub *Command) bool { return slices.Contains(sub.names, strings.ToLower(word)) })
		if i < 0 || quoted {
			break
		}
		cmd, *in = cmd.Subcommands[i], rest
	}
	if len(cmd.Runnable(may)) == 0 {
		return nil, &Mistake{Phrase: "forbidden", Word: cmd.Path}
	}
	return cmd, nil
}

func namesOf(commands []*Command, may func(*Command) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, c := range commands {
			if len(c.Runnable(may)) > 0 && !yield(c.Path[strings.LastIndex(c.Path, " ")+1:]) {
				return
			}
		}
	}
}

func (c *Command) read(in line, names Names) ([]byte, *Mistake) {
	row := slices.Clone(c.start)
	for _, a := range c.arguments {
		var word string
		var closed bool
		switch {
		case in.rest() == "" && a.optional && !a.joined:
			return row, nil
		case in.rest() == "":
			return nil, &Mistake{Phrase: "missing", Argument: a.label}
		case a.rest:
			word, in = in.rest(), ""
		default:
			if word, _, closed = in.next(); !closed {
				return nil, &Mistake{Phrase: "quote"}
			}
		}
		if mistake := a.fill(a.In(row), word, names); mistake != nil {
			mistake.Word, mistake.Argument = word, a.label
			return nil, mistake
		}
	}
	if in.rest() != "" {
		return nil, &Mistake{Phrase: "extra", Word: in.rest()}
	}
	return row, nil
}

// line is what has yet to be read.
type line string

func (l line) rest() string { return strings.Trim(string(l), " ") }

// next takes a word, or words in double quotes, in which a backslash makes the next character plain.
func (l *line) next() (word string, quoted, closed bool) {
	text, quoted := strings.CutPrefix(l.rest(), `"`)
	if !quoted {
		word, text, _ = strings.Cut(text, " ")
		*l = line(text)
		return word, false, true
	}
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			*l = line(text[i+1:])
			return string(plain), true, true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		plain = append(plain, text[i])
	}
	*l = ""
	return string(plain), true, false
}
