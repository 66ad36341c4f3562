package ecs

import "reflect"

// Bind is [ComponentOf] for the component that has T's own name, as the built-in ones do.
func (c *Component[T]) Bind(w *World) (err error) {
	*c, err = ComponentOf[T](w, reflect.TypeFor[T]().Name())
	return err
}

// Bind is [EventOf] for the event that has T's own name.
func (e *Event[T]) Bind(w *World) (err error) {
	*e, err = EventOf[T](w, reflect.TypeFor[T]().Name())
	return err
}
