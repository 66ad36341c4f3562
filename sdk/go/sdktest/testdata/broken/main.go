// This mod cannot be declared.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type Sign struct{ Words string }

func init() { mod.Component[Sign]("Sign") }

func main() {}
