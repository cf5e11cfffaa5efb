import type { ReactNode } from 'react';
import { StepArtifacts } from '@/components/files/step-artifacts';
import { mainRunId } from '@/lib/core/journal/events';
import { currentDraft, type Draft, type Drafts } from '@/lib/core/journal/feed';
import {
  callsOfRun,
  type StepState,
  textOf,
  type TurnState,
  visibleSteps,
} from '@/lib/core/journal/state';
import { mayHaveRefusedImages } from '@/lib/core/prompts/images';
import { CallList, UndoCall } from './call-list';
import { Markdown } from './markdown/markdown';
import { Reasoning } from './reasoning';
import { Working } from './working';

interface StepProps {
  turn: TurnState;
  step: StepState;
  draft: Draft | undefined;
}

function Step({ turn, step, draft }: StepProps): ReactNode {
  const text = draft?.text ?? textOf(step.parts);
  const reasoning = draft?.reasoning ?? textOf(step.parts, 'reasoning');
  const streaming = step.status === 'running';
  return (
    <>
      {reasoning.trim() && <Reasoning text={reasoning} live={streaming && !text} />}
      {text.trim() && (
        <div className="text-[15px]">
          <Markdown text={text} streaming={streaming} />
        </div>
      )}
      <CallList turn={turn} step={step} />
      <StepArtifacts turn={turn} step={step} />
    </>
  );
}

/** What to say while a turn is running and nothing else on screen shows it. */
function activityOf(turn: TurnState, draft: Draft | undefined): string | null {
  if (turn.status !== 'running') return null;
  if (draft?.text.trim()) return 'Writing…';
  if (draft?.reasoning.trim()) return null;
  if (callsOfRun(turn, mainRunId).some(({ result }) => !result)) return null;
  const last = turn.runs[mainRunId]?.steps.findLast(({ ended }) => ended);
  if (last && mayHaveRefusedImages(last)) return 'Trying again without the images…';
  return last?.error ? `${last.error.message} Trying again…` : 'Thinking…';
}

interface AnswerProps {
  turn: TurnState;
  drafts: Drafts | undefined;
  /** Where the branch on screen leaves this turn, if it does so part-way. */
  cutAt: number | null;
}

/** The executor's steps: reasoning, text and calls, in the order in which they came. */
export function Answer({ turn, drafts = {}, cutAt }: AnswerProps): ReactNode {
  const run = turn.runs[mainRunId];
  const steps = (run ? visibleSteps(run) : []).filter(
    ({ ended }) => cutAt === null || (ended !== null && ended.seq <= cutAt),
  );
  const draft = currentDraft(turn, drafts, mainRunId);
  const activity = cutAt === null && activityOf(turn, draft);
  return (
    <>
      {steps.map((step) => (
        <Step
          key={step.prompt.seq}
          turn={turn}
          step={step}
          draft={draft?.step === step.prompt.seq ? draft : undefined}
        />
      ))}
      <UndoCall turn={turn} />
      {activity && <Working>{activity}</Working>}
    </>
  );
}
