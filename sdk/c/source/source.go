// Package source holds the hand-written parts of the C SDK. `go generate ./abi`
// splices them, and what it derives from package abi, into sdk/c/modhost.h.
package source

import (
	"embed"
	"strings"
)

// Parts are not headers on their own: each relies on those spliced before it.
//
//go:embed *.h
var Parts embed.FS

// MaxItems is how many fields and options one definition may list.
const MaxItems = 128

// Reserved are the lower-case words that generated code cannot use as names: the keywords
// of C and C++, macros of their libraries and compilers, and the types that fields have.
var Reserved = strings.Fields(`alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
	co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default delete do
	double dynamic_cast else enum errno explicit export extern false float for friend goto if imaginary inline int int8_t int16_t int32_t
	int64_t linux long math_errhandling mutable namespace new noexcept noreturn not not_eq nullptr operator or or_eq private protected public
	register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast stderr stdin stdout struct switch
	template this thread_local throw true try typedef typeid typename typeof typeof_unqual uint8_t uint16_t uint32_t uint64_t union unix
	unsigned using virtual void volatile wchar_t while xor xor_eq`)
