import { basename, dirname } from "pathe";

/**
 * Stands between cockpit and Deno's file calls. It can fail the nth call that changes the disk, and it tracks what has
 * been synced, so that `cutPower` can throw away everything else.
 */
export class FaultyDisk implements Disposable {
  steps = 0;
  /** Called before each step. It may throw to fail it. */
  onStep: (step: number) => void = () => {};
  /** Called with the old path of each file that is about to be renamed. */
  onRename: (from: string) => void = () => {};
  private readonly undo = new DisposableStack();
  private readonly real = { ...Deno };
  /** Files written since their last sync. */
  private readonly dirty = new Set<string>();
  /** For each folder, how to take back the changes to its names since its last sync. */
  private readonly unsyncedNames = new Map<string, (() => void)[]>();

  constructor() {
    const paths = new WeakMap<object, string>();
    const { real } = this;
    const exists = (path: string) => Boolean(attempt(() => real.lstatSync(path)));
    this.wrap(Deno, "openSync", (open, path, options) => {
      const creates = (options?.create || options?.createNew) && !exists(path);
      if (creates) this.step();
      const file = open();
      if (creates) this.named(path, () => real.removeSync(path));
      paths.set(file, path);
      return file;
    });
    this.wrap(Deno.FsFile.prototype, "writeSync", function (write) {
      return disk.step(), disk.dirty.add(paths.get(this)), write();
    });
    this.wrap(Deno.FsFile.prototype, "syncSync", function () {
      disk.step();
      disk.dirty.delete(paths.get(this));
      disk.unsyncedNames.delete(paths.get(this));
    });
    this.wrap(Deno, "writeTextFileSync", (write, path) => (this.step(), write(), void this.dirty.add(path)));
    this.wrap(Deno, "mkdirSync", (mkdir, path) => {
      if (exists(path)) return;
      this.step(), mkdir();
      this.named(path, () => real.removeSync(path, { recursive: true }));
    });
    this.wrap(Deno, "renameSync", (rename, from, to) => {
      this.step();
      this.onRename(from);
      const old = attempt(() => real.readFileSync(to));
      rename();
      if (this.dirty.delete(from)) this.dirty.add(to);
      this.named(to, () => old ? real.writeFileSync(to, old) : real.removeSync(to));
    });
    // deno-lint-ignore no-this-alias -- the wrappers above need their own `this`
    const disk = this;
  }

  /** Leaves only what was synced: unsynced content is emptied, and unsynced names are taken back, or all kept. */
  cutPower({ keepNames }: { keepNames: boolean }): void {
    this[Symbol.dispose]();
    for (const path of this.dirty) attempt(() => Deno.truncateSync(path));
    if (!keepNames) {
      for (const undos of [...this.unsyncedNames.values()].reverse()) {
        for (const undo of undos.reverse()) attempt(undo);
      }
    }
  }

  [Symbol.dispose](): void {
    this.undo.dispose();
  }

  private step(): void {
    this.onStep(++this.steps);
  }

  private named(path: string, undo: () => void): void {
    if (basename(path).endsWith(".tmp")) return;
    this.unsyncedNames.set(dirname(path), [...this.unsyncedNames.get(dirname(path)) ?? [], undo]);
  }

  private wrap(owner, name: string, wrapper): void {
    const original = owner[name];
    owner[name] = function (...args) {
      return wrapper.call(this, () => original.apply(this, args), ...args);
    };
    this.undo.defer(() => owner[name] = original);
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
