---
wasp-replay snapshot: 2
---
Match 1 (written scenario)
lines 1-4, to 0:00

Where faithful and fixed part, in 2 calls (the models are those of f8a76de3)
  campless-counts-one: GetTotalCamps (Carrier), line 3, 0:00
    faithful  answers 1
    fixed     answers 0
  campless-counts-one: GetTotalCampsOnSide (Carrier), line 4, 0:00
    faithful  answers 1
    fixed     answers 0

The story
   0:00  # The carrier has no camps, and resistance holds it.
   0:00  the world
           town      Carrier
   0:00  GetTotalCamps Carrier
           faithful  answers 1
           fixed     answers 0
           cause     campless-counts-one
   0:00  GetTotalCampsOnSide [Carrier, west]
           faithful  answers 1
           fixed     answers 0
           cause     campless-counts-one
