import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ReminderList } from '@/components/reminders/reminder-list';
import { AddTodo } from '@/components/todos/add-todo';
import { ProjectFilter } from '@/components/todos/project-filter';
import { TodoBoard } from '@/components/todos/todo-board';
import { Page, PageHeader } from '@/components/ui/page';
import { upcomingReminders } from '@/lib/capabilities/reminders/read';
import { listProjects, mostPressing } from '@/lib/capabilities/todos/read';
import { todoFields } from '@/lib/capabilities/todos/todo';
import { requirePage } from '@/lib/page';
import { getProfile } from '@/lib/platform/auth/profile';
import { cleanText } from '@/lib/platform/text';
import { wallClock } from '@/lib/platform/time';

export const metadata: Metadata = { title: 'Tasks' };

const shown = { open: 500, done: 50 };

export default async function TasksPage(props: {
  searchParams: Promise<{ project?: string | string[] }>;
}): Promise<ReactNode> {
  const { runtime, actor } = await requirePage();
  const asked = todoFields.project.safeParse((await props.searchParams).project).data;
  const project = asked ? cleanText(asked) : undefined;
  const [open, done, projects, profile, reminders] = await Promise.all([
    mostPressing(runtime.db, actor, { status: 'open', project }, shown.open),
    mostPressing(runtime.db, actor, { status: 'done', project }, shown.done),
    listProjects(runtime.db, actor),
    getProfile(runtime.db, actor),
    upcomingReminders(runtime.db, actor),
  ]);

  return (
    <Page className="max-w-3xl">
      <PageHeader
        title="Tasks"
        description="Your todos and reminders, whether you or the assistant added them."
        actions={<ProjectFilter projects={projects} project={project} />}
      />
      <AddTodo project={project} projects={projects} />
      <TodoBoard
        open={open}
        done={done}
        projects={projects}
        timezone={profile.timezone}
        renderedAt={wallClock(new Date(), profile.timezone ?? 'UTC')}
      />
      {!project && <ReminderList reminders={reminders} />}
    </Page>
  );
}
