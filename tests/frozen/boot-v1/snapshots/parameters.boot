---
wasp-replay boot snapshot: 1
---
Funds = 500 of [500, 800]
