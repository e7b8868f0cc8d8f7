---
wasp-replay snapshot: 2
---
Match 1: Chernarus
lines 3-18, to 2:00, no end in the log

Script errors: 3
  1 x b.sqf: Script not found [first on line 12, after 1:00]
      the engine could not load this, so it never ran
  1 x (no file named): Missing ; [first on line 6, after 1:00]
      at: alpha
      in: alpha 1
  1 x (no file named): Missing ; [first on line 9, after 1:00]
      at: beta
      in: beta 1

Findings
  line 18, 2:00: The game crashed: C0000005 ACCESS_VIOLATION at 00000000.

What faithful predicts, against what the server did
  the lines that follow from the counters of 2 collector passes: 0 of 1 agree, 1 MISSED
  MISS: GroupsGC, line 5, 1:00
    faithful  logs GUERCAP with count=75, max=80, pct=94
    server    logs GUERCAP with count=75, max=80, pct=90
  If the server ran another build than f8a76de3, name it with --mission.

Groups, of 144 a side    last  peak  trend
  west                      5     5  steady
  east                      5     5  steady
  resistance                7    75  down 68 in 1 min; own limit 80

Health                                        last      lowest      mean
  server fps (1 sample)                         40          40        40
  headless clients' fps (1 sample)              44          44        44

Assaults                                dispatches    arrivals  stranded
  west                                           1      0 (0%)         0

Where faithful and fixed part, in 3 calls (the models are those of f8a76de3)
  soft-cap-never-warns: CapWarnings, line 5, 1:00
    faithful  does not
    fixed     logs [AICOM WARNING] server_groupsGC.sqf: [GUER] has 75 groups, near its own limit of 80.

The match: 0 captures, 0 camp captures, 0 kills
  collector: 2 passes, 2 groups counted as reaped, 0 adopted, 0 re-tasked, 0 hulls deleted

Unknown
  Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. So no respawn was replayed, and of a collector pass only what follows from its counters.
  Each town's camps: give --mission to read them from mission.sqm.

The story
   1:00  CapWarnings [5, 5, 75]
           faithful  does not
           fixed     logs [AICOM WARNING] server_groupsGC.sqf: [GUER] has 75 groups, near its own limit of 80.
           cause     soft-cap-never-warns
   1:00  the collector makes 1 pass
           both      logs GCSTAT with reaped=1, emptyFound=3, west=5, east=5, guer=75
           both      logs GUERCAP with count=75, max=80, pct=94
           not seen  logs GUERCAP with count=75, max=80, pct=94
           server    logs GUERCAP with count=75, max=80, pct=90
   2:00  the collector makes 1 pass
           both      logs GCSTAT with reaped=1, emptyFound=3, west=5, east=5, guer=7

===============================================================================
Outside the matches

Script errors: 1
  1 x a.hpp: Include file not found [first on line 2]
      the engine could not load this, so it never ran
