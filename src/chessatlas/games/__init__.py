"""From game files to the positions that models train on."""
