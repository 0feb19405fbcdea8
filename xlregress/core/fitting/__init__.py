"""What a method is given, what it hands back, and the fit that is made of both."""
