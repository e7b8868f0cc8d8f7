---
wasp-replay boot snapshot: 1
---
Millbrook.position = [2000, 3000]
Millbrook.supply = 40
