// Code generated from package abi by "go generate ./abi". DO NOT EDIT.

package mod

// Query1 is a batch of the entities that match A; see [Query].
type Query1[A Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query1[A]) Columns() A {
	return columnAt[A](q.tick, 0)
}

func (Query1[A]) accesses() []access {
	return []access{accessOf[A]()}
}

// Query2 is a batch of the entities that match A and B; see [Query].
type Query2[A, B Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query2[A, B]) Columns() (A, B) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1)
}

func (Query2[A, B]) accesses() []access {
	return []access{accessOf[A](), accessOf[B]()}
}

// Query3 is a batch of the entities that match A and B and C; see [Query].
type Query3[A, B, C Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query3[A, B, C]) Columns() (A, B, C) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2)
}

func (Query3[A, B, C]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C]()}
}

// Query4 is a batch of the entities that match A and B and C and D; see [Query].
type Query4[A, B, C, D Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query4[A, B, C, D]) Columns() (A, B, C, D) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2), columnAt[D](q.tick, 3)
}

func (Query4[A, B, C, D]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C](), accessOf[D]()}
}

// Query5 is a batch of the entities that match A and B and C and D and E; see [Query].
type Query5[A, B, C, D, E Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query5[A, B, C, D, E]) Columns() (A, B, C, D, E) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2), columnAt[D](q.tick, 3), columnAt[E](q.tick, 4)
}

func (Query5[A, B, C, D, E]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C](), accessOf[D](), accessOf[E]()}
}

// Query6 is a batch of the entities that match A and B and C and D and E and F; see [Query].
type Query6[A, B, C, D, E, F Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query6[A, B, C, D, E, F]) Columns() (A, B, C, D, E, F) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2), columnAt[D](q.tick, 3), columnAt[E](q.tick, 4), columnAt[F](q.tick, 5)
}

func (Query6[A, B, C, D, E, F]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C](), accessOf[D](), accessOf[E](), accessOf[F]()}
}

// Query7 is a batch of the entities that match A and B and C and D and E and F and G; see [Query].
type Query7[A, B, C, D, E, F, G Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query7[A, B, C, D, E, F, G]) Columns() (A, B, C, D, E, F, G) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2), columnAt[D](q.tick, 3), columnAt[E](q.tick, 4), columnAt[F](q.tick, 5), columnAt[G](q.tick, 6)
}

func (Query7[A, B, C, D, E, F, G]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C](), accessOf[D](), accessOf[E](), accessOf[F](), accessOf[G]()}
}

// Query8 is a batch of the entities that match A and B and C and D and E and F and G and H; see [Query].
type Query8[A, B, C, D, E, F, G, H Column] struct{ batch }

// Columns returns the batch's components, one a row.
func (q Query8[A, B, C, D, E, F, G, H]) Columns() (A, B, C, D, E, F, G, H) {
	return columnAt[A](q.tick, 0), columnAt[B](q.tick, 1), columnAt[C](q.tick, 2), columnAt[D](q.tick, 3), columnAt[E](q.tick, 4), columnAt[F](q.tick, 5), columnAt[G](q.tick, 6), columnAt[H](q.tick, 7)
}

func (Query8[A, B, C, D, E, F, G, H]) accesses() []access {
	return []access{accessOf[A](), accessOf[B](), accessOf[C](), accessOf[D](), accessOf[E](), accessOf[F](), accessOf[G](), accessOf[H]()}
}
