// Finds what a type's name stands for. The compiler's own resolver comes too late to add members.
/** @import { DeclarationStatement, Source, TypeName } from "assemblyscript" */
import { compiler } from "./compiler.mjs";

export class Names {
  /** @param {Source[]} sources */
  constructor(sources) {
    this.sources = new Map(sources.map((source) => [source.internalPath, source]));
  }

  /** @param {TypeName} name */
  resolve(name) {
    const { source } = name.range;
    if (!name.next) return this.find(source, name.identifier.text, new Set());
    for (const statement of source.statements) {
      if (statement instanceof compiler.ImportStatement && statement.namespaceName?.text === name.identifier.text) {
        return this.find(this.file(statement.internalPath), name.next.identifier.text, new Set());
      }
    }
    return undefined;
  }

  /** @param {string | null} path */
  file(path) {
    return this.sources.get(`${path}`) ?? this.sources.get(`${path}/index`);
  }

  /**
   * @param {Source | undefined} source
   * @param {string} name
   * @param {Set<string>} visited Files may import each other.
   * @returns {DeclarationStatement | undefined}
   */
  find(source, name, visited) {
    const key = `${source?.internalPath} ${name}`;
    if (!source || visited.has(key)) return undefined;
    visited.add(key);
    const own = source.statements.filter(declaresType).find((statement) => statement.name.text === name);
    if (own) return own;
    for (const statement of source.statements) {
      let found;
      if (statement instanceof compiler.ImportStatement) {
        const there = statement.declarations?.find((d) => d.name.text === name)?.foreignName.text;
        if (there) found = this.find(this.file(statement.internalPath), there, visited);
      } else if (statement instanceof compiler.ExportStatement) {
        const { members, internalPath } = statement;
        const there = members ? members.find((m) => m.exportedName.text === name)?.localName.text : name;
        if (there) found = this.find(internalPath ? this.file(internalPath) : source, there, visited);
      }
      if (found) return found;
    }
    return undefined;
  }
}

/**
 * @param {import("assemblyscript").Statement} statement
 * @returns {statement is DeclarationStatement}
 */
function declaresType(statement) {
  const kinds = [compiler.ClassDeclaration, compiler.EnumDeclaration, compiler.TypeDeclaration];
  return kinds.some((kind) => statement instanceof kind);
}
