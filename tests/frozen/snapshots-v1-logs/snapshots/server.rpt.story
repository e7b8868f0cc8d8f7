---
wasp-replay snapshot: 1
---
Match 1: Chernarus
lines 3-15, to 5:01:00, no end in the log

Script errors: 2
  2 x (no file named): Missing ; [first on line 6, after 1:00]

Findings
  line 4, 1:00: The collector is dead: its last pass was in minute 1, and line 15 is from minute 301.

Groups, of 144 a side    last  peak  trend
  west                      5     5  unknown
  east                      5     5  unknown
  resistance               75    75  unknown; own limit 80

Where faithful and fixed part, in 1 call (the models are those of f8a76de3)
  soft-cap-never-warns: CapWarnings, line 5, 1:00
    faithful  does not
    fixed     logs [AICOM WARNING] server_groupsGC.sqf: [GUER] has 75 groups, near its own limit of 80.

The match: 0 captures, 0 camp captures, 0 kills
  collector: 1 pass, 1 group counted as reaped, 0 adopted, 0 re-tasked, 0 hulls deleted

Unknown
  Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. So no respawn and no collector pass was replayed.
  Each town's camps: give --mission to read them from mission.sqm.

The story
   1:00  CapWarnings [5, 5, 75]
           faithful  does not
           fixed     logs [AICOM WARNING] server_groupsGC.sqf: [GUER] has 75 groups, near its own limit of 80.
           cause     soft-cap-never-warns
