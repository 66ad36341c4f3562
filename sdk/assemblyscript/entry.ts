// asconfig.json compiles this file beside the mod's own, to export what the host calls.
export { modhost_v1_declare, modhost_v1_reserve, modhost_v1_run } from "modhost/exports";
