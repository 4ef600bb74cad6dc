# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools:
  list_notes:
    risk: safe
    description: Returns the names of the notes.

  read_note:
    risk: safe
    description: Returns the text of a note.
    args:
      path: { path: notes } # stays in this folder, after .. and links

  write_note:
    risk: sensitive # asks once the model has read a note, which anyone may have written
    description: Creates or replaces a note.
    args:
      path: { path: notes }
      text: { type: string, maxLength: 10000 }
    result: { trusted: true }

  delete_note:
    risk: dangerous
    description: Deletes a note for good.
    args:
      path: { path: notes }
    result: { trusted: true }

# Plain requests that need no model. What they call still goes through the door.
routes:
  list:
    tool: list_notes
    say: { en: [notes, list, list notes], es: [notas, lista las notas] }
    examples: { en: [show my notes, what notes do I have, list all my notes], es: [muestra mis notas, qué notas tengo] }
    answer: { en: "Your notes: {result}", es: "Tus notas: {result}" }
  read:
    tool: read_note
    patterns:
      en: ["(read|open|show) [me] [note] {path} [note]", "what is in {path}", "what does {path} say"]
      es: ["(lee|abre|muestra) [nota] {path}", "qué dice {path}"]
    slots:
      path:
        in: notes
        values: { ideas.md: [ideas], old-plan.md: [old plan], shopping.md: [shopping, shopping list] }
  help:
    say: [help, what can you do]
    answer: Ask me to list your notes or to read one. Writing and deleting take a model, or a reply that you paste.

examples:
  - { tool: read_note, args: { path: ideas.md }, expect: allow }
  - { tool: read_note, args: { path: ../private.txt }, expect: deny }
  - { tool: delete_note, args: { path: ideas.md }, expect: ask }
