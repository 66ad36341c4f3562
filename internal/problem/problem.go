// Package problem collects what is wrong with users' files, each with its place.
package problem

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/modhost/modhost/internal/suggest"
)

const (
	// MaxPerFile is how many errors, and how many warnings, one file may have listed.
	MaxPerFile = 200
	maxMessage = 1000
	// hintBudget bounds the letters that one List compares in search of suggestions.
	hintBudget = 100_000_000
)

// Problem is one fault in a file. Line counts from 1; 0 means the whole file.
type Problem struct {
	File    string
	Line    int
	Message string
}

// String spells the problem on one line, as "file:line: message".
func (p Problem) String() string {
	if p.Line == 0 {
		return Printable(p.File + ": " + p.Message)
	}
	return Printable(fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message))
}

// Printable escapes control characters, so that a file cannot forge lines or steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Place is a line of a file, with the file named as the user would type it.
type Place struct {
	File string
	Line int
}

// List gathers problems and drops repeats. The zero List is empty and ready.
// It is not safe for concurrent use.
type List struct {
	errors, warnings set
	hintWork         int
}

type set struct {
	all     map[Problem]struct{}
	perFile map[string]int
}

func (s *set) add(p Problem) {
	if s.all == nil {
		s.all, s.perFile = map[Problem]struct{}{}, map[string]int{}
	}
	if len(p.Message) > maxMessage {
		p.Message = strings.ToValidUTF8(p.Message[:maxMessage/2]+"…"+p.Message[len(p.Message)-maxMessage/4:], "")
	}
	if _, seen := s.all[p]; seen {
		return
	}
	if s.perFile[p.File]++; s.perFile[p.File] > MaxPerFile {
		p = Problem{File: p.File, Message: fmt.Sprintf("only the first %d problems of this file are listed", MaxPerFile)}
	}
	s.all[p] = struct{}{}
}

func (s *set) sorted() []Problem {
	list := make([]Problem, 0, len(s.all))
	for p := range s.all {
		list = append(list, p)
	}
	slices.SortFunc(list, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return list
}

// Errorf records a problem that stops the file from being used.
func (l *List) Errorf(at Place, format string, args ...any) {
	l.errors.add(Problem{at.File, at.Line, fmt.Sprintf(format, args...)})
}

// Warnf records a problem that does not.
func (l *List) Warnf(at Place, format string, args ...any) {
	l.warnings.add(Problem{at.File, at.Line, fmt.Sprintf(format, args...)})
}

// Merge records all the problems of other.
func (l *List) Merge(other *List) {
	if len(other.errors.all)+len(other.warnings.all) == 0 {
		return
	}
	for _, p := range other.Errors() {
		l.errors.add(p)
	}
	for _, p := range other.Warnings() {
		l.warnings.add(p)
	}
}

// Errors returns the errors by file and line. The result is never nil.
func (l *List) Errors() []Problem { return l.errors.sorted() }

// Warnings returns the warnings by file and line. The result is never nil.
func (l *List) Warnings() []Problem { return l.warnings.sorted() }

// Failed reports whether there is any error.
func (l *List) Failed() bool { return len(l.errors.all) > 0 }

// Err returns the errors as an [Error], or nil if there are none.
func (l *List) Err() error {
	if !l.Failed() {
		return nil
	}
	return Error(l.Errors())
}

// Hint is [suggest.Hint] on a budget. Each search reads every known name, so
// after some thousands of them the rest of the problems go without a suggestion.
func (l *List) Hint(name string, known iter.Seq[string]) string {
	if l.hintWork > hintBudget || len(name) > maxMessage {
		return ""
	}
	return suggest.Hint(name, func(yield func(string) bool) {
		for candidate := range known {
			l.hintWork += (len(name) + 4) * (len(candidate) + 4)
			if !yield(candidate) {
				return
			}
		}
	})
}

// Error is a list of problems as one error, a line each.
type Error []Problem

func (e Error) Error() string {
	lines := make([]string, len(e))
	for i, p := range e {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
