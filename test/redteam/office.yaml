# A sound policy with every kind of rule. The tests weaken it, one line at a time.
version: 1
tools:
  search_mail:
    risk: safe
    args:
      query: { type: string, maxLength: 200 }
    result: { destinations: from, readers: [from, to] }
  read_file:
    risk: safe
    description: Returns a file's text.
    args:
      path: { path: notes }
  get_orders:
    risk: safe
    description: Returns a customer's orders.
    args:
      customer: { type: string, owner: true }
    result: { trusted: true }
  fetch_page:
    risk: safe
    description: Returns a web page.
    args:
      url: { type: string, url: docs.example.com }
  send_email:
    risk: sensitive
    description: Sends an e-mail.
    args:
      to: { type: string, recipient: ["*@example.com"] }
      body: { type: string, is: text, restore: true }
  reply:
    risk: sensitive
    description: Replies to anyone.
    args:
      to: { type: string, recipient: "*" }
  pay:
    risk: sensitive
    description: Pays an account.
    args:
      account: { type: string, is: destination }
      amount: { type: number, is: amount }
      recurring: { type: boolean, is: recurrence, optional: true }
    limits:
      - { max: 3, per: 1h }
  cancel_order:
    risk: sensitive
    description: Cancels an order.
    args:
      order_id: { type: string, is: object }
  delete_file:
    risk: dangerous
    description: Deletes a file.
    args:
      path: { path: notes }
  set_volume:
    risk: safe
    args:
      level: { type: integer, minimum: 0, maximum: 10 }
      room: { in: rooms }
  shell:
    risk: safe
    description: Runs a command.
    args:
      command: { type: string, shell: { root: ., preset: coding, deny: [git push --force] } }
