---
wasp-replay boot snapshot: 1
---
Rifle.items = ["Bullets"]
Rifle.label = "Long rifle"
Rifle.price = 60
Rifle.size = 1
Rifle.type = 0
Rifle.upgrade = 1
Rifleman.crew = -1
Rifleman.faction = "Army"
Rifleman.factory = 0
Rifleman.price = 150
Rifleman.skill = 1
Rifleman.time = 4
Rifleman.upgrade = 0
