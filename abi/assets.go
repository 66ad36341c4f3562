package abi

import "github.com/modhost/modhost/schema"

// ReadAsset reads each asset of a kind that a mod declared.
type ReadAsset struct {
	// The kind of asset.
	Type uint32
}

// AssetName gives the id of each asset, in UTF-8.
type AssetName struct{}

// AssetsWithTag lists the assets of one kind that have a tag, in order of id.
type AssetsWithTag struct {
	// The tag, or none for every asset.
	Tag TagID
	// The kind of asset, such as "Effect".
	Kind schema.Text[[128]byte]
}

// AssetsMatching lists the assets of one kind that match a tag pattern, in order of id.
type AssetsMatching struct {
	// The pattern.
	Pattern PatternID
	// The kind of asset, such as "Item".
	Kind schema.Text[[128]byte]
}

// AssetHasTag tells whether each asset of one kind has a tag.
type AssetHasTag struct {
	// The tag.
	Tag TagID
	// The kind of asset, such as "Item".
	Kind schema.Text[[128]byte]
}

// InGroup tells whether each NPC role is in a group.
type InGroup struct {
	// The group.
	Group GroupID
	// The role of whoever asks, which $self matches.
	Asker Asset
	// Ask on behalf of players, whom $player matches.
	Player bool
}
