---
wasp-replay snapshot: 1
---
Match 1
lines 1-1, to 0:00, no end in the log

Nothing wrong was found.

No call could be put to faithful and fixed (the models are those of f8a76de3).

Unknown
  How the match began: the log starts in the middle of it.
  What the collector did: there is no GCSTAT line.

===============================================================================
Match 2: Chernarus
lines 2-4, to 0:00, no end in the log

Nothing wrong was found.

No call could be put to faithful and fixed (the models are those of f8a76de3).

Unknown
  What the collector did: there is no GCSTAT line.
