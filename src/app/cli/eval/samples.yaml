# It is Monday 8 March 2027, 10:00 in New York.
mail:
  - from: Oakfield School <office@school.example>
    at: 03-08 08:15
    subject: Zoo trip
    body: Please return the signed permission slip for the zoo trip by Friday.
  - from: Garden Weekly <news@garden.example>
    at: 03-08 07:00
    subject: Five bulbs to plant now
    body: Spring is near. This week we look at dahlias, lilies and gladioli.
  - from: Sam <sam@friends.example>
    at: 03-07 18:30
    subject: Dinner?
    body: Are you free for dinner on Saturday? We could try Osteria Verde.
  - from: Parcels <track@parcels.example>
    at: 03-06 12:00
    subject: Your parcel is ready
    body: Your parcel is in the locker at the station. The pickup code is 48213.
  - from: Dana <dana@work.example>
    at: 03-05 16:00
    subject: Quarterly report
    body: Could you send me the quarterly report in 5 days at the latest?
events:
  - { title: Budget meeting, at: 03-09 09:30, minutes: 60 }
  - { title: Dentist, at: 03-10 14:00, minutes: 45 }
  - { title: Soccer, at: 03-11 16:00, minutes: 90, rule: FREQ=WEEKLY }
  - { title: Lunch with Priya, at: 03-12 12:30, minutes: 60 }
  - { title: Mum's birthday, at: 03-13 00:00 }
