import { z } from 'zod';
import type { Subagent } from '@/lib/core/subagents/types';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, type Tool, type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { excerpt } from '@/lib/platform/text';
import { type SkillCatalog, skillNamed, skillsOf } from './catalog';
import type { Skill } from './parse';
import { listResources, readResource } from './resources';
import { wholeSection } from './sections';

const mostHits = 5;

export function createLoadSkill(catalog: SkillCatalog): Tool {
  return defineTool({
    name: 'load_skill',
    description: "Get a skill's instructions, or one of its files.",
    input: z.object({
      name: z.string().trim().min(1).max(500),
      file: optional(z.string().trim()),
      prompt: optional(z.string().trim()).describe(
        'The whole task, for a skill that runs by itself',
      ),
    }),
    effect: 'read',
    impersonal: true,
    summarize: ({ name, file }) =>
      file ? `Read ${excerpt(file, 100)} of the skill “${name}”` : `Load the skill “${name}”`,
    async handoff({ name, file, prompt }, context) {
      if (file) return undefined;
      const skill = find(skillsOf(context.executor, await catalog.list()), name, context);
      if (!skill?.forks) return undefined;
      return {
        subagent: await childOf(skill),
        prompt: prompt || (userMessages(context).at(-1) ?? skill.description),
      };
    },
    async run({ name, file }, context) {
      const skills = skillsOf(context.executor, await catalog.list());
      const skill = find(skills, name, context);
      if (!skill) return searchInstead(context, skills, name);
      if (file) return { skill: skill.name, ...(await readResource(skill, file)) };
      const { files, more } = await listResources(skill);
      return {
        skill: skill.name,
        compatibility: skill.compatibility ?? undefined,
        files,
        more_files: more || undefined,
        instructions: skill.body,
      };
    },
  });
}

function userMessages({ path }: ToolContext): string[] {
  return path.flatMap(({ turn }) => turn.accepted.message ?? []);
}

function find(skills: Skill[], name: string, context: ToolContext): Skill | undefined {
  const skill = skillNamed(skills, name);
  if (skill?.userOnly && !userMessages(context).some((message) => invokes(message, skill))) {
    throw new ToolError(`${skill.name} loads only when the user writes /${skill.name}.`);
  }
  return skill;
}

function invokes(message: string, { name }: Skill): boolean {
  const words = message.normalize().toLowerCase().split(/\s+/);
  return words.some((word) => word.replace(/[.,:;!?]+$/, '') === `/${name}`);
}

/** A search that finds something is no failure: the prompt tells the model to search this way. */
function searchInstead({ core }: ToolContext, skills: Skill[], query: string): object {
  const closest = core.search
    .rank(
      skills.filter(({ userOnly }) => !userOnly),
      query,
      ({ name, description }) => `${name} ${description}`,
    )
    .filter(({ coverage }) => coverage > 0)
    .slice(0, mostHits)
    .map(({ item }) => item);
  const missing = `There is no skill “${excerpt(query, 100)}”`;
  if (closest.length === 0) throw new ToolError(`${missing}, and none like it.`);
  return {
    note: `${missing}. These are the closest. Load one by its name.`,
    skills: closest.map(({ name, description }) => ({
      name,
      description: excerpt(description, 300),
    })),
  };
}

/** It has the executor's tools and model, whatever its file asks for. */
async function childOf(skill: Skill): Promise<Subagent> {
  return {
    name: skill.name,
    description: skill.description,
    instructions: await wholeSection(skill, true),
    tools: null,
    disallowedTools: [],
    mcpServers: [],
    skills: [],
    model: null,
    color: null,
    seesConversation: false,
    version: skill.version,
    warnings: [],
  };
}
