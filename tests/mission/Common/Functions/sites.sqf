1 max ({true} count (_this getVariable "camps"))
