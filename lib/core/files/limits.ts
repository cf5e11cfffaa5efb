export const megabyte = 1024 * 1024;

export const fileLimits = {
  fileBytes: 200 * megabyte,
  workspaceBytes: 500 * megabyte,
  workspaceEntries: 5000,
  userBytes: 5120 * megabyte,
  /** In UTF-8, as a file system counts them. */
  nameBytes: 255,
  pathBytes: 1024,
  filesInMessage: 20,
  /** How long an upload that no message names is kept. */
  unsentDays: 7,
};

/** Such as "340 B", "1.5 KB" or "200 MB". */
export function formatSize(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${units[power]}`;
}
