"""What the workflow needs around its rules. Every job reads this, so it imports nothing heavy."""
