"""How a call becomes a launch: recipes, outputs, copies, and the recording behind `compile`."""
