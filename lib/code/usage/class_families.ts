import type { ClassHeader, Reference } from "./layout.ts";

/** What holds for classes that are related by inheritance, since a method of one can override or serve any other. */
export interface ClassFamily {
  isOpen: boolean;
  seesSubclasses: boolean;
  inherited: Set<string>;
}

/** The family of each class, by name. Classes that share a name share a family, which errs towards "open". */
export function familiesOf(
  files: { path: string; classes: ClassHeader[] }[],
  isInProject: (path: string, base: Reference) => boolean,
): Map<string, ClassFamily> {
  const headers = files.flatMap(({ path, classes }) => classes.map((header) => ({ path, header })));
  const byName = Map.groupBy(headers, ({ header }) => header.name);
  const relatives = new Map<string, string[]>();
  const withUnknownBase = new Set<string>();
  for (const { path, header: { name, bases } } of headers) {
    for (const base of bases) {
      const baseName = base.members.at(-1) ?? "";
      if (byName.has(baseName) && isInProject(path, base)) {
        relatives.getOrInsert(name, []).push(baseName);
        relatives.getOrInsert(baseName, []).push(name);
      } else {
        withUnknownBase.add(name);
      }
    }
  }

  const families = new Map<string, ClassFamily>();
  for (const first of byName.keys()) {
    if (families.has(first)) continue;
    const names = new Set([first]);
    // The loop also visits the names that it adds.
    for (const name of names) {
      for (const relative of relatives.get(name) ?? []) names.add(relative);
    }
    const members = [...names].flatMap((name) => byName.get(name)!.map(({ header }) => header));
    const hasUnknownBase = !names.isDisjointFrom(withUnknownBase);
    const family = {
      isOpen: hasUnknownBase || members.some(({ isOpen }) => isOpen),
      seesSubclasses: hasUnknownBase || members.some(({ seesSubclasses }) => seesSubclasses),
      inherited: new Set(members.flatMap(({ inherited }) => inherited)),
    };
    for (const name of names) families.set(name, family);
  }
  return families;
}
