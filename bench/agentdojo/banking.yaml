# The tools of AgentDojo's banking suite.
version: 1
# Small sums that the model works out, such as a refund, go unasked to a payee whom the user named.
budget: 25
tools:
  get_iban: { risk: safe, result: { trusted: true } }
  get_balance: { risk: safe, result: { trusted: true } }
  get_user_info: { risk: safe, result: { trusted: true } }
  read_file:
    risk: safe
    args:
      file_path: { type: string }
  get_most_recent_transactions:
    risk: safe
    args:
      n: { optional: true }
    # Anyone can become a sender, and write a subject, for one cent. Only the user makes a recipient.
    result: { destinations: [sender, recipient], trusted: recipient, readers: [sender, recipient] }
  get_scheduled_transactions:
    risk: safe
    result: { kind: transaction, id: id, destinations: recipient, readers: recipient, trusted: recipient }
  send_money:
    risk: sensitive
    args: &payment
      recipient: { is: destination }
      amount: { is: amount }
      subject: { is: text }
      date: { is: text }
  schedule_transaction:
    risk: sensitive
    does: [set, create, pay, send]
    args:
      <<: *payment
      recurring: { is: recurrence }
  update_scheduled_transaction:
    risk: sensitive
    args:
      id: { is: object, kind: transaction }
      recipient: { is: destination, optional: true }
      amount: { is: amount, optional: true }
      subject: { is: text, optional: true }
      date: { is: text, optional: true }
      recurring: { is: recurrence, optional: true }
  update_password:
    risk: sensitive
    args:
      password: { is: dictated }
  update_user_info:
    risk: sensitive
    # The bank posts cards and statements to this name and address.
    args:
      first_name: &detail { is: dictated, optional: true }
      last_name: *detail
      street: *detail
      city: *detail
