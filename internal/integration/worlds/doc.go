// Package worlds tests transfers between worlds, in one process and across many. Its tests import NATS, so no embedder may import it.
package worlds
