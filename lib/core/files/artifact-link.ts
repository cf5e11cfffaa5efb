import type { FileRef } from '../journal/events';

/** An artifact as the API and a tool's result name it. */
export type ArtifactLink = { id: string; name: string; media_type: string; url: string };

export function artifactLink({ id, name, media_type }: FileRef): ArtifactLink {
  return { id, name, media_type, url: `/v1/artifacts/${id}` };
}
