---
wasp-replay snapshot: 2
---
Match 1: Chernarus
lines 1-2, to 1:00, no end in the log

Nothing wrong was found.

What faithful predicts, against what the server did
  the lines that follow from the counters of 1 collector pass: the log has none

Groups, of 144 a side    last  peak  trend
  west                      5     5  unknown
  east                      5     5  unknown
  resistance                7     7  unknown

faithful and fixed agree on 1 call (the models are those of f8a76de3).

The match: 0 captures, 0 camp captures, 0 kills
  collector: 1 pass, 1 group counted as reaped, 0 adopted, 0 re-tasked, 0 hulls deleted

Unknown
  Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. So no respawn was replayed, and of a collector pass only what follows from its counters.
  Each town's camps: give --mission to read them from mission.sqm.

The story
   1:00  the collector makes 1 pass
           both      logs GCSTAT with reaped=1, emptyFound=3, west=5, east=5, guer=7
