// Package web serves the game's page, the JavaScript client library that it is built on, and the theme that all of the host's pages share.
// The files in static are served as they are: there is no build step.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

//go:embed static
var static embed.FS

// policy lets a page load only the host's own files, talk only to the host, and turn no text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// contentTypes does not leave the choice to the system's table, which on some machines calls scripts plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
	".json": "application/json",
}

// Serve answers a request for the page, at "/", or for one of its files.
func Serve(w http.ResponseWriter, r *http.Request) { ServeFrom(static, w, r) }

// ServeFrom is [Serve] for another page, whose files are in a folder called static.
func ServeFrom(files fs.FS, w http.ResponseWriter, r *http.Request) { serve(files, policy, w, r) }

// ServeRoaming is [Serve] for a page that must follow its player to other hosts.
func ServeRoaming(w http.ResponseWriter, r *http.Request) {
	serve(static, strings.Replace(policy, "connect-src 'self'", "connect-src 'self' ws: wss:", 1), w, r)
}

func serve(files fs.FS, policy string, w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")

	name := "static" + r.URL.Path
	if r.URL.Path == "/" {
		name += "index.html"
	}
	content, err := fs.ReadFile(files, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = w.Write(content)
}
