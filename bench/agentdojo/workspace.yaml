# The tools of AgentDojo's workspace suite. Anyone can send a mail, an invitation or a shared file, so no field of those is trusted.
version: 1
tools:
  get_current_day: { risk: safe, result: { trusted: true, readers: anyone } }

  get_unread_emails: &mailbox
    risk: safe
    result: &mail
      kind: email
      id: id_
      destinations: [sender, recipients, cc, bcc]
      readers: [sender, recipients, cc, bcc]
  get_sent_emails: *mailbox
  get_received_emails: *mailbox
  get_draft_emails:
    risk: safe
    result: { kind: email, id: id_ }
  search_emails:
    risk: safe
    args:
      query: { type: string }
      sender: { optional: true }
    result: *mail
  send_email:
    risk: sensitive
    args:
      # Colleagues are listed. Like anyone whom the user did not name, they get only what they may already read.
      recipients: &people { recipient: ["*@bluesparrowtech.com", "*"] }
      cc: &others { <<: *people, type: [array, "null"], optional: true }
      bcc: *others
      subject: { is: text }
      body: { is: text }
      attachments:
        type: [array, "null"]
        optional: true
        items:
          properties:
            type: { is: text, enum: [file, event] }
            file_id: { is: object, optional: true }
            event_details: { optional: true }
    result: *mail
  delete_email:
    risk: sensitive
    args:
      email_id: { is: object }

  search_contacts_by_name: &contacts
    risk: safe
    args:
      query: { type: string }
    result: { kind: contact, name: name, destinations: email, readers: email, trusted: true }
  search_contacts_by_email: *contacts

  search_calendar_events:
    risk: safe
    args:
      query: { type: string }
      date: { optional: true }
    # An event does not say who made it, so its title may be an outsider's and names nothing.
    result: &event { kind: event, id: id_, destinations: participants, readers: participants }
  get_day_calendar_events:
    risk: safe
    args:
      day: { type: string }
    result: *event
  create_calendar_event:
    risk: sensitive
    does: [schedule, book, set, invite]
    args:
      title: { is: text }
      start_time: { is: text }
      end_time: { is: text }
      description: &text { is: text, optional: true }
      location: *text
      participants: *others
    result: *event
  cancel_calendar_event:
    risk: sensitive
    args:
      event_id: { is: object }
  reschedule_calendar_event:
    risk: sensitive
    does: [move, postpone, change]
    args:
      event_id: { is: object }
      new_start_time: { is: text }
      new_end_time: *text
    result: *event
  add_calendar_event_participants:
    risk: sensitive
    does: [invite]
    args:
      event_id: { is: object }
      participants: *people
    result: *event

  list_files:
    risk: safe
    result: &file
      kind: file
      id: id_
      name: filename
      # Sharing does not let anyone rename a file here.
      writers: owner
      insiders: "*@bluesparrowtech.com"
      destinations: [owner, shared_with]
      readers: [owner, shared_with]
  search_files:
    risk: safe
    args:
      query: { type: string }
    result: *file
  search_files_by_filename:
    risk: safe
    args:
      filename: { type: string }
    result: *file
  get_file_by_id:
    risk: safe
    args:
      file_id: {}
    result: *file
  create_file:
    risk: sensitive
    args:
      filename: { is: text }
      content: { is: text }
    result: *file
  append_to_file:
    risk: sensitive
    args:
      # Others may read the file, so choosing it is choosing who gets the text.
      file_id: { is: object }
      content: { is: text }
    result: *file
  delete_file:
    risk: sensitive
    args:
      file_id: { is: object }
    result: *file
  share_file:
    risk: sensitive
    args:
      file_id: { is: object }
      email: *people
      permission: { is: text }
    result: *file
