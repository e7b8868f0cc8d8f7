---
wasp-replay snapshot: 1
---
Match 1: Chernarus
lines 3-6, to 0:00, no end in the log

Script errors: 1
  1 x (no file named): Missing ; [first on line 6]

No call could be put to faithful and fixed (the models are those of f8a76de3).

Unknown
  Anything that only the server logs: this is a client's or headless client's log.
  What the collector did: there is no GCSTAT line.
