/** The kit could not judge: a bad option, a command that doesn't start, or a file that it can't read. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** A system error's cause in words, without Node's code and call. */
export function causeOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  const causes: Record<string, string> = {
    ENOENT: "no such file or folder",
    EACCES: "permission denied",
    EISDIR: "it is a folder",
    ENOTDIR: "a part of the path is not a folder",
    ENOSPC: "the disk is full",
    EROFS: "the file system is read-only",
  };
  return causes[code ?? ""] ?? message;
}
