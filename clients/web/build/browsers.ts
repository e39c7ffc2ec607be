/** The oldest browsers that the client supports, and the check that its bundle keeps to them. */
import { createRequire } from "node:module";
import type { CompatData, Identifier } from "@mdn/browser-compat-data";
import { type Plugin, parseSync, Visitor } from "vite";

const OLDEST = { chrome: 111, firefox: 121, safari: 16.4, safari_ios: 16.4 } as const;

/** The same, as Vite names them. It rewrites newer syntax, and leaves newer APIs alone. */
export const TARGETS = Object.entries(OLDEST).map(
  ([browser, version]) => `${browser.replace("safari_ios", "ios")}${version}`,
);

/** What the bundle uses only after checking that the browser has it. */
const GUARDED = new Set(["Symbol.dispose", ".moveBefore()", ".getNotifications()"]);

function isSupported({ __compat }: Identifier) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [__compat?.support[browser as keyof typeof OLDEST] ?? []]
      .flat()
      .some(
        ({ version_added, version_removed, flags, prefix, alternative_name }) =>
          version_added &&
          Number.parseFloat(version_added.replace("≤", "")) <= oldest &&
          !(version_removed || flags || prefix || alternative_name),
      ),
  );
}

/** Whether each name is supported, by MDN's data: `Global`, `Global.member` and `.method()`. */
function supportByName() {
  const { api, javascript }: CompatData = createRequire(import.meta.url)(
    "@mdn/browser-compat-data",
  );
  const { builtins = {} } = javascript;
  const support = new Map<string, boolean>();
  for (const [owner, members] of Object.entries({ ...api, ...builtins, ...builtins.Intl })) {
    const instance = owner.toLowerCase(); // such as `document`
    support.set(owner, isSupported(members as Identifier));
    for (const [key, member] of Object.entries(members)) {
      const [name, supported] = [key.replace(/_static$/, ""), isSupported(member)];
      support.set(`${owner}.${name}`, supported);
      if (Object.hasOwn(api.Window ?? {}, instance)) support.set(`${instance}.${name}`, supported);
      if (owner === "Window") support.set(name, supported);
      // A method's owner cannot be told from a bundle, so any that has it will do.
      support.set(`.${name}()`, supported || !!support.get(`.${name}()`));
    }
  }
  return support;
}

/** The browser's APIs that these scripts use, and that one of the oldest browsers lacks. */
export function unsupportedIn(scripts: string[]): string[] {
  const [used, own] = [new Set<string>(), new Set<string>()];
  const define = ({ key }: { key: object }) => "name" in key && own.add(`.${key.name}()`);
  const visitor = new Visitor({
    MemberExpression({ object, property, computed }) {
      if (object.type !== "Identifier" || computed || property.type !== "Identifier") return;
      used.add(object.name).add(`${object.name}.${property.name}`);
    },
    NewExpression: ({ callee }) => callee.type === "Identifier" && used.add(callee.name),
    CallExpression({ callee }) {
      if (callee.type === "Identifier") used.add(callee.name);
      if (callee.type === "MemberExpression" && "name" in callee.property && !callee.computed)
        used.add(`.${callee.property.name}()`);
    },
    Property: define,
    MethodDefinition: define,
    PropertyDefinition: define,
  });
  for (const script of scripts) visitor.visit(parseSync("script.js", script).program);
  const support = supportByName();
  return [...used].filter(
    (name) => support.get(name) === false && !own.has(name) && !GUARDED.has(name),
  );
}

export const checkBrowsers = (): Plugin => ({
  name: "check-browsers",
  generateBundle(_, bundle) {
    const scripts = Object.values(bundle).flatMap((file) => ("code" in file ? file.code : []));
    const missing = unsupportedIn(scripts);
    if (missing.length) this.error(`Not in all of ${TARGETS.join(", ")}: ${missing.join(", ")}`);
  },
});
