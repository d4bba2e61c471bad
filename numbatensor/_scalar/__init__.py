"""What to compute (the op table) and in what order (plans). Pure, and shared by all devices."""
