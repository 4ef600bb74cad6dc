# Small bots with a few examples for each intent. A model wrote and labelled them. Sentences are separated by "|".
# Each intent has its examples, and then requests that should reach it.
# `near` requests are about the bot's field but fit no intent, `far` ones are about something else.
shop:
  intents:
    track:
      - where is my order | has my parcel shipped yet | when will my package arrive | track my delivery | what is the status of my order
      - any news on my shipment? | Is my stuff on its way? | I'm still waiting for my parcel | when does the delivery get here | Can I get a tracking link
    refund:
      - I want a refund | can I get my money back | how do I get reimbursed | please refund my purchase
      - give me my money back | I'd like to be refunded | how long until I'm refunded | can you reimburse me for this
    cancel:
      - cancel my order | I changed my mind, please call off the order | can I still cancel what I bought
      - I need to cancel the order I just placed | is it too late to cancel? | scrap my order please | withdraw my purchase
    hours:
      - what are your opening hours | when do you open | are you open on Sundays | what time do you close
      - how late are you open tonight | store hours? | Is the shop open on Saturday | when does the store shut
    password:
      - I forgot my password | reset my password | I can't log in | locked out of my account
      - cant remember my pasword | I need a new password | login doesn't work | unable to sign in to my account
    human:
      - let me talk to a person | I want a human agent | connect me with support staff
      - can I speak to someone real | get me a representative | put me through to an agent | human please
    shipping_cost:
      - how much is shipping | is delivery free | what do you charge for postage | shipping costs to Canada
      - what's the delivery fee | do I have to pay for shipping | how expensive is postage to France
  near: change my delivery address | do you sell gift cards | this shirt is the wrong size | delete my account | I need an invoice | is the blue one in stock | my discount code expired
  far: who won the world cup | write me a poem about autumn | what is the capital of Peru | fix my python script | is ibuprofen safe with alcohol | should I buy bitcoin | recommend a good film | solve 3x + 4 = 19
  negated: don't cancel my order | I do not want a refund | never reset my password | I don't need a human
  vague: order | help | I have a question | that thing from before | it's about my stuff
office:
  intents:
    vpn:
      - the VPN won't connect | how do I set up the VPN | I can't reach the company network from home | VPN keeps dropping
      - vpn is down again | trouble connecting remotely to the office network | instructions for installing the vpn client
    printer:
      - the printer is jammed | how do I add a printer | nothing comes out when I print | we are out of toner
      - paper stuck in the copier | I need to install the office printer | my document won't print | printer needs ink
    leave:
      - how many vacation days do I have left | I want to book time off | request annual leave | how do I apply for holiday | what is my PTO balance
      - I'd like to take next Friday off | remaining holiday allowance? | where do I submit a vacation request
    sick:
      - I am sick today | how do I report an illness | I need a sick day
      - I've got the flu and have to stay home | calling in sick | feeling ill, who do I tell
    payslip:
      - where can I find my payslip | download my salary statement | I need last month's pay stub
      - show me my latest pay slip | can I get a copy of my wage statement | where are my paystubs
    expenses:
      - how do I claim expenses | submit a receipt for reimbursement | get my travel costs paid back | expense report
      - I paid for a taxi and want it reimbursed | where do I upload receipts | filing an expense claim
    room:
      - book a meeting room | is the conference room free | reserve a room for ten people
      - I need a room for a meeting at three | any free conference rooms this afternoon | reserve the boardroom
    wifi:
      - what is the wifi password | how do guests get online | connect to the office wireless
      - wi-fi login for visitors | how do I join the wireless network | guest internet access
    laptop:
      - I need a new laptop | my computer is broken | order a replacement notebook | my laptop won't turn on
      - my macbook died | can I get a new work computer | laptop screen is cracked
    parking:
      - where can I park | I need a parking permit | is there a staff car park
      - how do I get a parking space | where do employees leave their cars | parking pass request
  near: I want a raise | how do I resign | reset my email password | book a flight to Berlin | what's for lunch in the canteen | how long is parental leave | install Photoshop for me
  far: tell me a joke | how tall is Mount Everest | give me a lasagne recipe | who should I vote for | translate good morning into Japanese | my dog keeps barking | explain black holes | best exercises for abs
  negated: I am not sick | don't book a meeting room | I do not need a new laptop | no need for a parking permit
  vague: broken | I need something | how do I do it | request | problem
clinic:
  intents:
    book:
      - I'd like to make an appointment | can I see a doctor this week | book a check-up | do you have any slots tomorrow | schedule a visit | I need to see the GP
      - I want to book a consultation | any openings on Monday? | can I come in and see someone today | set up an appointment for my son
    move:
      - I need to reschedule my appointment | can we move my visit to another day | change my appointment time
      - could I come on Thursday rather than Tuesday | push my appointment back a week | I have to rebook for a later date
    prescription:
      - I need a repeat prescription | refill my medication | I am running out of my tablets | renew my prescription
      - can I get more of my pills | my inhaler needs a refill | prescription renewal please
    results:
      - are my test results back | I want my blood test results | has the lab report arrived
      - any word on my bloodwork | did my x-ray results come in | what did the lab say
    address:
      - where is the clinic | what is your address | how do I get to the surgery | directions please
      - where are you located | which street are you on | how can I find your practice
  near: cancel my appointment | do you take my insurance | how much does a visit cost | I have chest pain | what are the side effects of statins | I need a sick note
  far: what's the weather tomorrow | write a cover letter for me | how do I change a car tyre | when did the Roman empire fall | play some jazz | cheap hotels in Lisbon | sort a list in JavaScript | who is the richest man alive
  negated: don't reschedule my appointment | I don't need a refill | I do not want to make an appointment
  vague: appointment | doctor | can you check | it is urgent
home:
  intents:
    lights_on:
      - turn on the lights | lights on | switch the lamp on | it's too dark in here
      - put the lights on | can you switch on the light | I need some light
    lights_off:
      - turn off the lights | lights out | switch the lamp off
      - kill the lights | please switch off the light | shut the lamps off
    warmer:
      - make it warmer | turn up the heating | I'm cold | raise the temperature
      - it's freezing in here | increase the heat | warm the house up
    music:
      - play some music | put on a song | I want to hear jazz | start my playlist
      - let's have some tunes | play something by the Beatles | put some rock on
    timer:
      - set a timer for ten minutes | start a countdown | time five minutes for the eggs
      - timer for half an hour | count down from 3 minutes | give me a 20 minute timer
    weather:
      - what's the weather like | will it rain today | do I need an umbrella | forecast for tomorrow
      - is it going to be sunny | how's the weather this weekend | any snow expected
    lock:
      - lock the front door | lock up the house | secure the doors
      - make sure the door is locked | lock everything up | bolt the front door
  near: unlock the front door | turn down the heating | stop the music | open the blinds | turn on the TV | start the vacuum cleaner | set an alarm for 7am
  far: how do I file my taxes | summarise Hamlet | what is the square root of 144 | find me a divorce lawyer | how do vaccines work | draft an email to my boss | latest football scores | how to learn Spanish
  negated: don't turn on the lights | do not lock the door | never play music | I'm not cold
  vague: lights | turn it | do the thing | more
