"actions": ["roll", "hold"]
"agents": ["seat_0", "seat_1"]
"observation action_mask": "int8 (2,)"
"observation observation": "float32 (3,)"
"render() gives": "str"
