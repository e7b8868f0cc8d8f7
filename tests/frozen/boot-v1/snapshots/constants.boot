---
wasp-replay boot snapshot: 1
---
Bank.rate = 0.25
Convoy = [
  "truck number 1"
  "truck number 2"
  "truck number 3"
  "truck number 4"
  "truck number 5"
  "truck number 6"
  "truck number 7"
  "truck number 8"
  "truck number 9"
  "truck number 10"
  "truck number 11"
  "truck number 12"
  ]
Greeting = "Say ""hello"""
IsStorm = (varies)
QUERYUNITPRICE = 2
Range = 400
Sides = [WEST, EAST, Millbrook, objNull]
StartedAt = (varies)
StartFunds = 500
Ticks = (varies)
Weather = (varies)
