---
wasp-replay boot snapshot: 1
---
