//go:build !unix

package sandbox

import "io/fs"

// private trusts the folder's access list, which a file mode does not show.
func private(fs.FileInfo) bool { return true }
