package modhost

import "embed"

// GameSources is the shipped game. It names each mod, so that one which you add to the folder is left out.
//
//go:embed mods/README.md
//go:embed mods/meadow/manifest.json mods/meadow/*.go mods/meadow/Server mods/meadow/tests/*.json
//go:embed mods/hunt/manifest.json mods/hunt/*.go mods/hunt/Server mods/hunt/tests/*.json
//go:embed mods/venom/manifest.json mods/venom/*.go mods/venom/Server mods/venom/tests/*.json
//go:embed mods/shepherd/manifest.json mods/shepherd/*.go mods/shepherd/Server mods/shepherd/tests/*.json
//go:embed mods/witchcraft/manifest.json mods/witchcraft/Server mods/witchcraft/tests/*.json
var GameSources embed.FS
