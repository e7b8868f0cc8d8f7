---
wasp-replay snapshot: 1
---
Match 1 (simulated): A made-up night in the shape of a server log
lines 9-81, to 26:00, no end in the log

Script errors: 2
  2 x Server\FSM\server_town.sqf:205 (modelled): Zero divisor [first on line 37, after 11:00]

Findings
  line 77, 25:00: east has 130 of 144 groups, near the cap (the mission warns from 130). [first of 2]
  line 69, 21:00: A deletion did nothing: 63 empty, non-persistent groups (east) still there after the pass of minute 21. The sweep found 65 empty and counted 63 as reaped, yet the audit finds 65. A headless client may own it.

Groups, of 144 a side    last  peak  trend
  west                     33    33  up 5 in 10 min
  east                    135   135  up 45 in 10 min; at the cap in 2 min at that rate
  resistance               32    33  up 2 in 10 min; own limit 80

No call could be put to faithful and fixed (the models are those of f8a76de3).

The match: 3 captures, 0 camp captures, 0 kills
  taken and held by west: Kabanino, Vybor
  taken and held by east: Gorka
  towns at the last count: west 2, east 1, resistance 43
  collector: 26 passes, 1053 groups counted as reaped, 0 adopted, 0 re-tasked, 0 hulls deleted

Unknown
  Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. So no respawn and no collector pass was replayed.
  Each town's camps: give --mission to read them from mission.sqm.
