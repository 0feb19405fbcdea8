"""From the located table to a sample and its fit; and new points for that fit."""
