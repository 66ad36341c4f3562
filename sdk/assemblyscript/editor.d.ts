// What editors need to know of the transform. The compiler does not read this file.

/** A value of T, or an object literal with some of its fields. The others take their defaults. */
declare type Fields<T> = { [Name in keyof T]?: T[Name] };

declare type FieldDecorator = (target: unknown, field?: string) => void;

/** Data on entities. A class without fields is a marker. */
declare function component(target: unknown): void;
/** A message to an entity or to the world. */
declare function event(target: unknown): void;
/** One value for the whole world. */
declare function resource(target: unknown): void;
/** A resource that the operator fills in, and that no system writes. */
declare function settings(target: unknown): void;
/** What an effect's file passes to a condition. */
declare function parameters(target: unknown): void;
/** A kind of asset, to which any mod can add JSON files under folder. A dependency's takes no folder. */
declare function assetKind(folder?: string): (target: unknown) => void;
/** A row of a table, with its key. Its fields may also be strings and arrays of any length. */
declare function table(target: unknown): void;
/** The field is part of its table's key, which sorts by such fields in order. */
declare function key(target: unknown, field: string): void;
/** Plain data, to nest in the others. */
declare function struct(target: unknown): void;

/** Other mods may read the type, but not write, add, remove or send it. */
declare function readOnly(target: unknown): void;
/** Handlers may change or cancel the event. */
declare function cancellable(target: unknown): void;
/** The host's name for a type or field, such as "acme:core/Purse" for a dependency's type. */
declare function named(name: string): FieldDecorator;
/** The name that a type or field had before, so that a reload keeps its data. */
declare function renamedFrom(former: string): FieldDecorator;
/** The former names of fields whose stored values a reload or a load may drop. */
declare function discard(...former: string[]): (target: unknown) => void;
/** The component or resource returns to its default when a save is loaded. */
declare function unsaved(target: unknown): void;

/** Goes to the clients that see its entity. All get such a resource, settings, or event for the world. */
declare function toViewers(target: unknown): void;
/** The component or event goes only to the client of the player who owns its entity. */
declare function toOwner(target: unknown): void;
/** Clients may send the event, which then comes from their player's entity. */
declare function fromClients(target: unknown): void;
/** The step to which the floats in a field are rounded for clients. */
declare function precision(step: number): FieldDecorator;
/** The field goes only to the entity's owner. */
declare function ownerOnly(target: unknown, field: string): void;
/** The field goes to no client, and no client can set it. */
declare function serverOnly(target: unknown, field: string): void;

/** How many bytes of UTF-8 a string field holds. */
declare function text(capacity: number): FieldDecorator;
/** How many elements a Slice field holds. */
declare function length(elements: number): FieldDecorator;
/** The kind of asset that an Asset field refers to, such as "Role". */
declare function refersTo(kind: string): FieldDecorator;
