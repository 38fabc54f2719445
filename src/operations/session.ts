import { UsageError } from "../errors.ts";
import type { FileSource } from "../fs/file-source.ts";
import { Project, type ProjectPath } from "../fs/project.ts";
import { DEFAULT_MAX_BYTES, SHOWN_LINE_CHARS } from "../limits.ts";
import { FileLedger, saveLedgers } from "../state/ledger.ts";
import { Store } from "../state/store.ts";
import { type Budget, fitted } from "../text/budget.ts";
import { type Encoding, encodingNamed } from "../text/encoding.ts";
import type { Columns } from "../text/line-view.ts";
import { TextFile } from "../text/text-file.ts";
import { type CallSettings, NO_TEXT, type Ruler } from "./ruler.ts";

export interface OpenFile {
  path: ProjectPath;
  source: FileSource;
  /** Missing for a file that is not text. */
  text: TextFile | undefined;
}

export interface OpenText extends OpenFile {
  text: TextFile;
}

export function isText(file: OpenFile | undefined): file is OpenText {
  return file?.text !== undefined;
}

/** Checks a number from a caller. */
export function countOr(fallback: number, flag: string, value: number | undefined, least = 0): number {
  if (value === undefined) return fallback;
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new UsageError(`${flag} takes a whole number, ${least} or more.`);
}

/** A `--limit`, where 0 lifts it. */
export function limitOr(fallback: number, value: number | undefined): number {
  return countOr(fallback, "--limit", value) || Number.POSITIVE_INFINITY;
}

/** What one call works with: the project, the state, and the files it has opened. */
export class Session implements Disposable {
  readonly store: Store;
  readonly agent: string;
  readonly maxBytes: number;
  readonly ruler: Ruler;
  /** The part of a line that answers show. */
  readonly columns: Columns;
  readonly showRemoved: boolean;
  readonly signal: AbortSignal | undefined;
  readonly #sources: FileSource[] = [];
  readonly #ledgers = new Map<FileSource, FileLedger>();

  private constructor(
    readonly project: Project,
    readonly encoding: Encoding | undefined,
    settings: CallSettings,
  ) {
    this.store = new Store(settings.stateDir ?? process.env.LINEPIN_STATE_DIR);
    this.showRemoved = settings.showRemoved ?? false;
    this.signal = settings.signal;
    this.agent = settings.agent ?? "";
    this.maxBytes = countOr(DEFAULT_MAX_BYTES, "--max-bytes", settings.maxBytes);
    this.ruler = settings.ruler ?? NO_TEXT;
    this.columns = { from: 1, to: this.maxBytes === 0 ? Number.POSITIVE_INFINITY : SHOWN_LINE_CHARS };
  }

  static async open(settings: CallSettings, encoding?: string): Promise<Session> {
    const project = await Project.open(settings.root ?? ".", settings.readOnly ?? false, settings.deny ?? []);
    return new Session(project, encoding === undefined ? undefined : await encodingNamed(encoding), settings);
  }

  open(path: ProjectPath): OpenFile {
    const source = this.#sourceOf(path);
    return { path, source, text: TextFile.openIfText(path.name, source, this.encoding) };
  }

  /** @throws BinaryFileError or EncodingError. */
  openText(path: ProjectPath): OpenText {
    const source = this.#sourceOf(path);
    return { path, source, text: TextFile.open(path.name, source, this.encoding) };
  }

  ledgerOf({ path, source, text }: OpenText): FileLedger {
    const ledger =
      this.#ledgers.get(source) ?? new FileLedger(this.store, this.agent, path.real, text, source.identity());
    this.#ledgers.set(source, ledger);
    return ledger;
  }

  /** The operation's result, with as much content as its text has room for. See `fitted` for what `build` must do. */
  fit<Result extends object>(build: (budget: Budget) => Result): Result {
    return fitted(this.maxBytes, build, this.ruler.result);
  }

  /** Keeps what a call that changes nothing has shown. */
  saveShown(): void {
    saveLedgers(this.store, this.agent, [...this.#ledgers.values()]);
  }

  [Symbol.dispose](): void {
    for (const source of this.#sources) source.close();
    this.store[Symbol.dispose]();
  }

  #sourceOf(path: ProjectPath): FileSource {
    const source = this.project.open(path);
    this.#sources.push(source);
    return source;
  }
}
