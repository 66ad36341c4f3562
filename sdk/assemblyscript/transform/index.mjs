// An asc transform. It turns each class with @component, or one of its kin, into an unmanaged
// view of bytes in C layout, and declares its schema, so that a mod names each field once.
/** @import { ClassDeclaration, Parser, Program, Source, Statement } from "assemblyscript" */
/** @import { Struct } from "./layout.mjs" */
import { checkLayout, unusedBuiltins } from "./builtins.mjs";
import { compiler, Mistake } from "./compiler.mjs";
import { allowOnly, decorator } from "./decorators.mjs";
import { hostName, Layouts, roleDecorator, roles } from "./layout.mjs";
import { accessorPrefix, members, placeholder } from "./members.mjs";
import { Names } from "./names.mjs";
import { declaration } from "./schema.mjs";
import { table } from "./tables.mjs";
import { handlingOf, handlingOptions } from "./wire.mjs";

export default class Transform {
  /** @type {Map<ClassDeclaration, Struct>} */
  classes = new Map();
  typeCount = 0;
  /** @type {Map<ClassDeclaration, ReturnType<typeof table>>} */
  tables = new Map();

  /** @param {Parser} parser */
  afterParse(parser) {
    const layouts = new Layouts(new Names(parser.sources));
    for (const source of parser.sources) {
      for (const node of classesIn(source.statements)) {
        eraseFields(node);
        try {
          if (decorator(node, "table")) this.tables.set(node, table(node, this.tables.size + 1, layouts));
          if (!roleDecorator(node)) continue;
          check(node, source);
          this.classes.set(node, layouts.struct(node));
          checkLayout(node, layouts.struct(node));
        } catch (error) {
          if (!(error instanceof Mistake)) throw error;
          parser.error(compiler.DiagnosticCode.User_defined_0, error.range, error.message);
        }
      }
    }
    const isUnused = unusedBuiltins(parser.sources);
    for (const [node, struct] of this.classes) {
      this.rewrite(node, struct, isUnused(node) ? undefined : roles.get(`${roleDecorator(node)}`));
    }
    for (const [node, code] of this.tables) {
      const { source } = node.range;
      node.members.push(...classesIn(parse(`class Added { ${code.members} }`, source))[0].members);
      source.statements.push(...parse(code.declaration, source));
    }
  }

  /**
   * The added constructors keep `new` from leaking. asc refuses object literals for
   * a class that it knows to have one, but still calls it once it has forgotten.
   * @param {Program} program
   */
  afterInitialize(program) {
    for (const node of this.classes.keys()) {
      const element = program.getElementByDeclaration(node);
      if (element instanceof compiler.ClassPrototype) element.constructorPrototype = null;
    }
  }

  /**
   * @param {ClassDeclaration} node
   * @param {Struct} struct
   * @param {string | undefined} role Without one, the host is not told of the class.
   */
  rewrite(node, struct, role) {
    const { source } = node.range;
    const name = node.name.text;
    const declared = role
      ? { number: ++this.typeCount, name: hostName(node), sent: handlingOf(node).audience !== 0 }
      : undefined;
    const code = `@final @unmanaged class ${name} { ${members(name, struct, declared)} }`;
    const [view] = classesIn(parse(code, source));
    restoreInitializers(view, struct);
    for (const member of view.members) member.name.text = member.name.text.replace(accessorPrefix, "");
    // At the end of the file, defaults can use any of its constants.
    if (role) source.statements.push(...parse(declaration(node, role, struct), source));
    const kept = node.members.filter((member) => !struct.fields.some((field) => field.node === member));
    node.members = [...view.members, ...kept];
    node.decorators = [...(view.decorators ?? []), ...(node.decorators ?? [])];
  }
}

/**
 * @param {Statement[]} statements
 * @returns {ClassDeclaration[]}
 */
function classesIn(statements) {
  return statements.flatMap((statement) => {
    if (statement instanceof compiler.NamespaceDeclaration) return classesIn(statement.members);
    return statement instanceof compiler.ClassDeclaration ? [statement] : [];
  });
}

/**
 * @param {ClassDeclaration} node
 * @param {Source} source
 */
function check(node, source) {
  const name = node.name.text;
  const role = `${roleDecorator(node)}`;
  const options =
    role === "struct" ? [] : ["named", "renamedFrom", "discard", "readOnly", ...(handlingOptions[role] ?? [])];
  allowOnly(node, [role, ...options, ...(role === "event" ? ["cancellable"] : [])]);
  // Read now, so that a wrong argument is reported like any other mistake.
  if (role !== "struct") declaration(node, role, { is: "struct", size: 0, align: 1, fields: [] });
  if (!source.statements.includes(node)) throw new Mistake(node.name, `move ${name} out of its namespace`);
  if (node.isGeneric || node.extendsType || node.implementsTypes?.length) {
    throw new Mistake(node.name, `${name} is plain data, so it cannot be generic or inherit; nest a @struct instead`);
  }
  const own = node.members.find((member) => member.is(compiler.CommonFlags.Constructor));
  if (own) throw new Mistake(own.name, `${name} cannot have a constructor; use defaults, literals or a static method`);
}

/**
 * Turns each parameter of the type Fields<T>, which only editors know, into one of T.
 * @param {ClassDeclaration} node
 */
function eraseFields(node) {
  if (!node.range.source.internalPath.startsWith("~lib/modhost/")) return;
  for (const member of node.members) {
    if (!(member instanceof compiler.MethodDeclaration)) continue;
    for (const parameter of member.signature.parameters) {
      const { type } = parameter;
      if (type instanceof compiler.NamedTypeNode && type.name.identifier.text === "Fields" && type.typeArguments) {
        parameter.type = type.typeArguments[0];
      }
    }
  }
}

/**
 * @param {ClassDeclaration} view
 * @param {Struct} struct
 */
function restoreInitializers(view, struct) {
  const initializers = struct.fields.flatMap((field) => field.node.initializer ?? []);
  const method = view.members.find((member) => member.name.text === "__setDefaults");
  if (!(method instanceof compiler.MethodDeclaration && method.body instanceof compiler.BlockStatement)) return;
  for (const statement of method.body.statements) {
    const assignment = statement instanceof compiler.ExpressionStatement && statement.expression;
    if (assignment instanceof compiler.BinaryExpression && assignment.right.range.toString() === placeholder) {
      [assignment.right] = initializers.splice(0, 1);
    }
  }
}

/**
 * Parses generated code as if it stood in the given file.
 * @param {string} code
 * @param {Source} source
 */
function parse(code, source) {
  const parser = new compiler.Parser();
  parser.parseFile(code, source.normalizedPath, false);
  if (parser.diagnostics.length > 0) throw new Error(`${parser.diagnostics[0].message} in generated code:\n${code}`);
  return parser.sources[0].statements;
}
