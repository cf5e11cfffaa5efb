import type { Cards } from '@/components/chat/result-card';
import { ContactsCard, EmailCard, MailListCard, RelabelledCard, ThreadCard } from './mail-cards';

const toolsByCard: [Cards[string], string][] = [
  [
    EmailCard,
    'get_message send_message reply reply_all forward send_draft get_draft update_draft create_draft create_reply_draft create_forward_draft',
  ],
  [ThreadCard, 'get_thread'],
  [MailListCard, 'search_messages search_threads search_attachments list_drafts'],
  [
    RelabelledCard,
    'archive_messages move_to_inbox mark_read mark_unread star_messages unstar_messages mark_important mark_not_important mark_not_spam report_spam trash_messages untrash_messages modify_message modify_thread batch_modify move_to_label set_category modify_matching',
  ],
  [ContactsCard, 'search_contacts list_contacts list_other_contacts'],
];

export const gmailCards: Cards = Object.fromEntries(
  toolsByCard.flatMap(([card, names]) => names.split(' ').map((name) => [`gmail_${name}`, card])),
);
