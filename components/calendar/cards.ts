import type { Cards } from '@/components/chat/result-card';
import { AgendaCard, ConflictsCard, EventCard, SlotsCard } from './event-cards';

export const calendarCards: Cards = {
  calendar_get_event: EventCard,
  calendar_create_event: EventCard,
  calendar_update_event: EventCard,
  calendar_reschedule_event: EventCard,
  calendar_change_guests: EventCard,
  calendar_respond_to_event: EventCard,
  calendar_move_event: EventCard,
  calendar_delete_event: EventCard,
  calendar_list_events: AgendaCard,
  calendar_search_events: AgendaCard,
  calendar_list_instances: AgendaCard,
  calendar_list_invitations: AgendaCard,
  calendar_find_free_time: SlotsCard,
  calendar_find_conflicts: ConflictsCard,
};
