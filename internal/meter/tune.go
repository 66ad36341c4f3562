package meter

// tune returns the function's code in a form that engines run faster. It does
// not let that become a way around the limits on compiling.
func (b *body) tune(f *function) []instr {
	code := unroll(straighten(b.code))
	if len(code) != len(b.code) {
		cost, err := b.compileCost(f, code)
		if growth := b.growth + max(cost-f.cost, 0); err == nil && cost <= heavyCost && growth <= maxTuningCost {
			b.growth = growth
		} else {
			code = b.code
		}
	}
	b.tracer.shareBases(code, b.scratch+1)
	return code
}
