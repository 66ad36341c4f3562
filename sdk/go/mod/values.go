package mod

import (
	"fmt"

	"github.com/modhost/modhost/schema"
)

// Entity is a handle. One to a removed entity never reaches another.
type Entity = schema.Entity

// Nobody is the zero Entity. As the target of an event, it means the world.
const Nobody = schema.Nobody

// Asset refers to an asset of any kind. Zero is none.
type Asset = schema.Asset

// Text is a bounded string, such as Text[[32]byte]. Capacities are the powers of two from 8 to 256.
type Text[B schema.TextBytes] = schema.Text[B]

// TextOf returns as many whole characters of s as fit.
func TextOf[B schema.TextBytes](s string) Text[B] { return schema.TextOf[B](s) }

// Given returns an [Optional] that holds value.
func Given(value float64) Optional { return Optional{Value: value, Given: true} }

// Gained reports whether the component came, rather than went.
func (r Reason) Gained() bool { return r == ReasonSpawn || r == ReasonLoad || r == ReasonAttach }

// Logf writes a line to the mod's log, formatted as by [fmt.Printf].
func Logf(format string, args ...any) { fmt.Println(fmt.Sprintf(format, args...)) }

// misuse stops the mod. The host reports the message as a load error or a fault.
func misuse(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
