package meter

// tune returns the function's code in a form that engines run faster. It does
// not let that become a way around the limits on compiling.
func (b *body) tune(f *function) []instr {
	code := unroll(straighten(b.code))
	if len(code) != len(b.code) {
		cost, total := b.compileCost(f, b.shapeOf(f, code)), b.tuned
		total.remove(f.cost)
		if cost <= maxTunedCost && total.add(cost, nil) == nil {
			b.tuned = total
		} else {
			code = b.code
		}
	}
	b.tracer.shareBases(code, b.scratch+1)
	return code
}
