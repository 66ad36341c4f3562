package modbuild

import (
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// Find is [pack.List].
func Find(dir string, problems *problem.List) ([]*pack.Mod, error) { return pack.List(dir, problems) }
