package problem

import "errors"

// Of lists what an error has to tell: the problems of an [Error], or else one that is in no file. The result is never nil.
func Of(err error) []Problem {
	if list, ok := errors.AsType[Error](err); ok {
		return list
	}
	if err == nil {
		return []Problem{}
	}
	return []Problem{{Message: err.Error()}}
}
