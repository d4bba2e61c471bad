"""How a call becomes a launch: recipes, outputs, copies and folds."""
