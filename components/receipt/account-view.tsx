import Link from 'next/link';
import type { ReactNode } from 'react';
import { plural } from '@/components/format';
import { memoryChangeRows, recalledRows } from '@/components/memory/receipt-rows';
import { learnedSkillRows } from '@/components/skills/receipt-rows';
import { ColorDot } from '@/components/ui/color-dot';
import { answerOf, type CallState, type TurnState } from '@/lib/core/journal/state';
import type { Account, Destination, Worker } from '@/lib/core/receipts/account';
import type { NameOf } from '@/lib/core/receipts/people';
import { cutText } from '@/lib/platform/text';
import { CallRow } from './call-row';
import { describeTrigger } from './describe';
import { AccountFigures } from './figures';
import { Row, Section } from './parts';

const passageLength = 1200;

export function AccountView({ account, nameOf }: { account: Account; nameOf: NameOf }): ReactNode {
  const { turn, changes, notDone, reads, destinations, workers } = account;
  const callRows = (calls: CallState[]): ReactNode[] =>
    calls.map((call) => <CallRow key={call.id} call={call} turn={turn} nameOf={nameOf} />);
  return (
    <>
      <AccountFigures account={account} />
      <Exchange turn={turn} />
      <Section title="What changed" empty={turn.ended ? 'Nothing was changed.' : 'Nothing so far.'}>
        {[...callRows(changes), ...memoryChangeRows(turn), ...learnedSkillRows(turn)]}
      </Section>
      {notDone.length > 0 && <Section title="What was not done">{callRows(notDone)}</Section>}
      <div className="grid gap-5 md:grid-cols-2 print:grid-cols-2">
        <Section title="What it read" empty="No tool that only reads was called.">
          {[...recalledRows(turn), ...callRows(reads)]}
        </Section>
        <Section title="Where data went" empty="No model or outside tool was called.">
          {destinations.map((destination, index) => (
            <DestinationRow key={index} destination={destination} />
          ))}
        </Section>
      </div>
      <Section title="Who did the work" empty="No agent was started.">
        {workers.map((worker, index) => (
          <WorkerRow key={index} worker={worker} />
        ))}
      </Section>
    </>
  );
}

function Exchange({ turn }: { turn: TurnState }): ReactNode {
  const { message, seed, attachments = [], data } = turn.accepted;
  const parent = turn.started?.parent;
  const answer = answerOf(turn);
  const error = turn.ended?.error;
  const origin = (
    <>
      {describeTrigger(turn.accepted)}
      {seed.length > 0 && `, with ${plural(seed.length, 'earlier message')} from the client`}
      {attachments.length > 0 && `, with ${attachments.map(({ name }) => name).join(', ')}`}
      {data && `, with data from ${data.source}`}
      {parent && (
        <>
          {' · follows '}
          <Link
            href={`/receipts/${parent.turn_id}`}
            prefetch={false}
            className="underline underline-offset-2"
          >
            an earlier turn
          </Link>
        </>
      )}
    </>
  );
  return (
    <Section title="What was asked">
      <Row detail={origin}>
        <Passage label="Request" text={message ?? 'There was no new message.'} />
      </Row>
      {answer && (
        <Row>
          <Passage label={turn.status === 'completed' ? 'Answer' : 'Last said'} text={answer} />
        </Row>
      )}
      {error && (
        <Row>
          <Passage label="Why it failed" text={error.message} />
        </Row>
      )}
    </Section>
  );
}

function Passage({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <>
      <h3 className="text-xs text-muted-foreground">{label}</h3>
      <p dir="auto" className="whitespace-pre-wrap">
        {cutText(text, passageLength)}
        {text.length > passageLength && (
          <span className="text-muted-foreground">… (the events below hold the rest)</span>
        )}
      </p>
    </>
  );
}

function DestinationRow({ destination }: { destination: Destination }): ReactNode {
  const { kind, host, names, calls } = destination;
  const detail = `${kind === 'model' ? 'Prompts for' : 'Arguments of'} ${names.join(', ')}`;
  return (
    <Row detail={detail} aside={plural(calls, 'call')}>
      {host ?? 'Stayed on this server'}
    </Row>
  );
}

const roles = { agent: 'Agent', subagent: 'Subagent', hook: 'End hook' };

function WorkerRow({ worker }: { worker: Worker }): ReactNode {
  const { kind, name, version, color, models, modelCalls } = worker;
  const facts = [roles[kind], version && `version ${version.slice(0, 12)}`, models.join(', ')];
  return (
    <Row
      detail={<p className="pl-4">{facts.filter(Boolean).join(' · ')}</p>}
      aside={plural(modelCalls, 'model call')}
    >
      <p className="flex items-baseline gap-2">
        <ColorDot color={color} />
        {name}
      </p>
    </Row>
  );
}
