package abi

import "github.com/modhost/modhost/schema"

// Nameplate is the name that is shown above an entity.
type Nameplate struct {
	// What it says.
	Text schema.Text[[64]byte]
}

// UIComponents says which indicators are shown with an entity.
type UIComponents struct {
	// A bar for its Health.
	HealthBar bool
	// A number for each hit.
	DamageNumbers bool
	// An icon for each effect.
	EffectIcons bool
}

// CombatText floats up from an entity, once for each value that it takes.
type CombatText struct {
	// What it says.
	Text schema.Text[[32]byte]
	// Its colour, as 0xRRGGBB.
	Color uint32
	// Raise it to show the same text again.
	Serial uint32
}

// Model is what an entity looks like. Clients get an effect's model in its place, and for a
// living entity without it, the one from SetModel.
type Model struct {
	// The model.
	Model ModelID
	// Its scale. 0 means 1.
	Scale float32
}

// PlayerSkin is a player's look.
type PlayerSkin struct {
	// The skin, in the client's own terms.
	Skin schema.Text[[64]byte]
	// Its tint, as 0xRRGGBB.
	Color uint32
}

// Item shows an entity as an item.
type Item struct {
	// The item.
	Item ItemID
	// How many.
	Count uint32
}

// Block shows an entity as a block.
type Block struct {
	// The type of block.
	Block BlockID
}

// Equipment is what an entity is seen to hold and wear.
type Equipment struct {
	// In its main hand.
	MainHand ItemID
	// In its other hand.
	OffHand ItemID
	// On its head.
	Head ItemID
	// On its chest.
	Chest ItemID
	// On its hands.
	Hands ItemID
	// On its legs.
	Legs ItemID
}

// EntityStats is one stat of a living entity. Only clients have it, once for each stat that they may see.
type EntityStats struct {
	// The stat.
	Stat StatID
	// Its value.
	Value float64 `wire:"precision=0.001"`
	// Its minimum.
	Min float64 `wire:"precision=0.001"`
	// Its maximum, which may be infinite.
	Max float64 `wire:"precision=0.001"`
}

// Transform is how an entity is turned and scaled. Where it is, is its Position.
type Transform struct {
	// Radians about the vertical, from south towards east. Clients get 256 steps to a turn.
	Yaw float32 `wire:"precision=0.02454369260617026"`
	// Radians above the horizontal.
	Pitch float32 `wire:"precision=0.02454369260617026"`
	// Radians about the direction that it faces.
	Roll float32 `wire:"precision=0.02454369260617026"`
	// Its size. 0 means 1.
	Scale float32 `wire:"precision=0.00390625"`
}

// MovementStates tells clients how to animate an entity's movement.
type MovementStates struct {
	// It stands on something.
	OnGround bool
	// It is walking.
	Walking bool
	// It is sprinting.
	Sprinting bool
	// It is crouching.
	Crouching bool
	// It is jumping.
	Jumping bool
	// It is falling.
	Falling bool
	// It is swimming.
	Swimming bool
	// It is climbing.
	Climbing bool
	// It is flying.
	Flying bool
	// It is gliding.
	Gliding bool
}

// EntityEffects is one effect on a living entity. Only clients have it, once for each effect.
type EntityEffects struct {
	// The effect.
	Effect EffectID
	// The tick on which it expires, or 0 if it is infinite.
	Expires uint64
	// The ticks that its latest application gave it.
	Duration uint64
	// Points for a shield, and hits for a guard. Only the owner is told.
	Charges float64 `wire:"precision=0.001,owner"`
	// Its stacks, from 1.
	Stacks uint32
	// The cycles that it has run. A rise is the cue to show one.
	Cycles uint32
	// A condition has failed, so it does nothing for now.
	Suspended bool
}

// Interactions names what a player can do with an entity.
type Interactions struct {
	// What the primary button does.
	Primary schema.Text[[32]byte]
	// What the secondary button does.
	Secondary schema.Text[[32]byte]
	// What the use key does.
	Use schema.Text[[32]byte]
}

// DynamicLight makes an entity glow.
type DynamicLight struct {
	// Its colour, as 0xRRGGBB.
	Color uint32
	// How far it reaches, in blocks.
	Radius float32 `wire:"precision=0.0625"`
}

// Interactable marks an entity that players can use.
type Interactable struct{}

// Intangible marks an entity that nothing collides with.
type Intangible struct{}

// Invulnerable keeps hits from hurting a living entity, as an effect that is Invulnerable does.
type Invulnerable struct{}

// RespondToHit marks an entity that clients show reacting to a hit.
type RespondToHit struct{}

// HitboxCollision is the box with which an entity collides, centred above its position.
type HitboxCollision struct {
	// Its width, in blocks.
	Width float32
	// Its height, in blocks.
	Height float32
	// Others may push into it.
	Soft bool
}

// Repulsion pushes others away from an entity.
type Repulsion struct {
	// How far it reaches, in blocks.
	Radius float32
	// The push at that distance.
	MinForce float32
	// The push at its centre.
	MaxForce float32
}

// Prediction ties an entity to the one that its owner's client made in advance. Only the owner is told.
type Prediction struct {
	// The number that the client gave it.
	Number uint64
}

// Audio is a sound that an entity makes.
type Audio struct {
	// The sound, in the client's own terms.
	Sound schema.Text[[64]byte]
	// Its volume, where 1 is as recorded.
	Volume float32 `wire:"precision=0.00390625"`
	// Raise it to play the same sound again.
	Serial uint32
	// It repeats.
	Loop bool
}

// Mounted says what an entity rides.
type Mounted struct {
	// What it rides.
	Mount Entity
	// Where it sits, from the mount's position.
	Offset Vec3 `wire:"precision=0.015625"`
}

// NewSpawn marks an entity in the update in which a client first sees it. Only clients have it.
type NewSpawn struct{}

// ActiveAnimations names the animations that an entity is playing.
type ActiveAnimations struct {
	// Its gait.
	Movement schema.Text[[32]byte]
	// What it is doing.
	Action schema.Text[[32]byte]
	// Its state, such as asleep.
	Status schema.Text[[32]byte]
	// Its expression or gesture.
	Emote schema.Text[[32]byte]
}

func presentationBuiltins() []Builtin {
	return []Builtin{
		shown[Nameplate](), shown[UIComponents](), shown[CombatText](), shown[Model](), shown[PlayerSkin](),
		shown[Item](), shown[Block](), shown[Equipment](), readOnly(shown[EntityStats]()), shown[Transform](),
		shown[MovementStates](), readOnly(shown[EntityEffects]()), shown[Interactions](), shown[DynamicLight](), shown[Interactable](),
		shown[Intangible](), shown[Invulnerable](), shown[RespondToHit](), shown[HitboxCollision](), shown[Repulsion](),
		owned[Prediction](), shown[Audio](), shown[Mounted](), readOnly(shown[NewSpawn]()), shown[ActiveAnimations](),
	}
}
