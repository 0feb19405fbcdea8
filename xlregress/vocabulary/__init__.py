"""What every layer may say, in parts that are put into words only at the edge."""
