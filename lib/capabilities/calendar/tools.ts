import type { Tool } from '@/lib/core/tools/tool';
import { attendanceTools } from './attendance-tools';
import { availabilityTools } from './availability-tools';
import { calendarListTools } from './calendars';
import { editTools } from './edit-tools';
import { readTools } from './read-tools';

export const calendarTools: Tool[] = [
  ...readTools,
  ...availabilityTools,
  ...editTools,
  ...attendanceTools,
  ...calendarListTools,
];
