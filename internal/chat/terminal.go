package chat

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/players"
)

const (
	// maxCommandBytes bounds a line of the terminal's.
	maxCommandBytes = 4096
	// maxAnswer bounds the lines that one command is answered with.
	maxAnswer = 10_000
	// Lines that answer no command go to the log, which takes them as it does a mod's own.
	loggedPerSecond, loggedBurst = 50, 500
)

// terminal is the reader who is no player.
type terminal struct {
	// answer is nil unless a command of the terminal's is running.
	answer *[]abi.ChatMessage
	logged *rate.Limiter
}

// Command runs a line for the terminal, which has every permission and needs no slash. It returns
// the replies that come at once. The error says why the host refused it.
func (s *Service) Command(line string) (replies []string, err error) {
	if len(line) > maxCommandBytes {
		return nil, fmt.Errorf("a command has at most %d bytes", maxCommandBytes)
	}
	s.settle()
	var answer []abi.ChatMessage
	s.answer = &answer
	s.run(players.Player{}, strings.TrimPrefix(clean(line), "/"))
	s.settle()
	s.answer = nil
	s.roster.FinishDepartures() // a save knows only those who are online and those who are not
	for _, m := range answer {
		if m.Kind == abi.ChatKindRefusal {
			err = errors.Join(err, errors.New(m.Text.String()))
		} else {
			replies = append(replies, m.Text.String())
		}
	}
	return replies, err
}

func (s *Service) print(m abi.ChatMessage) {
	if s.logged == nil {
		s.logged = rate.NewLimiter(loggedPerSecond, loggedBurst)
	}
	if s.answer != nil && len(*s.answer) < maxAnswer {
		*s.answer = append(*s.answer, m)
	} else if s.logged.AllowN(s.worldTime(), 1) {
		s.logger.Info("chat", "text", m.Text.String())
	}
}
