package scenario

import "github.com/modhost/modhost/internal/problem"

type reload struct {
	Reload bool `doc:"Loads the mods again into the running world."`
}

func (r *reload) do(s *stage) {
	if !r.Reload {
		return
	}
	var problems problem.List
	err := s.Reload(func(betweenTicks func()) { betweenTicks() }, &problems)
	if err == nil && problems.Failed() {
		err = problems.Err()
	}
	if err != nil {
		s.fail(s.at(), "the mods do not reload: "+err.Error())
		return
	}
	s.enter(s.Game)
}
