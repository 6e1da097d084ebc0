// Conda installs the native libraries under a Python package, such as BLAS or Arrow, as packages of their own.

import { textOrNothing } from "../../store/files.ts";
import { condaPackagesIn } from "./installed.ts";

/** Where conda's name for a package is not the one that it has on PyPI. */
const CONDA_NAMES = new Map([["torch", "pytorch"], ["opencv-python", "py-opencv"], ["tables", "pytables"]]);

/** The native packages that these Python packages need, beyond those of Python itself, with their versions. */
export function findLinkedLibraries({ folder, names }: { folder: string; names: string[] }): Record<string, string> {
  const installed = condaPackagesIn(folder);
  const needs = new Map<string, string[]>();
  const needsOf = (name: string): string[] =>
    needs.getOrInsertComputed(name, () => {
      // The record also lists every file, so parsing all of it would cost far more.
      const record = textOrNothing(`${folder}/${name}-${installed.get(name)}.json`) ?? "";
      const list = /"depends": *\[((?:\s|,|"[^"]*")*)\]/.exec(record)?.[1] ?? "";
      const needed = Array.from(list.matchAll(/"([\w.-]+)[^"]*"/g), (match) => match[1]!);
      return needed.filter((other) => installed.has(other));
    });
  const isNative = (name: string): boolean => !name.startsWith("python") && !needsOf(name).includes("python");
  const nativeNeedsOf = (starts: string[]): Set<string> => {
    const found = new Set(starts.flatMap(needsOf).filter(isNative));
    // The loop also visits the packages that it adds.
    for (const name of found) {
      for (const next of needsOf(name).filter(isNative)) found.add(next);
    }
    return found;
  };
  const loaded = names.map((name) => CONDA_NAMES.get(name) ?? name).filter((name) => installed.has(name));
  const libraries = nativeNeedsOf(loaded).difference(nativeNeedsOf(["python"]));
  return Object.fromEntries([...libraries].sort().map((name) => [name, installed.get(name)!]));
}
