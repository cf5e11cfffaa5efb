/** A `Content-Disposition` that is safe for any file name. */
export function dispositionOf(disposition: 'inline' | 'attachment', name: string): string {
  const plainName = name.replaceAll(/[^\w. -]/g, '_');
  const fullName = encodeURIComponent(name).replaceAll(
    /['()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return `${disposition}; filename="${plainName}"; filename*=UTF-8''${fullName}`;
}
