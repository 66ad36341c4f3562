// The answers of the API. The Go types of the same names say what the fields mean. An empty list may be null.

/**
 * @typedef {object} Status
 * @property {boolean} Running
 * @property {boolean} Paused
 * @property {boolean} Saves
 * @property {boolean} SavesFailing
 * @property {number} Tick
 * @property {number} TickRate
 * @property {number} [TickMs]
 * @property {number} Entities
 * @property {number} Effects
 * @property {number} Players
 * @property {number} Errors
 * @property {number} Loads
 * @property {number} Faults
 * @property {?string[]} Mods
 * @property {?string[]} Quarantined
 */

/** @typedef {Record<"Components" | "Editable" | "Prefabs" | "Effects" | "Tags", ?string[]>} Catalog */
/** @typedef {{Message: string, Entity?: string}} Outcome */

/** @typedef {{Entity: string, Name?: string, Model?: string, Player?: boolean, Dead?: boolean}} Looks */
/** @typedef {Looks & {Position?: {X: number, Y: number, Z: number}, Has: ?string[], Under: ?string[]}} Summary */
/** @typedef {{Total: number, Entities: ?Summary[]}} Found */
/** @typedef {{Name: string, Type: string, Value: string}} Field */
/** @typedef {{Name: string, Editable: boolean, Fields: ?Field[]}} Component */
/** @typedef {{Id: string, Value: number, Max: ?number, Why: string}} Stat */
/** @typedef {{Id: string, Caster?: string, Stacks: number, Magnitude: number, Charges: number, SecondsLeft: ?number, Suspended: boolean}} Effect */
/** @typedef {Summary & {Components: ?Component[], Living: boolean, Stats: ?Stat[], Effects: ?Effect[], Tags: ?string[]}} Entity */

/** @typedef {{X0: number, Z0: number, X1: number, Z1: number}} Area */
/** @typedef {Looks & {X: number, Z: number}} Dot */
/** @typedef {{X: number, Z: number, Cell: number, Width: number, Counts: number[]}} Grid */
/** @typedef {{InView: number, Sampled: boolean, Dots: Dot[], Grid?: Grid, Bounds?: Area}} MapAnswer */
/** @typedef {{X: number, Z: number, Step: number, PNG: string}} Ground */

/** @typedef {{MeanMs: number, MostMs: number, Fuel: number, CommandBytes: number}} Usage */
/** @typedef {Usage & {Mod: string, MemoryBytes: number, StorageBytes: number, Quarantined: boolean}} ModCost */
/** @typedef {Usage & {Name: string, Mod: string, Stage?: number, On?: string, Phase?: boolean}} SystemCost */
/** @typedef {{Tick: number, Ms: number, ByMod: Record<string, number>}} TickCost */
/** @typedef {{Fuel: number, MemoryBytes: number, StorageBytes: number}} Limits */
/** @typedef {{BudgetMs: number, Ticks: number, History: ?TickCost[], Mods: ModCost[], Systems: SystemCost[], Limits: Limits}} Lag */

/** @typedef {{Name: string, Entity: string, Locale: string, Rate: number, Sent: number}} Player */
/** @typedef {{Name: string, Rate: number}} TypeRate */
/** @typedef {{Seconds: number, Rate: number, Limit: number, Players: ?Player[], Types: ?TypeRate[]}} Network */

/** @typedef {{File: string, Line: number, Message: string}} Problem */
/** @typedef {{Mod: string, System: string, Tick: number, Error: string, Stack?: string[], Quarantined?: boolean, File?: string}} Fault */
/** @typedef {{Errors: ?Problem[], Output?: string, Faults: ?Fault[], TotalFaults: number, Quarantined: ?string[]}} ProblemReport */
/** @typedef {{Number: number, Time: string, Level: string, Source: string, Text: string}} LogLine */
/** @typedef {{Lines: ?LogLine[], Sources: ?string[]}} Logs */

/**
 * One of the page's tabs, or the panel beside them. While it is shown, refresh is called every so many milliseconds.
 * @typedef {{element: HTMLElement, every: number, refresh: () => Promise<void>}} View
 */

export {};
