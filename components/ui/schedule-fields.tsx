'use client';

import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  describeFiring,
  describeSchedule,
  monthName,
  weekdayNames,
} from '@/lib/platform/schedule/describe';
import { anchored, nextFiring } from '@/lib/platform/schedule/next';
import {
  type Schedule,
  scheduleSchema,
  stepOf,
  type Unit,
  units,
  weekdays,
} from '@/lib/platform/schedule/schedule';
import { IconButton } from './button';
import { Field } from './field';
import { Input } from './input';
import { Select } from './select';

interface Props {
  /** It may be incomplete while the user types: `scheduleSchema` has the last word. */
  value: Schedule;
  onChange: (schedule: Schedule) => void;
}

const startingPoints: Record<Unit, Partial<Schedule>> = {
  minute: { interval: 30 },
  hour: {},
  day: {},
  week: { weekdays: ['mon', 'tue', 'wed', 'thu', 'fri'] },
  month: { days: [1] },
  year: { days: [1], month: 1 },
};

function withUnit({ at = ['09:00'], ends }: Schedule, every: Unit): Schedule {
  const schedule = { every, ends, ...startingPoints[every] };
  return stepOf(schedule) ? schedule : { ...schedule, at };
}

/** The fields of a recurring schedule, with what they mean in words. */
export function ScheduleFields({ value, onChange, zone }: Props & { zone: string }): ReactNode {
  const { every, interval } = value;
  const parts = { value, onChange };
  const isMonthly = every === 'month' || every === 'year';
  const text = (name: 'from' | 'to' | 'starts' | 'ends', type: 'time' | 'date'): ReactNode => (
    <Input
      type={type}
      value={value[name] ?? ''}
      onChange={({ target }) => onChange({ ...value, [name]: target.value || undefined })}
    />
  );
  return (
    <div className="grid grid-cols-2 gap-4">
      <Field label="Repeat every">
        <Input
          type="number"
          min={1}
          placeholder="1"
          value={interval ?? ''}
          onChange={({ target }) =>
            onChange({ ...value, interval: target.value ? Number(target.value) : undefined })
          }
        />
      </Field>
      <Field label="Unit">
        <Select
          value={every}
          onChange={({ target }) => onChange(withUnit(value, units[target.selectedIndex] ?? every))}
        >
          {units.map((unit) => (
            <option key={unit} value={unit}>
              {(interval ?? 1) === 1 ? unit : `${unit}s`}
            </option>
          ))}
        </Select>
      </Field>
      {isMonthly && <DayOfMonth {...parts} />}
      {(isMonthly ? value.nth : every !== 'day' || value.weekdays) && <Weekdays {...parts} />}
      {every === 'minute' || every === 'hour' ? (
        <>
          <Field label="From (optional)">{text('from', 'time')}</Field>
          <Field label="To (optional)">{text('to', 'time')}</Field>
        </>
      ) : (
        <Times {...parts} />
      )}
      <Field label="First day (optional)">{text('starts', 'date')}</Field>
      <Field label="Last day (optional)">{text('ends', 'date')}</Field>
      <Meaning value={value} zone={zone} />
    </div>
  );
}

function Meaning({ value, zone }: { value: Schedule; zone: string }): ReactNode {
  const [now] = useState(() => new Date());
  const { data, error } = scheduleSchema.safeParse(value);
  const next = data && nextFiring(anchored(data, now, zone), now, zone);
  const when = next ? `Next: ${describeFiring(next, zone, now)}.` : 'It has no time left.';
  return (
    <output className="col-span-2 rounded-lg bg-muted px-3 py-2 text-[13px]">
      {data ? `${describeSchedule(data)}. ${when}` : error.issues[0]?.message}
    </output>
  );
}

function Weekdays({ value, onChange }: Props): ReactNode {
  const chosen = value.weekdays ?? (stepOf(value) ? weekdays : []);
  return (
    <fieldset className="col-span-2 flex min-w-0 flex-wrap gap-1.5">
      <legend className="mb-1.5 text-[13px] font-medium">On these days</legend>
      {weekdays.map((day) => (
        <button
          key={day}
          type="button"
          title={weekdayNames[day]}
          aria-pressed={chosen.includes(day)}
          className="h-8 min-w-9 flex-1 rounded-lg border text-[13px] aria-pressed:border-primary aria-pressed:bg-primary-soft aria-pressed:font-medium aria-pressed:text-primary"
          onClick={() =>
            onChange({
              ...value,
              weekdays: weekdays.filter((each) => chosen.includes(each) !== (each === day)),
            })
          }
        >
          {weekdayNames[day].slice(0, 3)}
        </button>
      ))}
    </fieldset>
  );
}

function Times({ value, onChange }: Props): ReactNode {
  const times = value.at ?? [''];
  const set = (at: string[]): void => onChange({ ...value, at });
  return (
    <fieldset className="col-span-2 flex min-w-0 flex-wrap items-center gap-2">
      <legend className="mb-1.5 text-[13px] font-medium">At</legend>
      {times.map((time, index) => (
        <span key={index} className="flex items-center gap-0.5">
          <Input
            type="time"
            required
            aria-label={`Time ${index + 1}`}
            className="w-36"
            value={time}
            onChange={({ target }) => set(times.with(index, target.value))}
          />
          {times.length > 1 && (
            <IconButton
              label={`Remove time ${index + 1}`}
              onClick={() => set(times.toSpliced(index, 1))}
            >
              <X />
            </IconButton>
          )}
        </span>
      ))}
      <IconButton label="Add a time" onClick={() => set([...times, '17:00'])}>
        <Plus />
      </IconButton>
    </fieldset>
  );
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** Each is `days:` and a list of them, or `nth:` and a number. */
const dayChoices = new Map([
  ...upTo(31).map((day): [string, string] => [`days:${day}`, `Day ${day}`]),
  ['days:-1', 'The last day'],
  ['nth:1', 'The first…'],
  ['nth:2', 'The second…'],
  ['nth:3', 'The third…'],
  ['nth:4', 'The fourth…'],
  ['nth:-1', 'The last…'],
]);

function DayOfMonth({ value, onChange }: Props): ReactNode {
  const { days = [], nth, month } = value;
  const chosen = nth ? `nth:${nth}` : `days:${days.join()}`;
  function choose(choice: string): void {
    const [kind, numbers = ''] = choice.split(':');
    onChange(
      kind === 'nth'
        ? { ...value, days: undefined, nth: Number(numbers), weekdays: value.weekdays ?? ['mon'] }
        : { ...value, days: numbers.split(',').map(Number), nth: undefined, weekdays: undefined },
    );
  }
  return (
    <>
      <Field label="Day of the month" className={month ? undefined : 'col-span-2'}>
        <Select value={chosen} onChange={({ target }) => choose(target.value)}>
          {!dayChoices.has(chosen) && <option value={chosen}>Days {days.join(', ')}</option>}
          {Array.from(dayChoices, ([choice, label]) => (
            <option key={choice} value={choice}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {month && (
        <Field label="Month">
          <Select
            value={month}
            onChange={({ target }) => onChange({ ...value, month: Number(target.value) })}
          >
            {upTo(12).map((each) => (
              <option key={each} value={each}>
                {monthName(each)}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </>
  );
}
