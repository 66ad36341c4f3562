package meter

// This file writes the instructions that read and change a function's State.

// less pushes the State less some of what is owed, and less some depth.
func (b *body) less(fuel, depth int64) {
	b.w.op(opLocalGet, b.fuel)
	if amount := fuel<<fuelShift + depth; amount != 0 {
		b.w.signed(opI64Const, amount)
		b.w.put(opI64Sub)
	}
	b.owed -= fuel
}

func (b *body) pay(fuel int64) {
	if fuel > 0 {
		b.less(fuel, 0)
		b.w.op(opLocalSet, b.fuel)
	}
}

// payBySize charges for the length on top of the stack, before the work is done.
func (b *body) payBySize(log2 int64) {
	b.owed += bulkFuel
	b.w.op(opLocalTee, b.scratch)
	b.less(b.owed, 0)
	b.w.op(opLocalGet, b.scratch)
	b.w.put(opI64ExtendU)
	b.w.signed(opI64Const, fuelShift+log2)
	b.w.put(opI64Shl)
	b.w.signed(opI64Const, -1<<fuelShift)
	b.w.put(opI64And, opI64Sub)
	b.w.op(opLocalSet, b.fuel)
	b.overdrawn()
	b.refuelIf()
}

// publish settles up and hands the State to a callee or, less this frame's weight, to the caller.
func (b *body) publish(weight int64) {
	b.less(b.owed, weight)
	b.w.op(opGlobalSet, b.state)
}

func (b *body) reload() {
	b.w.op(opGlobalGet, b.state)
	b.w.op(opLocalSet, b.fuel)
}

func (b *body) call(function uint32) {
	b.publish(0)
	b.w.op(opCall, function)
	b.reload()
}

func (b *body) overdrawn() {
	b.w.op(opLocalGet, b.fuel)
	b.w.put(opI64Const, 0, opI64LtS)
}

func (b *body) refuelIf() {
	b.w.signed(opIf, noResult)
	b.callRefuel()
	b.w.put(opEnd)
}

func (b *body) callRefuel() {
	b.w.op(opLocalGet, b.fuel)
	b.w.op(opCall, b.refuel)
	b.w.op(opLocalSet, b.fuel)
}
