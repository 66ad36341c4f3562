package pack

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

const (
	languagesFolder = "Server/Languages"
	// DefaultLocale is the one that every other falls back on.
	DefaultLocale = "en-US"
)

// Languages holds the messages of every mod. Locales and keys match in any letter case.
type Languages struct {
	messages map[string]map[string]string
	locales  []string // sorted
	// authors holds the mod that wrote each message, by its locale and key.
	authors map[[2]string]*Mod
	// keys holds those of every locale, in lower case.
	keys map[schema.Asset]string
}

func localeKey(locale string) string { return strings.ToLower(strings.ReplaceAll(locale, "_", "-")) }

func languageOf(locale string) string {
	language, _, _ := strings.Cut(locale, "-")
	return language
}

// Lookup returns the message for key as written. It tries the locale, then the
// other locales of its language, then [DefaultLocale].
func (l *Languages) Lookup(locale, key string) (string, bool) {
	locale, key = localeKey(locale), strings.ToLower(key)
	if message, ok := l.messages[locale][key]; ok {
		return message, true
	}
	fallback := localeKey(DefaultLocale)
	message, ok := l.messages[fallback][key]
	if ok && languageOf(locale) == languageOf(fallback) {
		return message, true
	}
	for _, other := range l.locales {
		if near, ok := l.messages[other][key]; ok && languageOf(other) == languageOf(locale) {
			return near, true
		}
	}
	return message, ok
}

// Each visits the messages of all locales, in no order.
func (l *Languages) Each(visit func(key, message string, author *Mod)) {
	for at, author := range l.authors {
		visit(at[1], l.messages[at[0]][at[1]], author)
	}
}

var parameter = regexp.MustCompile(`\{[^{}]*\}`)

// Translate returns the message for key with its {parameters} filled in, or the
// key itself if there is none. A parameter that is not given stays as written.
func (l *Languages) Translate(locale, key string, params map[string]string) string {
	message, ok := l.Lookup(locale, key)
	if !ok {
		return key
	}
	return Fill(message, func(name string) (string, bool) {
		value, ok := params[name]
		return value, ok
	})
}

// Fill replaces a message's {parameters} with the values that are found, which it takes as plain text.
func Fill(message string, find func(name string) (string, bool)) string {
	return parameter.ReplaceAllStringFunc(message, func(written string) string {
		if value, ok := find(strings.TrimSpace(written[1 : len(written)-1])); ok {
			return value
		}
		return written
	})
}

// DeathMessage translates a death's message, with its reason as {damageSource}.
// A reason that has no translation is shown by the last part of its key.
func (l *Languages) DeathMessage(locale, message, reason string) string {
	source, ok := l.Lookup(locale, reason)
	if !ok {
		source = reason[strings.LastIndex(reason, ".")+1:]
	}
	return l.Translate(locale, message, map[string]string{"damageSource": source})
}

func readLanguages(mods []*Mod, problems *problem.List) *Languages {
	l := &Languages{messages: map[string]map[string]string{}, authors: map[[2]string]*Mod{}, keys: map[schema.Asset]string{}}
	for _, m := range mods {
		for _, name := range m.files(languagesFolder, ".lang", problems) {
			l.read(m, name, problems)
		}
	}
	for _, key := range l.Keys() {
		l.keys[schema.AssetOf(key)] = key
	}
	l.locales = slices.Sorted(maps.Keys(l.messages))
	return l
}

func (l *Languages) read(m *Mod, name string, problems *problem.List) {
	at := problem.Place{File: m.Path(name)}
	locale, file, inLocale := strings.Cut(strings.ToLower(name[len(languagesFolder+"/"):len(name)-len(".lang")]), "/")
	if !inLocale {
		problems.Warnf(at, "not loaded, since it is in no locale's folder; move it to one such as %s/%s", languagesFolder, DefaultLocale)
		return
	}
	data, err := jsonc.ReadBytes(m.FS, name, jsonc.MaxSize)
	if err != nil {
		problems.Errorf(at, "cannot read the file: %v", err)
		return
	}
	text, _ := jsonc.Text(at.File, data, problems)
	if locale = localeKey(locale); l.messages[locale] == nil {
		l.messages[locale] = map[string]string{}
	}
	short, long := path.Base(file)+".", strings.ReplaceAll(file, "/", ".")+"."
	for _, e := range parseLanguage(at, string(text), problems) {
		// Packs also refer to a message by its file's whole path, and write that prefix out in the file.
		for _, key := range [...]string{short + e.key, long + strings.TrimPrefix(e.key, long)} {
			l.messages[locale][key], l.authors[[2]string{locale, key}] = e.message, m
		}
	}
}

type languageEntry struct{ key, message string }

var unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t")

func parseLanguage(at problem.Place, text string, problems *problem.List) (entries []languageEntry) {
	seen := map[string]string{}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		at.Line = i + 1
		line := strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' {
			continue
		}
		var joined strings.Builder
		for ; continues(line) && i+1 < len(lines); line = strings.TrimSpace(lines[i]) {
			joined.WriteString(line[:len(line)-1])
			i++
		}
		key, message, ok := strings.Cut(joined.String()+line, "=")
		key, message = strings.TrimSpace(key), unescaper.Replace(strings.TrimSpace(message))
		if !ok || key == "" {
			problems.Warnf(at, `this line is not "key = value", and is ignored; start a comment with #, and end a line that goes on with \`)
			continue
		}
		lower := strings.ToLower(key)
		if earlier, twice := seen[lower]; twice && earlier != message {
			problems.Warnf(at, "duplicate key %q: this message replaces the earlier one", key)
		}
		seen[lower], entries = message, append(entries, languageEntry{lower, message})
	}
	return entries
}

// continues reports whether line ends in a backslash that is not itself escaped.
func continues(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }
