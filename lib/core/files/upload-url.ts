export function uploadUrl(id: string): string {
  return `/v1/files/${id}/content`;
}
