import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdtempSync,
  openSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/**
 * Throws the system's error unless the file can be written, once its folders are made. It changes nothing. It tries
 * where it can, since permissions don't tell: root has them all, even in a folder that takes no file.
 */
export function assertWritable(file: string): void {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found?.isDirectory() || /[\\/]$/.test(file)) throw Object.assign(new Error(), { code: "EISDIR" });
  if (found === undefined) assertFolderWritable(file);
  else if (found.isFile()) closeSync(openSync(file, "a"));
  // To open a pipe and close it would end its reader.
  else accessSync(file, constants.W_OK);
}

/** Throws the system's error unless a new file can be made in this file's folder. */
export function assertFolderWritable(file: string): void {
  let nearest = dirname(realPathOf(file));
  while (!existsSync(nearest)) nearest = dirname(nearest);
  rmdirSync(mkdtempSync(join(nearest, ".turnwire-")));
}

/** Where a path leads, whether or not the file is there yet. */
export function realPathOf(file: string): string {
  const path = resolve(file);
  if (statSync(path, { throwIfNoEntry: false }) !== undefined) return realpathSync(path);
  const folder = realPathOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}
