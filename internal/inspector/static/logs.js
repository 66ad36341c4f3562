// The log, by mod, and a line for text commands.

/** @import {LogLine, Logs, View} from "./types.js" */
import { announceChange, call, messageOf } from "./api.js";
import { el, form, input, keyed, swatch, write } from "./dom.js";
import { colorOfMod } from "./format.js";

const keptLines = 1000;

/** @returns {View} */
export function logsView() {
  const lines = el("div", { className: "lines", role: "log", tabIndex: 0 });
  const source = el("select", { name: "source", ariaLabel: "Whose lines to show" });
  const filter = input("filter", "Filter");
  const showSources = keyed(source, String, (value) => [el("option", { value }, value || "All mods and the host")]);
  const showLines = keyed(
    lines,
    (/** @type {LogLine} */ line) => String(line.Number),
    (line) => [lineRow(line)],
  );
  /** @type {LogLine[]} */
  let kept = [];

  const show = () => {
    const atEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40;
    showLines(kept.filter((line) => line.Text.toLowerCase().includes(filter.value.toLowerCase())));
    if (atEnd) lines.scrollTop = lines.scrollHeight;
  };
  filter.oninput = show;
  source.onchange = () => {
    kept = [];
    announceChange();
  };
  const refresh = async () => {
    const before = kept;
    /** @type {Logs} */
    const logs = await call("logs", { Source: source.value, After: before.at(-1)?.Number ?? 0 });
    if (kept !== before) return;
    kept = [...kept, ...(logs.Lines ?? [])].slice(-keptLines);
    showSources(["", ...(logs.Sources ?? [])]);
    show();
  };
  const log = el("section", "panel card log", el("div", "row", source, filter), lines, ...commandLine());
  return { element: el("div", "page filled", log), every: 500, refresh };
}

/** @param {LogLine} line */
function lineRow({ Time, Level, Source, Text }) {
  const time = el("time", "muted", new Date(Time).toLocaleTimeString("en-GB"));
  return el("div", "line", time, swatch(Source, colorOfMod(Source)), el("span", { ERROR: "bad", WARN: "warning" }[Level] ?? "", Text));
}

function commandLine() {
  const line = Object.assign(input("command", "A command, such as help or list"), { required: true });
  const reply = el("pre", { id: "reply", hidden: true, role: "status" });
  const run = async () => {
    try {
      write(reply, (await call("command", { Line: line.value })).Message || "Done.");
      [reply.className, line.value] = ["", ""];
    } catch (error) {
      write(reply, messageOf(error));
      reply.className = "bad";
    }
    reply.hidden = false;
    announceChange();
  };
  return [reply, form("row", run, line, el("button", {}, "Run"))];
}
