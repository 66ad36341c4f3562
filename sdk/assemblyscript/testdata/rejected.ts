// The transform refuses each class, at the line and with the words of the comment before it.
import { Ref, Slice } from "modhost";

@component
export class Growing {
  // error: names is not plain data
  names: string[] = [];
}

@component
export class Unbounded {
  // error: name needs a fixed size; write @text(16)
  name: string = "";
}

@component
export class Nested {
  // error: a Slice cannot hold strings
  @length(2) @text(8) names!: Slice<string>;
}

@component
// error: Endless contains itself
export class Endless {
  next!: Endless;
}

@component
// error: @readonly does not apply to Misspelt
@readonly
export class Misspelt {}

@component
export class Built {
  // error: Built cannot have a constructor
  constructor(public size: u32) {}
}

@component
export class Pointing {
  // error: Ref takes a class with @assetKind
  other: Ref<Built> = 0;
}

@component
// error: @named takes one string in quotes
@named(3)
export class Numbered {}

@component
export class Rounded {
  // error: gold has a precision, but holds no float
  @precision(0.5) gold: u32 = 0;
}

@resource
// error: @toOwner does not apply to Unowned
@toOwner
export class Unowned {}

@event
@toOwner
@toViewers
// error: Torn takes @toViewers or @toOwner, not both
export class Torn {}
