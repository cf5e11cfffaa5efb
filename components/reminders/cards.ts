import type { Cards } from '@/components/chat/result-card';
import { ReminderCard, ReminderListCard } from './reminder-card';

export const remindersCards: Cards = {
  create_reminder: ReminderCard,
  list_reminders: ReminderListCard,
  update_reminder: ReminderCard,
  snooze_reminder: ReminderCard,
  cancel_reminder: ReminderCard,
};
